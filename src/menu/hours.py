"""Checks whether a dish is served at a given time."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from .model import Dish, Period


def is_served(dish: Dish, timezone: str, now: datetime) -> bool:
    """Return whether `now` is within the dish's hours. Without a time zone, every dish counts as served."""
    if not dish.hours or (zone := find_zone(timezone)) is None:
        return True
    local = now.astimezone(zone)
    return any(_includes(period, local) for period in dish.hours)


@cache
def find_zone(name: str) -> ZoneInfo | None:
    """Return the time zone with this name, or None. The first call for a name reads the disk."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def _includes(period: Period, local: datetime) -> bool:
    day, clock = local.weekday(), local.time()
    if period.start < period.end:
        return day in period.days and period.start <= clock < period.end
    return (day in period.days and clock >= period.start) or ((day - 1) % 7 in period.days and clock < period.end)
