"""Detects allergies in languages that the waiter doesn't speak."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from operator import itemgetter
from typing import Literal, NamedTuple, get_args

from ... import words
from ...text.normalizing import folded_by_letter, tidied
from ...text.phrases import Phrases, uncovered
from ...words import listed
from .foods import foods, kinds_of, label, members, narrowest

OtherLanguage = Literal["ja", "zh", "es", "fr", "it", "de", "vi"]

_LANGUAGES: tuple[OtherLanguage, ...] = get_args(OtherLanguage)
_POINTS = {"likely": 1, "sure": 2, "allergy": 3, "celiac": 3}
_ENOUGH_POINTS = 2
_ALLERGY_WORDS = ("allergy", "celiac")
_SHORTEST_IN_COMPOUND = 5  # shorter German names are inside everyday words: Nuss in Genuss, Eier in Feier
_POSSIBLE_COMPOUND = re.compile(f"[a-z]{{{_SHORTEST_IN_COMPOUND},}}")
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 300
"""Characters at each end of a long text that tell its language."""


class _Word(NamedTuple):
    spelling: str
    meaning: str
    """A food's id, "none", or a key of `_POINTS`."""
    shared: bool
    """Also a word in another language."""


def other_language_of(text: str) -> OtherLanguage | None:
    """Returns the language of a text that is neither Korean nor English. The names of foreign dishes don't count."""
    text = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]} {text[-_SAMPLE:]}"
    text = _normalized(text)
    points = {language: _points(text, language) for language in _LANGUAGES}
    best = max(points, key=points.__getitem__)
    return best if points[best] >= _ENOUGH_POINTS and points[best] > _korean_or_english_points(text) else None


def allergens_in(text: str, language: OtherLanguage) -> tuple[str, ...]:
    """Returns the allergen ids that a text names, in order."""
    text = _normalized(text)
    named = ["gluten" for word in _find(text, language, "cues") if word.meaning == "celiac"]
    named += [word.meaning for word in _find(text, language, "foods")]
    ingredients = [
        member for food in named if food in foods() and not foods()[food].prepared for member in members(food)
    ]
    return tuple(dict.fromkeys(allergen for food in ingredients for allergen in sorted(narrowest(kinds_of(food)))))


def names_an_allergy(text: str, language: OtherLanguage) -> bool:
    """Whether a text has a word for an allergy, an intolerance, celiac disease or "can't eat"."""
    return any(word.meaning in _ALLERGY_WORDS for word in _find(_normalized(text), language, "cues"))


def allergen_label(item: str, language: Literal["ja", "zh", "es"]) -> str:
    """Returns the name to show for a food, in English if the word file has none in this language."""
    return next((word.spelling for word in _words(language, "foods") if word.meaning == item), label(item, "en"))


def foreign_names() -> dict[str, str]:
    """Returns the names that mean one food in any language, folded and as written. A look-alike means ""."""
    meanings: dict[str, set[str]] = defaultdict(set)
    for language in _LANGUAGES:
        for form, names in _phrases(language, "foods").meanings.items():
            for word in (word for word in names if not word.shared):
                for name in (form, word.spelling.casefold()):
                    meanings[name].add(word.meaning if word.meaning in foods() else "")
    return {form: found.pop() for form, found in meanings.items() if len(found) == 1}


def foods_by_tone(text: str) -> set[str]:
    """Returns the Vietnamese foods that differ from other words only by their tone marks: tôm, but not Tom."""
    written = set() if text.isascii() else set(_WORD.findall(_normalized(text)))
    return {_toned_names()[word] for word in written & _toned_names().keys()}


def foods_in_compound(word: str) -> list[str]:
    """Returns the foods in a German compound on a menu: Erdnusssauce."""
    parts = _parts(word, "foods")
    return [part.meaning for part in parts if not part.shared and part.meaning in foods() and "frei" not in word]


def _normalized(text: str) -> str:
    return tidied(unicodedata.normalize("NFKC", text)).lower()


def _points(text: str, language: OtherLanguage) -> int:
    cues = set(_find(text, language, "cues"))
    points = sum(1 if word.shared else _POINTS[word.meaning] for word in cues)
    # "Allergie" could be French, German or misspelt English. The food beside it tells which.
    if any(word.meaning in _ALLERGY_WORDS for word in cues):
        points += any(not word.shared for word in _find(text, language, "foods"))
    return points


def _korean_or_english_points(text: str) -> int:
    plain = folded_by_letter(text)
    # An accent makes it another word: thể is not "the".
    found = {
        cues[0]
        for start, end, cues in _phrases("home", "cues").find(plain)
        if text[start:end].replace("’", "'") == plain[start:end]
    }
    korean_endings = tuple(words.load("language")["korean_endings"])
    ends_in_korean = any(word.endswith(korean_endings) for word in _WORD.findall(text)[-1:])
    return sum(_POINTS[word.meaning] for word in found) + (_POINTS["sure"] if ends_in_korean else 0)


def _find(text: str, language: OtherLanguage, kind: str) -> list[_Word]:
    plain = folded_by_letter(text)
    by_tone = language == "vi" and any(a != b and a.isalpha() for a, b in zip(text, plain, strict=True))
    if language == "de":
        plain = _german_allergy().sub(r" \g<0>", plain)
    matches = _phrases(language, kind).find(plain)
    found = [
        (start, word)
        for start, end, names in matches
        for word in names
        if not by_tone or " " in word.spelling or word.spelling == text[start:end]
    ]
    if language == "de":
        compounds = uncovered(plain, matches, _POSSIBLE_COMPOUND)
        found += [(start, word) for start, compound in compounds for word in _parts(compound, kind)]
    return [word for _, word in sorted(found, key=itemgetter(0))]


def _parts(compound: str, kind: str) -> list[_Word]:
    return [word for part in _german_parts(kind).findall(compound) for word in _phrases("de", kind).meanings[part]]


@cache
def _german_parts(kind: str) -> re.Pattern[str]:
    """Matches the names inside a compound. A name that is one letter too short counts at the start: Senfsauce."""
    forms = [
        form if len(form) >= _SHORTEST_IN_COMPOUND else f"^{form}"
        for form, words in sorted(_phrases("de", kind).meanings.items(), key=lambda pair: -len(pair[0]))
        if len(form) >= _SHORTEST_IN_COMPOUND - 1 and (kind == "foods" or words[0].meaning in _ALLERGY_WORDS)
    ]
    return re.compile("|".join(forms))


@cache
def _german_allergy() -> re.Pattern[str]:
    """Matches a German word for allergy, so that Eiallergie can be split in two."""
    words = [folded_by_letter(word.spelling) for word in _words("de", "cues") if word.meaning in _ALLERGY_WORDS]
    return re.compile("|".join(words))


@cache
def _toned_names() -> dict[str, str]:
    return {
        word.spelling: word.meaning for word in _words("vi", "foods") if word.shared and not word.spelling.isascii()
    }


@cache
def _phrases(language: str, kind: str) -> Phrases[_Word]:
    forms = []
    for word in _words(language, kind):
        has_plural = language in ("es", "fr") and word.meaning not in ("sure", "likely")
        forms += [(folded_by_letter(word.spelling) + ending, word) for ending in (("", "s") if has_plural else ("",))]
    return Phrases(forms, exact=True)


@cache
def _words(language: str, kind: str) -> list[_Word]:
    """Returns a language's "foods", or its "cues", which are all its other words."""
    section = words.load("other_languages")[language]
    lists = section["foods"] if kind == "foods" else {key: section.get(key, "") for key in _POINTS}
    return [
        _Word(word.removesuffix("*"), meaning, word.endswith("*"))
        for meaning, words in lists.items()
        for word in listed(words)
    ]
