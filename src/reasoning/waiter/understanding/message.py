"""The foods, numbers and cue words in a message, found before its intent is known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from ....menu.allergens import foods_in
from ....menu.queries.catalog import Catalog, MenuEntry
from ....menu.queries.mentions import DishMention, mentions_in
from ....menu.queries.scanning import scan
from ....menu.queries.vocabulary import COURSES, vocabulary
from ....text.language import language_of
from ....text.normalizing import folded
from .cues import cues, everyday_words, word_list
from .numbers import Numbers, counting
from .quantities import Quantities

MOST_LETTERS = 2000
"""Callers give less, but one character can fold to eighteen."""
PLACEHOLDER = "@"
"""Stands for any food in the example lines."""

Option = TypeVar("Option")


@dataclass(frozen=True, eq=False)
class FoodMention:
    """A dish, a kind of dish or an ingredient that the message names."""

    mention: DishMention
    ids: frozenset[str]
    """Its food ids in the allergen rules."""
    count: int | None
    has_article: bool
    nearby: frozenset[str]
    """Its own terms and those around it, which may give its size and add-ons."""
    is_refused: bool
    is_definite: bool
    """As the salmon is in "is there sesame in the salmon?" and "연어에 참깨 들어가요?"."""
    is_attached: bool
    """As the bacon is in "burger with bacon"."""

    @property
    def entries(self) -> tuple[MenuEntry, ...]:
        return self.mention.entries

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(term for term in self.mention.terms if not vocabulary().is_a(term, "size"))

    @property
    def is_a_course(self) -> bool:
        return len(self.entries) > 1 and set(self.terms) <= set(COURSES)

    @property
    def is_ingredient(self) -> bool:
        if self.entries and (self.count or len(self.terms) > 1):
            return False
        is_dish = any(vocabulary().is_a(term, "dish") or not vocabulary().knows(term) for term in self.terms)
        return not is_dish and any(vocabulary().is_a(term, "ingredient") for term in self.terms)


class ParsedMessage:
    def __init__(self, catalog: Catalog, text: str) -> None:
        self._scan = scan(catalog, folded(text)[:MOST_LETTERS], cues(), everyday_words())
        self.text, self._words = self._scan.text, self._scan.words
        self.is_korean = language_of(text) == "ko"
        self.mentions = mentions_in(catalog, self._scan)
        self.numbers = Numbers(self._scan)
        named = list(filter(_is_food, self.mentions))
        self.quantities = Quantities(self._scan, self.numbers, named, is_korean=self.is_korean)
        self.foods = [
            self._food(mention, *stretch) for mention, stretch in zip(named, self._spans(named), strict=False)
        ]
        terms = (term for word in self._words if word.kind == "term" for term in word.meanings)
        self.sizes = [term for term in terms if vocabulary().is_a(term, "size")]
        self.other_words = [word.meanings[0] for word in self._words if word.kind == "unknown"]

    @cached_property
    def masked(self) -> str:
        """The text with a placeholder for each food, as in the example messages."""
        text = self.text.replace(PLACEHOLDER, " ")
        for food in reversed(self.foods):
            run = self._words[food.mention.first : food.mention.last + 1]
            named = [word for word in run if word.kind == "name" or not all(map(_is_modifier, word.meanings))] or run
            text = text[: named[0].start] + PLACEHOLDER + text[named[-1].end :]
        return text

    def says(self, *wanted: str) -> bool:
        return any(word.kind == "cue" and not set(wanted).isdisjoint(word.meanings) for word in self._words)

    def values(self, section: str) -> list[str]:
        meanings = (cue for word in self._words if word.kind == "cue" for cue in word.meanings)
        return list(dict.fromkeys(cue.partition(":")[2] for cue in meanings if cue.startswith(f"{section}:")))

    def picks_by_position(self, options: Sequence[Option]) -> list[Option]:
        """The options that "the second" or "the last" picks."""
        positions = [n for n in map(int, self.values("ordinals")) if abs(n) <= len(options)]
        return [options[n - 1 if n > 0 else n] for n in positions]

    @property
    def is_bare(self) -> bool:
        """Whether it names things and has no word for what to do with them."""
        cued = [word.meanings for word in self._words if word.kind == "cue" and ":" not in word.meanings[0]]
        return not (self.other_words or self.values("topics")) and all(
            {"bare", "the", "a"} & set(meanings) for meanings in cued
        )

    @property
    def has_words_before_its_foods(self) -> bool:
        opening = self._words[: self.foods[0].mention.first] if self.foods else self._words
        return any(word.kind == "unknown" or "more" in word.meanings for word in opening)

    @cached_property
    def unknown_words(self) -> list[int]:
        """The positions of unknown words that could be a dish that we don't have."""
        return [
            position
            for position, word in enumerate(self._words)
            if word.kind == "unknown" and re.fullmatch(r"[a-z]{3,}|[가-힣]{2,}", word.meanings[0])
            if everyday_words().isdisjoint((word.meanings[0], self.text[word.start : word.end]))
            if not word.meanings[0].endswith(word_list("verb_endings"))
        ]

    def lists_unknown_dish(self) -> bool:
        """As in "bulgogi and a foobar": an unknown word is joined to the dishes as another dish would be."""
        leading = {food.mention.first - 1 for food in self.foods}
        return any(
            re.search(counting("listed_before"), self.text[max(0, word.start - 24) : word.start])
            or re.match(counting("listed_after"), self.text[word.start + len(word.meanings[0]) :])
            for word in (self._words[position] for position in self.unknown_words if position not in leading)
        )

    def is_refused(self, mention: DishMention) -> bool:
        """As in "no noodles" or "국물 말고"."""
        # Korean 안 denies only the next word.
        before = range(mention.first - 1, mention.first - (2 if self.is_korean else 4), -1)
        after = range(mention.last + 1, mention.last + 4)
        return self._reaches(mention.first, before, "not_before") or self._reaches(mention.last, after, "not_after")

    def _reaches(self, origin: int, positions: range, cue: str) -> bool:
        """Whether the cue comes before any other food or a pause does."""
        for position in positions:
            if not 0 <= position < len(self._words) or self._words[position].kind in ("name", "term"):
                return False
            first, last = sorted((origin, position))
            if self._scan.means(position, cue):
                return not re.search("[,.!?]", self._scan.between(self._words[first], self._words[last]))
        return False

    def _spans(self, named: list[DishMention]) -> Iterator[tuple[int, int]]:
        """Each food's part of the text, split at "and". Else Korean words follow a food, and English precede it."""
        cuts = [0]
        for first, second in pairwise(named):
            start, end = self._words[first.last].end, self._words[second.first].start
            joins = list(re.finditer(counting("joins"), self.text[start:end]))
            if joins:
                cuts.append(start + joins[-1].end())
            else:
                cuts.append(end if self.is_korean else start)
        return pairwise([*cuts, len(self.text)])

    def _food(self, mention: DishMention, since: int, until: int) -> FoodMention:
        start, end = self._words[mention.first].start, self._words[mention.last].end
        terms = (
            term
            for word in self._words
            if word.kind == "term" and since <= word.start < until
            for term in word.meanings
        )
        return FoodMention(
            mention,
            ids=foods_in(self.text[start:end]),
            count=self.quantities.of.get(mention),
            has_article=self.quantities.has_article(mention),
            nearby=frozenset([*mention.terms, *terms, *vocabulary().terms_in(self.text[since:until], is_name=False)]),
            is_refused=self.is_refused(mention),
            is_definite=self._scan.means(mention.first - 1, "the")
            or bool(re.match(counting("in"), self.text[end:until])),
            is_attached=any(self._scan.means(mention.first - back, "with") for back in (1, 2)),
        )


def _is_food(mention: DishMention) -> bool:
    if mention.terms == ("water",) and not mention.entries:
        return False  # It is asked of the staff.
    own = (term for term in mention.terms if not vocabulary().knows(term) and term not in everyday_words())
    return mention.exact or any(map(vocabulary().is_food, mention.terms)) or any(own)


def _is_modifier(term: str) -> bool:
    return vocabulary().is_taste(term) or vocabulary().is_a(term, "size")
