"""The messages of many threads at once."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph_sdk.client import LangGraphClient

from ....graphs.shared.messages import merged
from ... import engine
from .turns import MessageDict

WRITES = """
    SELECT thread_id, type, blob FROM checkpoint_writes
    WHERE thread_id = ANY($1) AND checkpoint_ns = '' AND channel = 'messages'
    ORDER BY checkpoint_id, task_path, task_id, idx
"""


async def messages_of(thread_ids: list[str], client: LangGraphClient) -> dict[str, list[MessageDict]]:
    """Return the messages of each thread that still exists."""
    if engine.is_aegra():
        return await _from_the_log(thread_ids)
    threads = await client.threads.search(ids=thread_ids, limit=len(thread_ids), select=["thread_id", "values"])
    return {thread["thread_id"]: _messages_in(thread["values"]) for thread in threads}


async def _from_the_log(thread_ids: list[str]) -> dict[str, list[MessageDict]]:
    """Aegra's API gives one thread a request, which is far too slow for a busy day. So read its checkpointer's log."""
    database = import_module("aegra_api.core.database").db_manager
    async with database.get_engine().connect() as connection:
        rows = (await connection.exec_driver_sql(WRITES, (thread_ids,))).all()
    return await asyncio.to_thread(_merged, rows, database.get_checkpointer().serde)


def _merged(rows: Sequence[tuple[str, str, bytes]], serde: Any) -> dict[str, list[MessageDict]]:
    writes = defaultdict(list)
    for thread_id, kind, blob in rows:
        write = serde.loads_typed((kind, blob))
        # The log also holds inputs that were refused for being no messages.
        with suppress(ValueError, TypeError, KeyError, NotImplementedError):
            writes[thread_id].append(convert_to_messages(write if isinstance(write, list) else [write]))
    return {thread_id: list(map(dict, merged([], written))) for thread_id, written in writes.items()}


def _messages_in(values: Any) -> list[MessageDict]:
    """A graph of the owner's own may keep anything."""
    messages = values.get("messages") if isinstance(values, dict) else None
    return [message for message in messages if isinstance(message, dict)] if isinstance(messages, list) else []
