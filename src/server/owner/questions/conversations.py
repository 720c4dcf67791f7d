"""Reading conversations from the engine."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from uuid import UUID

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Run, Thread

from ....service import feedback
from ... import engine
from ...access.assistants import SIMULATOR
from .messages import messages_of
from .turns import LoggedTurn, needs_runs, turns_in

PAGE = 500
BATCH = 50
"""Threads that are read at a time. Guests' turns get the server between batches."""
MOST_RUNS = 500


@dataclass(frozen=True)
class ThreadTurns:
    thread: str
    assistant: str
    turns: list[LoggedTurn]


async def threads_used(start: datetime, end: datetime, assistant: UUID | None, client: LangGraphClient) -> list[Thread]:
    """Return the threads that may have a turn between these times, except for simulations."""
    found: dict[str, Thread] = {}
    for offset in count(0, PAGE):
        page = await client.threads.search(
            metadata={"assistant_id": str(assistant)} if assistant else None,
            sort_by="updated_at",
            sort_order="desc",
            limit=PAGE,
            offset=offset,
            select=engine.thread_summary(),
        )
        recent = [thread for thread in page if _time(thread["updated_at"]) >= start]
        found |= {each["thread_id"]: each for each in recent if _time(each["created_at"]) < end and _is_real(each)}
        if len(recent) < PAGE:
            break
    return list(found.values())


async def conversations_in(threads: Sequence[Thread], client: LangGraphClient) -> list[ThreadTurns]:
    messages = await messages_of([thread["thread_id"] for thread in threads], client)
    runs = {id_: await _runs_of(id_, client) for id_, each in messages.items() if needs_runs(each)}

    def conversation(thread: Thread) -> ThreadTurns:
        id_, assistant = thread["thread_id"], str((thread["metadata"] or {}).get("assistant_id", ""))
        turns = turns_in(messages.get(id_, []), runs.get(id_, []), _time(thread["updated_at"]))
        return ThreadTurns(id_, assistant, turns)

    found = await asyncio.to_thread(lambda: list(map(conversation, threads)))
    turns = {(each.thread, turn.id): turn for each in found for turn in each.turns}
    for reply, given in (await feedback.of_replies(await engine.store(), list(turns))).items():
        turns[reply].rating = given.rating
    return found


async def _runs_of(thread_id: str, client: LangGraphClient) -> list[Run]:
    with suppress(NotFoundError):
        return await client.runs.list(thread_id, limit=MOST_RUNS)
    return []


def _is_real(thread: Thread) -> bool:
    metadata = thread["metadata"] or {}
    return metadata.get("graph_id") not in (None, SIMULATOR) and not metadata.get("simulated")


def _time(given: object) -> datetime:
    return datetime.fromisoformat(str(given))
