"""Finds notes that look like a price, a time or a limit, but could not be parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ...model import Dish
from ...note_patterns import hints_at, pattern, whole_clauses
from ..entries import and_more, quoted
from ..prices import amounts_in
from .add_ons import offers_in
from .hours import hours_in

_SENTENCE_BREAK = re.compile(r"[;|\n※]|(?<![Mm]in)(?<!Rs)(?<![Mm]ax)[.!] (?!\d)")
_MOST_NOTES = 200


def ignored_notes(dishes: Sequence[Dish], menu_notes: Iterable[str], currency: str) -> tuple[str, ...]:
    dishes_by_note: dict[str, list[Dish]] = defaultdict(list)
    for dish in dishes:
        listed = (line for line in dish.extras.splitlines() if not offers_in(line, dish.prices, currency, listed=True))
        for note in dict.fromkeys(_conditions_in("\n".join([dish.description, *listed]))):
            if not _is_applied(note, [dish]):
                dishes_by_note[note].append(dish)
    found = [
        f"{quoted(note)}, on {quoted(first.name)}{and_more(len(others))}"
        for note, (first, *others) in dishes_by_note.items()
    ]
    for note in (note for text in menu_notes for note in _conditions_in(text)):
        if not (_is_applied(note, dishes) or pattern("ignored", "of_the_restaurant").search(note)):
            found.append(f"{quoted(note)}, a note of the menu")
    if len(found) > _MOST_NOTES:
        found[_MOST_NOTES:] = [f"And {len(found) - _MOST_NOTES:,} more"]
    return tuple(found)


def _conditions_in(text: str) -> Iterator[str]:
    if hints_at("ignored", text):
        yield from (sentence.strip(" .*") for sentence in _SENTENCE_BREAK.split(text) if _has_a_condition(sentence))


@lru_cache(maxsize=4096)
def _has_a_condition(text: str) -> bool:
    return bool(pattern("ignored", "terms").search(text)) or _prices_in(text) > 0


def _prices_in(text: str) -> int:
    return sum(bool(amount.currency) for amount in amounts_in(text))


def _is_applied(note: str, dishes: Sequence[Dish]) -> bool:
    """Return whether no price, time or limit is left in the note once the parsed parts are removed."""
    hours = {part for dish in dishes if dish.hours for part in dish.hours_text.split(" / ")}
    for text in sorted(hours, key=len, reverse=True):
        note = note.replace(text, "")
    if hours and hours_in(note).periods:
        return True
    offered = {add_on for dish in dishes for add_on in dish.add_ons if add_on.name in note}
    if offered and hints_at("add_ons", note) and _prices_in(note) <= sum(len(add_on.prices) for add_on in offered):
        return True
    if any(dish.minimum > 1 for dish in dishes) and pattern("minimum", "count").search(note):
        note = pattern("ignored", "minimum").sub("", note)
    if any(dish.sold_out for dish in dishes):
        for clause in whole_clauses("sold_out", note):
            note = note.replace(clause[0], "")
    return not _has_a_condition(note)
