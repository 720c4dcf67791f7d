"""Recognises rows that are notes, and finds the dishes that each note is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..allergens.fryer import shared_fryer_in
from ..note_patterns import hints_at, pattern, source
from .entries import RawEntry
from .headings import column_for, is_size
from .notes import is_only_a_note
from .phrases import heading_words, spaced, unbracketed
from .prices import amounts_in


@dataclass(frozen=True)
class NoteRow:
    text: str
    position: int
    """How many of the sheet's dishes are above it."""
    sections: Sequence[str]
    """The section titles that it is under."""
    is_flagged: bool
    """Whether it starts with ※ or *."""


def looks_like_a_note(text: str) -> bool:
    """Return whether a text is a short note: "Prices include VAT", "2인분 이상 주문"."""
    head = unbracketed(text)
    return is_only_a_note(text) or bool(pattern("rows", "note").search(head) or shared_fryer_in(head))


def looks_like_a_dish(text: str) -> bool:
    """Return whether a row has a price and is not a note."""
    is_priced = any(amount.currency or re.search(r"[.,]\d\d$|00$", amount.number) for amount in amounts_in(text[:300]))
    is_note = looks_like_a_note(text) or hints_at("add_ons", text) or is_bookkeeping(text)
    return is_priced and not is_note and all(start for start, _, _ in heading_words("not_dishes").find(spaced(text)))


def is_bookkeeping(text: str) -> bool:
    """Return whether a text is for the owner's records, such as "Updated: 1 May" or "Supplier: ..."."""
    return ":" in text[:30] and column_for(text.partition(":")[0]).role == "ignore"


def attach(note: NoteRow, entries: Sequence[RawEntry]) -> None:
    """Attach a note to the sections or dishes that it names, or else to the section or the dish above it."""
    if not any(hints_at(topic, note.text) for topic in ("add_ons", "minimum", "hours")):
        return
    text = note.text
    subjects: set[str] = set()
    titles = {title for entry in entries for title in (*entry.categories, *entry.names[:1])}
    for title in sorted(titles, key=lambda title: (-len(title), title)):
        if (rest := _without_subject(note.text, title)) != note.text:
            text = _without_subject(text, title) if subjects else rest
            subjects.add(title)
    subjects = subjects or set(_subjects_by_position(note, entries))
    for entry in entries:
        if not subjects.isdisjoint((*entry.categories, *entry.names[:1])):
            entry.notes.append(text)


def _without_subject(note: str, title: str) -> str:
    """Remove the title from the note, if the note is about it.

    A subject starts the note, or follows "any" or "all". In "Add chicken $4", chicken is not the subject.
    """
    stem = _stem(title)
    if not stem or stem not in note.lower():
        return note
    before, after = source("rows", "before_subject"), source("rows", "after_subject")
    for found in re.finditer(rf"({before})(?<!\w){re.escape(stem)}({after})", note, re.IGNORECASE):
        opens = not re.search(r"\w", note[: found.start()])
        is_marked = found[2].endswith((":", "-", "은", "는", "에"))
        is_marked |= opens and is_size("".join(re.findall(r"\w+", note[found.end() :])[:1]))  # 냉면 곱빼기 +1,000
        # "Fries +$2" offers fries, where "Fries: cheese +$2" is about them.
        if found[1] or is_marked or (opens and not hints_at("add_ons", note)):
            rest = f"{note[: found.start()].rstrip()} {note[found.end() :].lstrip()}"
            return rest.strip(" *")
    return note


@lru_cache(maxsize=20_000)
def _stem(title: str) -> str:
    return re.sub(r"(?<=[a-z]{3})s$|(?<=[가-힣])류$", "", unbracketed(title).lower())


def _subjects_by_position(note: NoteRow, entries: Sequence[RawEntry]) -> list[str]:
    if note.position >= len(entries) or not (note.position or note.sections):
        return []  # a header or a footer is about the whole menu
    above, below = entries[note.position - 1], entries[note.position]
    ends_section = above.categories != below.categories
    if not note.position or (ends_section and list(note.sections) == below.categories):
        return below.categories[-1:]
    if not (is_only_a_note(note.text) or hints_at("add_ons", note.text)):
        return []  # its other words may be the title of what follows
    return above.categories[-1:] if ends_section and note.is_flagged else above.names[:1]
