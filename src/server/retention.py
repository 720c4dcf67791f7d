"""Deleting what is kept about guests, when they expire or on request.

The engines' own TTLs won't do: `langgraph dev` ignores them, and Aegra has none for the store.
"""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

from langgraph.store.base import BaseStore
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Thread
from pydantic import BaseModel

from ..graphs.waiter.memory import namespace_of
from ..service import feedback, table_allergies, tickets
from ..service.records import delete_items, items_in
from ..settings import Settings, settings
from . import engine

logger = logging.getLogger(__name__)

DAY = 24 * 60 * 60
LONGEST_PAUSE = 60 * 60
PAGE = 100


class Deleted(BaseModel):
    threads: int
    memories: int
    tickets: int
    """Orders, calls and alerts."""
    feedback: int


async def erase(guest_id: str, client: LangGraphClient) -> Deleted:
    # Threads first: deleting one cancels a turn that might write the memory again.
    deleted: set[str] = set()
    # A thread that is used during the search changes its place in it, and may be missed.
    while due := {thread["thread_id"] async for thread in _oldest_first(client, {"guest": guest_id})} - deleted:
        await _delete_threads(due, client)
        deleted |= due
    store = await engine.store()
    await table_allergies.erase(store, guest_id)
    return Deleted(
        threads=len(deleted),
        memories=await delete_items(store, await items_in(store, namespace_of(guest_id))),
        tickets=await tickets.erase(store, guest_id, deleted),
        feedback=await feedback.erase(store, guest_id),
    )


async def expire(client: LangGraphClient, store: BaseStore, current: Settings, now: datetime) -> Deleted:
    due: set[str] = set()
    async for thread in _oldest_first(client, {}):
        unused = now - _last_used(thread)
        if unused <= timedelta(min(current.thread_days, current.owner_thread_days or math.inf)):
            break
        days = current.thread_days if "guest" in (thread["metadata"] or {}) else current.owner_thread_days
        if days and unused > timedelta(days):
            due.add(thread["thread_id"])
    all_guests = namespace_of("any")[:1]  # The prefix, without the part that names a guest.
    oldest = now - timedelta(current.thread_days)
    for short_lived in (tickets.QUEUES, table_allergies.ALL):
        await _delete_older(store, short_lived, max(oldest, now - tickets.LONGEST_IN_QUEUE))
    await _delete_older(store, tickets.OUTBOX, oldest)
    return Deleted(
        threads=await _delete_threads(due, client),
        memories=await _delete_older(store, all_guests, now - timedelta(current.memory_days)),
        tickets=await _delete_older(store, tickets.TICKETS, oldest),
        feedback=await _delete_older(store, feedback.FEEDBACK, oldest),
    )


async def keep_expiring(client: LangGraphClient) -> None:
    """Every instance does this. Deleting twice is harmless, and what one misses is found the next time."""
    current = settings()
    shortest = min(current.thread_days, current.owner_thread_days or math.inf, current.memory_days)
    pause = min(LONGEST_PAUSE, shortest * DAY / 4)
    while True:
        try:
            deleted = await expire(client, await engine.store(), current, datetime.now(UTC))
            if any(number for _, number in deleted):
                logger.info("Expired: %s", deleted)
        except Exception as error:  # Each engine's database has errors of its own.
            logger.warning("Expiry failed, and will be tried again in %d s: %s", pause, type(error).__name__)
        await asyncio.sleep(pause)


async def _oldest_first(client: LangGraphClient, metadata: dict[str, str]) -> AsyncIterator[Thread]:
    fields = engine.thread_summary()
    for offset in count(0, PAGE):
        page = await client.threads.search(
            metadata=metadata, sort_by="updated_at", sort_order="asc", limit=PAGE, offset=offset, select=fields
        )
        for thread in page:
            yield thread
        if len(page) < PAGE:
            return


async def _delete_threads(thread_ids: set[str], client: LangGraphClient) -> int:
    for thread_id in thread_ids:
        with suppress(NotFoundError):
            await client.threads.delete(thread_id)
    return len(thread_ids)


def _last_used(thread: Thread) -> datetime:
    return datetime.fromisoformat(str(thread["updated_at"]))


async def _delete_older(store: BaseStore, prefix: tuple[str, ...], written_before: datetime) -> int:
    items = await items_in(store, prefix)
    return await delete_items(store, [item for item in items if item.updated_at < written_before])
