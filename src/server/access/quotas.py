"""How much guests may ask for. The counts are in Redis, so that all instances share them."""

import logging
import math
import time
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from limits import RateLimitItemPerSecond
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from limits.errors import StorageError

from ...settings import Settings
from .. import engine
from ..retention import DAY
from .refusal import Refusal, unavailable
from .tokens import is_anonymous

logger = logging.getLogger(__name__)

MINUTE = 60

TAPS_A_TURN = 3
"""Tapping is quicker than typing, and calls no model."""


Counted = Literal["turns", "taps", "threads", "menus", "welcomes", "ratings"]


class Quota(NamedTuple):
    amount: int
    seconds: int
    whose: str
    code: str
    span: str


async def spend(what: Counted, guest_id: str, address: str, current: Settings) -> None:
    """Count one, or refuse it. What one limit refuses takes nothing from the others."""
    # All days end together. If the strangers' ended first, they would get a second share of one day's total.
    day, elapsed = divmod(int(time.time()), DAY)
    # The limits for a day cap the model's bill, to which reading a menu or a welcome adds nothing.
    is_a_read = what in ("menus", "welcomes")
    quotas = [quota for quota in _quotas(guest_id, address, current) if not is_a_read or quota.seconds == MINUTE]
    try:
        # A hit settles a close race, and the narrowest limits are hit first.
        for allows in (counter().test, counter().hit):
            for turns, seconds, whose, code, span in quotas:
                amount = turns * (TAPS_A_TURN if what == "taps" else 1)
                limit, key = RateLimitItemPerSecond(amount, seconds), (what, whose, str(day))
                if not await allows(limit, *key):
                    window = await counter().get_window_stats(limit, *key)
                    wait = max(1, min(DAY - elapsed, math.ceil(window.reset_time - time.time())))
                    raise Refusal(code, f"The limit is {amount:,} {what} {span}. Try again in {wait:,} s.", wait)
    except StorageError as error:
        # Uncounted turns would have no ceiling on their cost.
        logger.error("Guests are refused, because Redis can't count for them: %s", type(error.storage_error).__name__)
        raise unavailable() from None


def _quotas(guest_id: str, address: str, current: Settings) -> Iterator[Quota]:
    guest, total = f"guest {guest_id}", current.all_guests_turns_a_day
    yield Quota(current.guest_turns_a_minute, MINUTE, guest, "guest_limit", "a minute for a guest")
    yield Quota(current.guest_turns_a_day, DAY, guest, "guest_limit", "a day for a guest")
    # Anyone can become any number of anonymous guests. Members may all come through one backend.
    if is_anonymous(guest_id):
        place = f"address {address}"
        one_address, strangers = (max(1, int(s * total)) for s in (current.address_share, current.anonymous_share))
        yield Quota(current.address_turns_a_minute, MINUTE, place, "guest_limit", f"a minute from {address}")
        yield Quota(one_address, DAY, place, "guest_limit", f"a day from {address}")
        yield Quota(strangers, DAY, "anonymous", "server_limit", "a day for anonymous guests")
    yield Quota(total, DAY, "all", "server_limit", "a day for all guests")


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
