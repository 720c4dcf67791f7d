"""The messages of many threads at once."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError

from ....graphs.shared.messages import merged
from ... import engine
from .turns import Message

WRITES = """
    SELECT thread_id, type, blob FROM checkpoint_writes
    WHERE thread_id = ANY($1) AND checkpoint_ns = '' AND channel = 'messages'
    ORDER BY checkpoint_id, task_path, task_id, idx
"""


async def messages_of(thread_ids: list[str], client: LangGraphClient) -> dict[str, list[Message]]:
    """Of each thread that is still there."""
    if not engine.is_aegra():
        threads = await client.threads.search(ids=thread_ids, limit=len(thread_ids), select=["thread_id", "values"])
        return {thread["thread_id"]: _messages_in(thread["values"]) for thread in threads}
    found = await _replayed(thread_ids)
    for thread_id in set(thread_ids) - found.keys():
        with suppress(NotFoundError):
            found[thread_id] = _messages_in((await client.threads.get_state(thread_id))["values"])
    return found


async def _replayed(thread_ids: list[str]) -> dict[str, list[Message]]:
    """Aegra's API gives one thread a request, which is far too slow for a busy day. So read its checkpointer's log."""
    database = import_module("aegra_api.core.database").db_manager
    async with database.get_engine().connect() as connection:
        rows = (await connection.exec_driver_sql(WRITES, (thread_ids,))).all()
    return await asyncio.to_thread(_merged, rows, database.get_checkpointer().serde)


def _merged(rows: Sequence[tuple[str, str, bytes]], serde: Any) -> dict[str, list[Message]]:
    writes = defaultdict(list)
    for thread_id, kind, blob in rows:
        writes[thread_id].append(serde.loads_typed((kind, blob)))
    found: dict[str, list[Message]] = {}
    for thread_id, written in writes.items():
        # An input that was refused is in the log too. The engine knows what became of it.
        with suppress(ValueError, TypeError, KeyError, NotImplementedError):
            found[thread_id] = [dict(message) for message in merged([], written)]
    return found


def _messages_in(values: Any) -> list[Message]:
    """A graph of the owner's own may keep anything."""
    messages = values.get("messages") if isinstance(values, dict) else None
    return [message for message in messages if isinstance(message, dict)] if isinstance(messages, list) else []
