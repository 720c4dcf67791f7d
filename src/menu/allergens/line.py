"""A guest's line, with its foods, clauses and people found."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ...words import table
from .foods import foods
from .mentions import Mention, mentions, misspelt, names
from .patterns import masked, pattern
from .phrases import folded, is_hangul, listed, tidied

ME, EVERYONE, COMPANION = "me", "everyone", "companion"

_GLUED = re.compile(r"(al+erg(?:ic|y|ies)|intoleran(?:t|ce))(to(?=[a-z]{3}))?|(?<=[a-z]{3})(free)\b", re.IGNORECASE)
_WORD = re.compile(r"[a-z][a-z']*|[가-힣]+")
_LONGEST_NAME = 30


class Span(NamedTuple):
    start: int
    end: int


def clause_pattern(name: str) -> re.Pattern[str]:
    return pattern("hearing", "clauses", name)


@cache
def _fillers() -> frozenset[str]:
    return frozenset(table("hearing")["words"]["fillers"].split())


@cache
def not_food() -> frozenset[str]:
    return frozenset(listed(table("hearing")["words"]["not_food"]))


def stem(word: str) -> str:
    """A Korean word without its particle."""
    return pattern("hearing", "words", "endings").sub("", word)


def is_filler(word: str) -> bool:
    if word in _fillers() or (word.endswith("ly") and len(word) > 5):
        return True
    if is_hangul(word[0]) and (
        not stem(word) or stem(word) in _fillers() or word in ("이", "가", "이랑", "랑", "과", "와")
    ):
        return True
    return any(pattern("hearing", "people", person).match(word) for person in table("hearing")["people"])


def named(word: str) -> str | None:
    """What a word stands for where only a food can stand: a known food, a misspelt one, or else itself."""
    if food := names().meanings.get(word):
        return food
    if is_hangul(word[0]):
        return None if pattern("hearing", "words", "not_a_noun").search(word) else word
    near = misspelt(word, 3, 1 if len(word) < 7 else 2) if len(word) > 2 else None
    return near or (word if 2 < len(word) <= _LONGEST_NAME else None)


class Line:
    def __init__(self, text: str, known: Iterable[str] = ()) -> None:
        """`known` are the guest's own words for ingredients that the tables lack."""
        self.text = tidied(_GLUED.sub(lambda word: f" {' '.join(filter(None, word.groups()))} ", tidied(text)))
        self.text = re.sub(r" (?=[.,!?])", "", self.text)
        self.plain = folded(self.text)
        own = [
            Mention(*found.span(), word)
            for word in known
            if word and word not in foods()
            for found in re.finditer(rf"(?<![a-z]){re.escape(folded(word))}(?![a-z])", self.plain)
        ]
        others = [m for m in mentions(self.plain) if not any(o.start < m.end and m.start < o.end for o in own)]
        # "Vegan" and the like are diets here, not foods.
        self.foods = sorted(own + [mention for mention in others if mention.food != "vegetarian"])
        self.shape = masked(self.plain, self.foods)
        self._breaks = [Span(*found.span()) for found in clause_pattern("breaks").finditer(self.shape)]
        self._stops = [found.end() for found in re.finditer(r"[.!?\n]+", self.shape)]
        self._people = sorted(
            (found.start(), person)
            for person in table("hearing")["people"]
            for found in pattern("hearing", "people", person).finditer(self.shape)
        )

    def says(self, name: str, span: Span | None = None) -> bool:
        return bool(clause_pattern(name).search(self.shape[slice(*span)] if span else self.shape))

    def clause(self, span: Span) -> Span:
        """From the break before a span to the break after it."""
        first = bisect_right(self._breaks, span.start, key=lambda found: found.end)
        last = bisect_left(self._breaks, span.end, key=lambda found: found.start)
        closed = last > 0 and self._breaks[last - 1].end > span.end
        return Span(
            self._breaks[first - 1].end if first else 0,
            span.end if closed else self._breaks[last].start if last < len(self._breaks) else len(self.shape),
        )

    def clause_after(self, end: int) -> Span | None:
        index = bisect_left(self._breaks, end, key=lambda found: found.start)
        return (
            self.clause(Span(self._breaks[index].end, self._breaks[index].end)) if index < len(self._breaks) else None
        )

    def sentence(self, at: int) -> Span:
        index = bisect_right(self._stops, at)
        return Span(
            self._stops[index - 1] if index else 0, self._stops[index] if index < len(self._stops) else len(self.shape)
        )

    def person(self, at: int) -> str | None:
        """Whom the line was last speaking of; "he" is the last companion named."""
        earlier = [person for _, person in self._people[: bisect_left(self._people, (at, ""))]]
        if earlier and earlier[-1] == COMPANION:
            return next((person for person in reversed(earlier) if person not in (ME, EVERYONE, COMPANION)), COMPANION)
        return earlier[-1] if earlier else None

    def other_words(self, span: Span) -> list[re.Match[str]]:
        """The words in a span that are neither foods nor fillers."""
        return [word for word in _WORD.finditer(self.shape, *span) if not is_filler(word[0])]

    def is_bare(self, span: Span) -> bool:
        """Whether a span holds nothing but foods, fillers and joiners."""
        return all(clause_pattern("joiners").fullmatch(word[0]) for word in self.other_words(span))

    def foods_within(self, span: Span) -> list[Mention]:
        first, last = (bisect_left(self.foods, at, key=lambda mention: mention.start) for at in span)
        return self.foods[first:last]

    def ingredients(self, span: Span) -> list[Mention]:
        """The foods in a span, less the names of dishes: "chicken burger" is no allergy to chicken."""
        kept, in_dish, following = [], False, -1
        for mention in reversed(self.foods_within(span)):
            joined = following - mention.end <= 1 and self.shape[mention.end : following].strip() == ""
            in_dish = (in_dish and joined) or (mention.food in foods() and foods()[mention.food].prepared)
            following = mention.start
            if not in_dish:
                kept.append(mention)
        return kept[::-1]

    def unknown_foods(self, span: Span) -> list[Mention]:
        """The entries of a list that name no food in the tables: "jackfruit", or a misspelling."""
        cuts = [
            span.start,
            *(at for found in clause_pattern("joiners").finditer(self.shape, *span) for at in found.span()),
            span.end,
        ]
        found = []
        for entry in map(Span, cuts[::2], cuts[1::2]):
            words = self.other_words(entry)
            if not words or len(words) > 2:
                continue
            name = stem(self.plain[words[0].start() : words[-1].end()])
            food = named(name) if name and "§" not in self.shape[words[0].start() : words[-1].end()] else None
            # Beside a known food, an unknown word describes it ("tiger prawns"), unless it is a food misspelt.
            if food and (food in foods() or not self.foods_within(entry)):
                found.append(Mention(words[0].start(), words[-1].end(), food))
        return found
