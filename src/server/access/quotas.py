"""How much guests may ask for. The counts are in Redis, so that all instances share them."""

import logging
import math
import time
from functools import cache
from typing import Literal

from limits import RateLimitItemPerDay, RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from limits.errors import StorageError

from ...settings import Settings
from .. import engine
from .refusal import Refusal

logger = logging.getLogger(__name__)


async def spend(what: Literal["turns", "threads"], guest_id: str, current: Settings) -> None:
    """Count one, or refuse it. A guest who is over their own limit takes nothing from the others'."""
    quotas = [
        (RateLimitItemPerMinute(current.guest_turns_a_minute), guest_id, "guest_limit", "a minute for a guest"),
        (RateLimitItemPerDay(current.guest_turns_a_day), guest_id, "guest_limit", "a day for a guest"),
        (RateLimitItemPerDay(current.all_guests_turns_a_day), "", "server_limit", "a day for all guests"),
    ]
    try:
        for quota, whose, code, span in quotas:
            if not await counter().hit(quota, what, whose):
                window = await counter().get_window_stats(quota, what, whose)
                wait = max(1, math.ceil(window.reset_time - time.time()))
                raise Refusal(code, f"The limit is {quota.amount:,} {what} {span}. Try again in {wait:,} s.", wait)
    except StorageError as error:
        # Uncounted turns would have no ceiling on their cost.
        logger.error("Guests are refused, because Redis can't count for them: %s", type(error.storage_error).__name__)
        raise Refusal("unavailable", "The server can't take messages just now. Try again shortly.", 5) from None


@cache
def counter() -> FixedWindowRateLimiter:
    url = engine.redis_url()
    if url is None:
        return FixedWindowRateLimiter(MemoryStorage())

    from redis.asyncio import BlockingConnectionPool
    from redis.asyncio.retry import Retry
    from redis.backoff import NoBackoff

    # The retry replaces a connection that Redis closed when it restarted.
    pool = BlockingConnectionPool.from_url(
        url, timeout=5, socket_timeout=5, socket_connect_timeout=5, retry=Retry(NoBackoff(), 1)
    )
    storage = RedisStorage(url, True, "redispy", "hansang", connection_pool=pool)  # type: ignore[arg-type]
    return FixedWindowRateLimiter(storage)
