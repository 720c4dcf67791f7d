"""Parses the smallest quantity of a dish that can be ordered: "2인분 이상 주문", "min. order of 2"."""

import re
from collections.abc import Sequence

from .... import words
from ...note_patterns import whole_clauses


def minimum_in(notes: Sequence[str], titles: Sequence[str] = ()) -> int:
    """Return the minimum quantity, which is 1 unless a note says otherwise.

    `titles` are the dish's name and sizes. They may hold the note, or show that one serving is already that large.
    """
    counts = {_number(found["count"]) for found in whole_clauses("minimum", "\n".join([*notes, *titles]))}
    if len(counts) != 1:
        return 1
    [count] = counts
    portions = (title for title in titles if not whole_clauses("minimum", title))
    return 1 if any(re.search(rf"(?<![\d.]){count}(?![\d.])", title) for title in portions) else count


def _number(text: str) -> int:
    return int(words.load("menu_notes")["count_words"].get(text.lower(), text))
