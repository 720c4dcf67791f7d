"""Short locks that all instances share. They use the quota counter, since the store has no conditional write."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from limits.errors import StorageError

from ..service.records import digest
from .access.quotas import counter

LONGEST_CHANGE = 5
PAUSE = 0.05


async def try_lock(*what: str, seconds: int) -> bool:
    """Try to take a lock, and return whether it worked. It expires, so a crash leaves nothing locked."""
    try:
        return await counter().storage.incr(digest("claim", *what), seconds) == 1
    except StorageError:
        # With Redis down, an order handled twice is better than one not handled.
        return True


async def unlock(*what: str) -> None:
    with suppress(StorageError):
        await counter().storage.clear(digest("claim", *what))


@asynccontextmanager
async def exclusive(*what: str) -> AsyncIterator[None]:
    """Hold a lock across instances, for reading a record and writing it back."""
    while not await try_lock(*what, seconds=LONGEST_CHANGE):  # noqa: ASYNC110
        await asyncio.sleep(PAUSE)
    try:
        yield
    finally:
        await unlock(*what)
