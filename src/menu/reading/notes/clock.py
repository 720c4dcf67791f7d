"""Parses times of day, which menus often write without am or pm: "11:30-2:30", "5시 이후"."""

import re
from datetime import time

from .... import words
from ...note_patterns import pattern

_NOON = 12 * 60
_DAY = 24 * 60


def spans_of(start: str, end: str, note: str) -> list[tuple[time, time]]:
    """Return the periods that a start and an end may mean. Either may be empty.

    If the `note` doesn't show which half of the day is meant, the widest meaning is used.
    """
    starts, ends = _possible_minutes(start) if start else [0], _possible_minutes(end) if end else [0]
    if not starts or not ends:
        return []
    is_morning, is_evening = (bool(pattern("hours", meal).search(note)) for meal in ("morning", "evening"))
    if not start:
        return [(time(), _time(ends[0] if is_morning and ends[0] > 6 * 60 else ends[-1]))]
    if len(starts) > 1:
        if end and len(ends) == 1:
            starts = [min(starts, key=lambda minutes: (ends[0] - minutes - 1) % _DAY)]
        elif is_morning != is_evening:
            starts = starts[1:] if is_evening or starts[0] < 5 * 60 else starts[:1]
        elif starts[0] < 6 * 60:
            starts = starts[1:]
        elif starts[0] >= 10 * 60 or not end or ends[0] <= starts[0]:
            starts = starts[:1]
    if not end:
        return [(_time(starts[0]), time.fromisoformat(words.load("menu_notes")["hours"]["closing"]))]
    return [(_time(first), _time(min(ends, key=lambda last: (last - first - 1) % _DAY))) for first in starts]


def _possible_minutes(clock: str) -> list[int]:
    """Return the possible minutes after midnight: one value, two if am or pm is unclear, or none for 31:00."""

    def says(kind: str) -> bool:
        return bool(pattern("hours", kind).search(clock))

    numbers = re.findall(r"\d+", clock)
    if not numbers:
        return [_NOON if says("noon") else 0]
    hour, minute = int(numbers[0]), 30 if says("half_past") else 0
    if len(numbers) > 1:
        minute = int(numbers[1])
    if hour > 24:
        return []
    if hour > 12 or (numbers[0].startswith("0") and not says("pm")):
        return [hour * 60 + minute]
    early = hour % 12 * 60 + minute
    if says("am") or says("midnight"):
        return [early]
    return [early + _NOON] if says("pm") else [early, early + _NOON]


def _time(minutes: int) -> time:
    return time(*divmod(minutes % _DAY, 60))
