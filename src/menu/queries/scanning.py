"""Splits a guest's message into words, each with what it means on this menu."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from ...text.korean import is_hangul
from ...text.normalizing import folded
from ...text.phrases import WORD, Match, Phrases, uncovered
from ..allergens import foods_in
from ..allergens.mentions import food_names
from .catalog import Catalog, MenuEntry
from .money import currency_marks, numbers_in
from .vocabulary import vocabulary

Kind = Literal["name", "term", "cue", "number", "unknown"]

MOST_GUESSES = 40
"""The most unknown words to guess in one message. Guessing is slow, and a pasted page has many."""


class Word(NamedTuple):
    start: int
    end: int
    kind: Kind
    meanings: tuple[str, ...]
    """Terms for a name or a term, the caller's meanings for a cue, and otherwise the word itself."""
    entries: tuple[MenuEntry, ...] = ()
    """For a name: the dishes called exactly that."""


@dataclass(frozen=True)
class Scan:
    text: str
    words: list[Word]

    def between(self, first: Word, second: Word) -> str:
        return self.text[first.end : second.start]

    def means(self, position: int, cue: str) -> bool:
        return (
            0 <= position < len(self.words)
            and self.words[position].kind == "cue"
            and cue in self.words[position].meanings
        )


def scan(catalog: Catalog, message: str, cues: Phrases[str], everyday: Container[str] = ()) -> Scan:
    """Splits a message into words.

    `cues` are the caller's own phrases. They compete with the menu's words, and the longest wins. No food is looked for
    inside an `everyday` word.
    """
    text = folded(message)
    candidates = [
        *(Word(m.start, m.end, "cue", m.meanings) for m in cues.find_all(text)),
        *(Word(m.start, m.end, "term", m.meanings) for m in vocabulary().phrases.find_all(text)),
        *(Word(m.start, m.end, "number", (str(m.meanings[0]),)) for m in numbers_in(text)),
        *(Word(m.start, m.end, "term", m.meanings) for m in catalog.words.find_all(text)),
        *(Word(m.start, m.end, "term", m.meanings[0]) for m in catalog.add_ons.find_all(text)),
    ]
    everyday_at = {at: word for word in WORD.finditer(text) if word[0] in everyday for at in range(*word.span())}
    words = _longest_words(text, [word for word in candidates if not _is_inside(word, everyday_at.get(word.start))])
    names = [_name(catalog, text, match) for match in catalog.names.find(text)]
    words = _longest_words(text, [*names, *words])
    words = _longest_words(text, [*words, *_inexact_names(catalog, text, words, everyday_at)])
    unmatched = list(_unmatched_words(catalog, text, words, everyday_at))
    return Scan(text, sorted(words + unmatched, key=lambda word: word.start))


def _is_inside(word: Word, whole: re.Match[str] | None) -> bool:
    is_food = word.kind == "term" and any(map(vocabulary().is_food, word.meanings))
    return is_food and whole is not None and word.end <= whole.end()


def _name(catalog: Catalog, text: str, match: Match[MenuEntry]) -> Word:
    terms = vocabulary().terms_in(text[match.start : match.end])
    # "Lassi" is the dish of that name, not "Lassi (large)".
    whole = [e for e in match.meanings if set(catalog.terms_in(e.dish.name)) == set(terms)]
    if not set(terms) <= catalog.by_name_term.keys():
        terms = catalog.terms_in(match.meanings[0].dish.name)  # It was typed in the other script, or run together.
    return Word(match.start, match.end, "name", tuple(terms), tuple(whole or match.meanings))


def _longest_words(text: str, candidates: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for word in sorted(candidates, key=lambda word: (word.start, -word.end)):
        if (not kept or word.start >= kept[-1].end) and _is_a_word(text, word, kept[-1] if kept else None):
            kept.append(word)
    return kept


def _is_a_word(text: str, word: Word, before: Word | None) -> bool:
    """Whether a match is a word here. One syllable is so in "차 한 잔" and 유자차, but not in 주차."""
    syllable = text[word.start : word.end]
    inside = is_hangul(text[word.start - 1 : word.start])
    if len(syllable) > 1 or not is_hangul(syllable):
        # 처음이라면 asks for no ramen.
        is_ending = inside and word.kind != "cue" and _is_particle(syllable)
        return not is_ending or bool(before and before.kind == "term" and before.end == word.start)
    gap = text[before.end : word.start] if before else "."
    if inside and (gap or vocabulary().particles.match(syllable)):
        return False
    if word.kind == "cue" or (word.kind == "number" and currency_marks().match(text[word.end :].lstrip())):
        return True
    if syllable in vocabulary().compound_only and (gap.strip() or (before and before.kind == "cue")):
        return bool(vocabulary().after_a_noun.match(text, word.end))
    return bool(vocabulary().particles.match(text, word.end))


def _inexact_names(catalog: Catalog, text: str, words: list[Word], everyday_at: Container[int]) -> Iterator[Word]:
    """Yields shortened or misspelt Korean names, which would otherwise be taken for the shorter words inside them."""
    known = {word.start: word for word in words}
    covered = {at for word in words for at in range(word.start, word.end)}
    for token in islice(WORD.finditer(text), MOST_GUESSES):
        start, stems = token.start(), vocabulary().stems(token[0])
        first = known.get(start)
        is_known = first and (first.kind == "name" or first.end >= start + len(stems[-1]))
        if not is_hangul(token[0]) or start in everyday_at or is_known or (start in covered and not first):
            continue
        for stem in stems:
            end = start + len(stem)
            if covered.issuperset(range(start, end)):
                continue
            if catalog.is_part_of_a_name(stem):
                yield Word(start, end, "term", (stem,))
            elif terms := catalog.lookalikes.guess(stem):
                yield Word(start, end, "term", terms)


def _unmatched_words(catalog: Catalog, text: str, words: list[Word], everyday_at: Container[int]) -> Iterator[Word]:
    ending_at = {word.end: word for word in words}
    for count, (start, word) in enumerate(uncovered(text, (word[:3] for word in words))):
        before = ending_at.get(start)
        is_ending = before and is_hangul(word) and (_is_particle(word) or (before.kind != "name" and len(word) < 3))
        if is_ending or (len(word) == 1 and is_hangul(word)):
            continue
        stems = vocabulary().stems(word)
        guessed = _guess(catalog, word, stems) if count < MOST_GUESSES and start not in everyday_at else None
        stem, terms = guessed or (stems[-1], ())
        end = start + len(stem if is_hangul(word) else word)
        yield Word(start, end, "term", terms) if terms else Word(start, end, "unknown", (stem,))


def _is_particle(word: str) -> bool:
    return bool(vocabulary().particles.fullmatch(word))


def _guess(catalog: Catalog, word: str, stems: list[str]) -> tuple[str, tuple[str, ...]] | None:
    if stems[-1] in catalog.by_content and not is_hangul(word) and not foods_in(word):
        return None  # A word of some description is spelt right.
    for stem in reversed(stems):
        if terms := catalog.lookalikes.guess(stem):
            return stem, terms
    if word.endswith(("ed", "ing")):
        return None
    is_listed = stems[-1] in food_names()
    misspelt = next(((stem, terms) for stem in stems if (terms := vocabulary().lookalikes.guess(stem))), None)
    if (is_listed or not (misspelt or is_hangul(word))) and (foods := foods_in(word)):
        return stems[-1], tuple(sorted(food.replace("_", " ") for food in foods))
    return misspelt
