"""Parses when a dish is served: "평일 11:00~14:00만 가능", "Dinner only (after 5pm)", "weekends only"."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .... import words
from ...model import Period
from ...note_patterns import forms, hints_at, pattern
from ..prices import amounts_in
from .clock import spans_of

_WEEK = frozenset(range(7))
_LONGEST_SENTENCE = 300
_SENTENCE_BREAK = re.compile(r"[|\n※]|(?<=[^\W\d]{4})\. |(?<=[가-힣)\d])\. |(?<=[\d ][ap]m)\. ")
_CLAUSE = re.compile(r"(?:(?! [-–—] )[^,;:.()\[\]])+")
_MASK = "§"


class Hours(NamedTuple):
    periods: tuple[Period, ...] = ()
    text: str = ""


class _Term(NamedTuple):
    """Either a set of days or a range of times."""

    at: int
    days: frozenset[int] = frozenset()
    start: str = ""
    end: str = ""
    is_certain: bool = True
    """False for "11-3", which is a time only beside a day or a meal."""


@lru_cache(maxsize=4096)
def hours_in(note: str) -> Hours:
    if not hints_at("hours", note):
        return Hours()
    sentences = (text for text in _SENTENCE_BREAK.split(note) if len(text) < _LONGEST_SENTENCE)
    found = [hours for hours in map(_in_sentence, sentences) if hours.periods]
    periods = dict.fromkeys(period for hours in found for period in hours.periods)
    return Hours(tuple(periods), " / ".join(dict.fromkeys(hours.text for hours in found)))


def _in_sentence(sentence: str) -> Hours:
    terms, masked = _terms(sentence)
    if not terms or pattern("hours", "doubt").search(sentence) or _has_price(masked):
        return Hours()
    served: list[_Term] = []
    excepted: set[int] = set()
    understood = []
    for clause in _CLAUSE.finditer(masked):
        inside = [term for term in terms if clause.start() <= term.at < clause.end()]
        if re.search(r"\w", pattern("hours", "filler").sub("", clause[0])):
            if any(term.is_certain for term in inside):
                return Hours()  # Using only the other clauses would refuse the dish at these times.
            continue
        if inside or pattern("hours", "meal").search(clause[0]) or pattern("hours", "only").search(clause[0]):
            understood.append(clause)
        if not (exception := pattern("hours", "except").search(clause[0])):
            served += inside
            continue
        # English puts "except" before its days, and Korean after.
        cut = clause.start() + exception.start() if exception[0].isascii() else 0
        if not all(term.days for term in inside if term.at >= cut) or (not cut and served and served[-1].days):
            return Hours()
        served += [term for term in inside if term.at < cut]
        excepted.update(day for term in inside if term.at >= cut for day in term.days)
    text = sentence[understood[0].start() : understood[-1].end()].strip(" *-–—") if understood else ""
    if not (excepted or any(term.is_certain for term in served) or pattern("hours", "meal").search(text)):
        return Hours()
    periods = _periods(served or [_Term(0, _WEEK)], excepted, text)
    return Hours() if Period() in periods else Hours(periods, _balanced(text))


def _has_price(text: str) -> bool:
    return any(amount.currency or len(amount.number) > 2 for amount in amounts_in(text))


def _balanced(text: str) -> str:
    opened = text.count("(") - text.count(")")
    return "(" * -opened + text + ")" * opened


def _terms(sentence: str) -> tuple[list[_Term], str]:
    """Return the days and times in a sentence, and the sentence with them masked."""
    terms: list[_Term] = []

    def span(found: re.Match[str]) -> str:
        start, end = (found.groupdict().get(name, "") for name in ("start", "end"))
        is_certain = bool(pattern("hours", "of_the_clock").search(found[0]))
        terms.append(_Term(found.start(), start=start, end=end, is_certain=is_certain))
        return _MASK * len(found[0])

    def days(found: re.Match[str]) -> str:
        first, last = _days(found["first"]), _days(found["last"] or "")
        between = ((first[-1] + step) % 7 for step in range((last[0] - first[-1]) % 7)) if last else ()
        terms.append(_Term(found.start(), frozenset([*first, *between, *last])))
        return _MASK * len(found[0])

    for form in forms("hours", "spans"):
        sentence = form.sub(span, sentence)
    masked = pattern("hours", "days").sub(days, sentence)
    return sorted(terms, key=lambda term: term.at), masked


def _days(text: str) -> list[int]:
    known = words.load("menu_notes")["days"]
    return [day for word in re.findall("|".join(known), text.lower()) for day in known[word]]


def _periods(terms: list[_Term], excepted: set[int], note: str) -> tuple[Period, ...]:
    """Pair days with the times after them, or with the times before them if the note starts with a time."""
    runs = [list(run) for _, run in groupby(terms, key=lambda term: bool(term.days))]
    periods = []
    for at in range(0, len(runs), 2):
        pair = [term for run in runs[at : at + 2] for term in run]
        days = tuple(sorted(({day for term in pair for day in term.days} or _WEEK) - excepted))
        for term in [term for term in pair if not term.days] or [_Term(0)]:
            spans = spans_of(term.start, term.end, note)
            if not spans or not days:
                return ()
            periods += [Period(days=days, start=start, end=end) for start, end in spans]
    return tuple(periods)
