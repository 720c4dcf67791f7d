"""Tells "sold out today" from "until sold out"."""

import re

from ...note_patterns import hints_at, pattern, whole_clauses
from ..prices import amounts_in

_SENTENCE_BREAK = re.compile(r"[;|\n]|\. (?!\d)")


def says_sold_out(note: str) -> bool:
    """Return whether a note says that the dish is sold out. A sentence with a price may be about an add-on."""
    sentences = _SENTENCE_BREAK.split(note) if hints_at("sold_out", note) else []
    return any(whole_clauses("sold_out", text) and not any(a.currency for a in amounts_in(text)) for text in sentences)


def without_future_selling_out(text: str) -> str:
    return pattern("sold_out", "not_yet").sub(" ", text)
