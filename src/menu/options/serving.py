"""Whether a dish is served at a given moment."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from ..model import Dish, Period


def is_served(dish: Dish, timezone: str, now: datetime) -> bool:
    """Whether `now` is within the dish's own hours. Without a time zone there is no telling, so it is served."""
    if not dish.hours or (zone := find_zone(timezone)) is None:
        return True
    local = now.astimezone(zone)
    return any(_includes(period, local) for period in dish.hours)


@cache
def find_zone(name: str) -> ZoneInfo | None:
    """Reads the disk the first time."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def _includes(period: Period, local: datetime) -> bool:
    day, clock = local.weekday(), local.time()
    if period.start < period.end:
        return day in period.days and period.start <= clock < period.end
    return (day in period.days and clock >= period.start) or ((day - 1) % 7 in period.days and clock < period.end)
