"""Deleting threads and guests' memory, when they expire or on request.

The engines' own TTLs won't do: `langgraph dev` ignores them, and Aegra has none for the store.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Thread
from pydantic import BaseModel

from ..graphs.waiter.memory import namespace_of
from ..settings import settings
from . import engine

logger = logging.getLogger(__name__)

DAY = 24 * 60 * 60
LONGEST_PAUSE = 60 * 60
PAGE = 100
END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class Deleted(BaseModel):
    threads: int
    memories: int


async def erase(guest_id: str, client: LangGraphClient) -> Deleted:
    # Threads first: deleting one cancels a turn that might write the memory again.
    threads = await _delete_threads(client, {"guest": guest_id}, END_OF_TIME)
    return Deleted(threads=threads, memories=await _delete_items(namespace_of(guest_id), END_OF_TIME))


async def expire(client: LangGraphClient) -> Deleted:
    current, now = settings(), datetime.now(UTC)
    all_guests = namespace_of("any")[:1]
    return Deleted(
        threads=await _delete_threads(client, {}, now - timedelta(current.thread_days)),
        memories=await _delete_items(all_guests, now - timedelta(current.memory_days)),
    )


async def keep_expiring(client: LangGraphClient) -> None:
    """Every instance does this. Deleting twice is harmless, and what one misses is found the next time."""
    current = settings()
    pause = min(LONGEST_PAUSE, min(current.thread_days, current.memory_days) * DAY / 4)
    while True:
        try:
            deleted = await expire(client)
            if deleted.threads or deleted.memories:
                logger.info("Expired %d threads and %d guests' memories.", deleted.threads, deleted.memories)
        except Exception as error:
            logger.warning("Expiry failed, and will be tried again in %d s: %s", pause, type(error).__name__)
        await asyncio.sleep(pause)


async def _delete_threads(client: LangGraphClient, metadata: dict[str, str], used_before: datetime) -> int:
    deleted: set[str] = set()
    # LangGraph would send each thread's messages too. Aegra doesn't, and refuses `select`.
    fields: Any = None if engine.is_aegra() else ["thread_id", "updated_at"]
    while True:
        oldest = await client.threads.search(
            metadata=metadata, sort_by="updated_at", sort_order="asc", limit=PAGE, select=fields
        )
        due = {thread["thread_id"] for thread in oldest if _last_used(thread) < used_before} - deleted
        if not due:
            return len(deleted)
        for thread_id in due:
            with suppress(NotFoundError):
                await client.threads.delete(thread_id)
        deleted |= due


def _last_used(thread: Thread) -> datetime:
    return datetime.fromisoformat(str(thread["updated_at"]))


async def _delete_items(prefix: tuple[str, ...], written_before: datetime) -> int:
    store, due = await engine.store(), []
    for offset in count(0, PAGE):
        items = await store.asearch(prefix, limit=PAGE, offset=offset)
        # Postgres matches a prefix as text, so "guests" would also find "guests_book".
        due += [item for item in items if item.namespace[: len(prefix)] == prefix and item.updated_at < written_before]
        if len(items) < PAGE:
            break
    for item in due:
        await store.adelete(item.namespace, item.key)
    return len(due)
