"""The words in a statement of allergens that mean nothing known. Any of them may be an allergen, misspelt."""

import re
from functools import cache, lru_cache

from ... import words
from ..allergens.mentions import mentions
from ..allergens.other_languages import foods_by_tone
from ..allergens.phrases import folded
from ..spelling import WORD, is_hangul
from .phrases import mark_kind, pattern_of, phrase, says, spaced

_KNOWN_PHRASES = (
    *("removable", "may_contain", "none", "contains", "negation", "declaration", "sold_out"),
    *("non_vegetarian", "vegan", "vegetarian", "mild", "spicy"),
)


@cache
def _filler() -> re.Pattern[str]:
    table = words.load("menu_marks")
    return pattern_of(
        [*table["list_filler"].split(), *(text for kind in _KNOWN_PHRASES for text in table["phrases"][kind])]
    )


@lru_cache(maxsize=8192)
def unknown_in(item: str) -> str:
    """The part of a list's item that is no food and no filler, or ""."""
    if kind := mark_kind(item):
        return item if kind == "unknown" and item.lower() not in words.load("menu_marks")["blanks"] else ""
    text = spaced(item)
    if not text or "??" in item or "\ufffd" in item:
        return item if item.strip(" -–—*•'\"{}:") else ""
    if len(text.split()) > 3 and says(text, "advice"):
        return ""
    letters = list(folded(text))
    for start, end, _ in mentions(folded(text)):
        letters[start:end] = " " * (end - start)
    rest = _filler().sub(lambda found: " " * len(found[0]), "".join(letters))
    unknown = [
        word
        for word in WORD.finditer(text)
        if any(map(str.isalpha, rest[word.start() : word.end()])) and not foods_by_tone(word[0])
    ]
    if not unknown:
        return ""
    # With its number, as in "E471".
    return text[unknown[0].start() : unknown[-1].end()] + "".join(re.findall(r"^ \d+", text[unknown[-1].end() :]))


def is_list(clause: str) -> bool:
    """Whether it is "Contains: milk, egg" or "밀, 대두 함유", and not prose such as "contains a hint of our rub"."""
    items = re.split(r"[,/·&]|\b(?:and|or)\b", clause.lower())
    bare = [phrase("declaration", "contains").sub(" ", spaced(item)).split() for item in items]
    return bool(re.match(r"\W*[\w ]{2,25}:", clause)) or all(len(item) < 3 - is_hangul("".join(item)) for item in bare)
