"""Finds the words of menu_headings.toml and menu_marks.toml in headings and cells."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from ... import words
from ...text.phrases import WORD, Match, Phrases, spellings

YES_MARKS = ("yes", "ticks", "circles")
AMBIGUOUS_MARKS = ("ticks", "circles", "crosses")
"""Results of `mark_kind`. In an allergen chart, an ambiguous mark may mean either "contains" or "free of"."""

_PUNCTUATION = re.compile(r"[\W_](?!(?<=\d\.)\d)")
_HUMP = re.compile(r"(?=[A-Z])(?<=[a-z])")
_LONGEST_MARK = 12


def name_key(text: str) -> str:
    """Return a name without its case, spacing and punctuation."""
    # Excel turns a typed (R) or (C) into a symbol, and 1++ is a better grade of beef than 1+.
    respelled = text.replace("®", "r").replace("©", "c").replace("&", "and").replace("++", "plusplus")
    folded = unicodedata.normalize("NFKC", respelled).casefold().replace(" ", "")
    return folded if folded.isalnum() else _PUNCTUATION.sub("", folded) or folded


@lru_cache(maxsize=4096)
def spaced(text: str) -> str:
    """Return lower-case words separated by single spaces: "ItemName_EN" becomes "item name en"."""
    return " ".join(WORD.findall(unicodedata.normalize("NFKC", _HUMP.sub(" ", text)).casefold()))


def unbracketed(text: str) -> str:
    """Return the text before its first bracket."""
    return re.sub(r"(?<=\S)\s*[(\[].*", "", text, flags=re.DOTALL)


def phrases_of(entries: Iterable[str]) -> Phrases[str]:
    """Returns a matcher for `spaced` text."""
    forms = ((form, entry) for entry in entries for form in spellings(spaced(entry)))
    # Korean headings are often spread out to fill their cells: "가 격".
    return Phrases(forms, exact=True, spaced_korean=True)


@cache
def cell_words(*kinds: str) -> Phrases[str]:
    return phrases_of(text for kind in kinds for text in words.load("menu_marks")["phrases"][kind])


def may_say(text: str, *kinds: str) -> Match[str] | None:
    """Returns the first match. It is quicker than `says`, but misses a phrase with punctuation inside."""
    found = cell_words(*kinds).find(text.lower())
    return found[0] if found else None


@lru_cache(maxsize=4096)
def says(text: str, kind: str) -> bool:
    return bool(cell_words(kind).find_all(spaced(text)))


@lru_cache(maxsize=4096)
def says_only(text: str, kind: str) -> bool:
    return cell_words(kind).is_all_of(spaced(text))


@cache
def heading_words(group: str) -> Phrases[str]:
    return phrases_of(words.load("menu_headings")[group])


@lru_cache(maxsize=4096)
def is_heading_word(text: str, group: str) -> bool:
    return len(text) < 30 and heading_words(group).is_all_of(spaced(text))


@lru_cache(maxsize=4096)
def mark_key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("\ufe0f", "").split())


@cache
def _mark_kinds() -> dict[str, str]:
    marks = words.load("menu_marks")
    kinds = ("yes", "no", "unknown", "ticks", "circles", "crosses")
    return {mark_key(mark): kind for kind in kinds for mark in marks[kind]}


@lru_cache(maxsize=4096)
def mark_kind(cell: str) -> str:
    """Return the list in menu_marks.toml that has this cell, or "". A spreadsheet error like #N/A is "unknown"."""
    if len(cell) > _LONGEST_MARK:
        return ""
    return "unknown" if cell.startswith("#") and cell.isupper() else _mark_kinds().get(mark_key(cell), "")
