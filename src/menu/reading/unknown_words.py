"""Finds unknown words in a list of allergens. Any of them may be a misspelt allergen."""

import re
from functools import cache, lru_cache

from ... import words
from ...text.korean import is_hangul, particles
from ...text.normalizing import folded_by_letter
from ...text.phrases import WORD, Phrases, replaced
from ..allergens.mentions import mentions
from ..allergens.other_languages import foods_by_tone
from .phrases import cell_words, mark_kind, phrases_of, says, spaced

_KNOWN_PHRASES = (
    *("removable", "may_contain", "none", "contains", "negation", "declaration", "sold_out"),
    *("non_vegetarian", "vegan", "vegetarian", "mild", "spicy"),
)


@cache
def _filler() -> Phrases[str]:
    table = words.load("menu_marks")
    return phrases_of(
        [
            *table["list_filler"].split(),
            *particles("basic"),
            *(text for kind in _KNOWN_PHRASES for text in table["phrases"][kind]),
        ]
    )


@lru_cache(maxsize=8192)
def unknown_in(item: str) -> str:
    """Return the part of a list item that is neither a food nor a filler word, or ""."""
    if kind := mark_kind(item):
        return item if kind == "unknown" and item.lower() not in words.load("menu_marks")["blanks"] else ""
    text = spaced(item)
    if not text or "??" in item or "\ufffd" in item:
        return item if item.strip(" -–—*•'\"{}:") else ""
    if len(text.split()) > 3 and says(text, "advice"):
        return ""
    plain = folded_by_letter(text)
    rest = _filler().blanked(replaced(plain, mentions(plain), " "))
    unknown = [
        word
        for word in WORD.finditer(text)
        if any(map(str.isalpha, rest[word.start() : word.end()])) and not foods_by_tone(word[0])
    ]
    if not unknown:
        return ""
    # Include a number that follows, as in "E471".
    return text[unknown[0].start() : unknown[-1].end()] + "".join(re.findall(r"^ \d+", text[unknown[-1].end() :]))


def is_list(clause: str) -> bool:
    """Return whether a clause is a list, like "Contains: milk, egg" or "밀, 대두 함유", and not prose."""
    items = re.split(r"[,/·&]|\b(?:and|or)\b", clause.lower())
    bare = [cell_words("declaration", "contains").blanked(spaced(item)).split() for item in items]
    are_short = all(len(item) <= (1 if is_hangul("".join(item)) else 2) for item in bare)
    return bool(re.match(r"\W*[\w ]{2,25}:", clause)) or are_short
