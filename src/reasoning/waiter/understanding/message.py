"""What a message names on this menu: foods with their numbers and other words, before we know what it asks."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ....language import language_of
from ....menu.allergens import foods_in
from ....menu.queries.catalog import Catalog, Entry
from ....menu.queries.naming import Mention, mentions_in
from ....menu.queries.scanning import Word, scan
from ....menu.queries.vocabulary import vocabulary
from ....menu.spelling import is_hangul
from .cues import cues, everyday_words, word_list
from .numbers import Numbers, counting

PLACEHOLDER = "@"
"""Stands for any food in the example lines."""


@dataclass(eq=False)
class Food:
    """A dish, a kind of dish or an ingredient that the message names."""

    mention: Mention
    ids: frozenset[str]
    """As the allergen rules know it."""
    is_refused: bool
    is_definite: bool
    """As the salmon is in "is there sesame in the salmon?" and "연어에 참깨 들어가요?"."""
    is_attached: bool
    """As the bacon is in "burger with bacon"."""
    quantity: int | None = None
    is_counted: bool = False
    """The quantity is a number, not just "a"."""
    nearby: list[str] = field(default_factory=list)
    """Its own terms and those around it, which may give its size and add-ons."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.mention.entries

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(term for term in self.mention.terms if not vocabulary().is_a(term, "size"))

    @property
    def is_ingredient(self) -> bool:
        return any(vocabulary().is_a(term, "ingredient") for term in self.terms) and not any(
            vocabulary().is_a(term, "dish") or not vocabulary().knows(term) for term in self.terms
        )


class Message:
    def __init__(self, catalog: Catalog, text: str) -> None:
        self._scan = scan(catalog, text, cues(), everyday_words())
        self.text, self._words = self._scan.text, self._scan.words
        self.is_korean = language_of(text) == "ko"
        self.numbers = Numbers(self._scan)
        self.mentions = mentions_in(catalog, self._scan)
        self.foods = [self._food(mention) for mention in self.mentions if self._is_food(mention)]
        terms = [term for word in self._words if word.kind == "term" for term in word.meanings]
        self.sizes = [term for term in terms if vocabulary().is_a(term, "size")]
        self.other_words = [word.meanings[0] for word in self._words if word.kind == "unknown"]
        self._share_out_words()
        self.loose_counts = self._share_out_counts()
        """Numbers that stand by no food."""

    @cached_property
    def masked(self) -> str:
        """The text as the example lines would have it."""
        text = self.text.replace(PLACEHOLDER, " ")
        for food in reversed(self.foods):
            named = [
                w for w in self._words_of(food.mention) if w.kind == "name" or not all(map(_is_modifier, w.meanings))
            ]
            named = named or self._words_of(food.mention)
            text = text[: named[0].start] + PLACEHOLDER + text[named[-1].end :]
        return text

    def says(self, *wanted: str) -> bool:
        return any(word.kind == "cue" and not set(wanted).isdisjoint(word.meanings) for word in self._words)

    def values(self, section: str) -> list[str]:
        meanings = (cue for word in self._words if word.kind == "cue" for cue in word.meanings)
        return list(dict.fromkeys(cue.partition(":")[2] for cue in meanings if cue.startswith(f"{section}:")))

    @property
    def is_bare(self) -> bool:
        """Whether it names things and has no word for what to do with them."""
        cued = [word.meanings for word in self._words if word.kind == "cue" and ":" not in word.meanings[0]]
        return not self.other_words and all({"bare", "the", "a"} & set(meanings) for meanings in cued)

    @property
    def strangers(self) -> list[int]:
        """The positions of unknown words that could be a dish that we don't have."""
        endings = word_list("verb_endings")
        return [
            position
            for position, word in enumerate(self._words)
            if word.kind == "unknown" and re.fullmatch(r"[a-z]{3,}|[가-힣]{2,}", word.meanings[0])
            if everyday_words().isdisjoint((word.meanings[0], self.text[word.start : word.end]))
            if not word.meanings[0].endswith(endings)
        ]

    def lists_a_stranger(self) -> bool:
        """As in "bulgogi and a foobar": an unknown word is counted, or joined to the dishes as they are."""
        for position in self.strangers:
            word, previous = self._words[position], self._words[position - 1]
            if any(
                food.mention.first - 1 <= position <= food.mention.last + 1 and self._touches(word, food)
                for food in self.foods
            ):
                continue
            if is_hangul(word.meanings[0]):
                if re.search(r"(?:랑|하고|[과와]) ?$", self.text[: word.start]) or re.match(
                    r"이?랑|하고", self.text[word.end :]
                ):
                    return True
            elif position and previous.kind == "cue" and "a" in previous.meanings and position > 1:
                return self._is_joined(self._words[position - 3].end if position > 2 else 0, previous.start)
        return False

    def is_refused(self, mention: Mention) -> bool:
        """As in "no noodles" or "국물 말고"."""
        first, last = self._words[mention.first], self._words[mention.last]
        for word in reversed(self._words[max(0, mention.first - 3) : mention.first]):
            if word.kind in ("name", "term") or self._is_joined(word.end, first.start, pauses_only=True):
                break
            if "not_before" in word.meanings and word.kind == "cue":
                # Korean 안 denies only the next word.
                return not is_hangul(self.text[word.start]) or first.start <= word.end + 1
        for word in self._words[mention.last + 1 : mention.last + 3]:
            if word.kind in ("name", "term") or self._is_joined(last.end, word.start, pauses_only=True):
                break
            if "not_after" in word.meanings and word.kind == "cue":
                return True
        return False

    def _is_food(self, mention: Mention) -> bool:
        own = (term for term in mention.terms if not vocabulary().knows(term) and term not in everyday_words())
        if mention.terms == ("water",) and not mention.entries:
            return False  # It is asked of the staff.
        return mention.exact or any(map(vocabulary().is_food, mention.terms)) or any(own)

    def _food(self, mention: Mention) -> Food:
        start, end = self._words[mention.first].start, self._words[mention.last].end
        before = [
            word.meanings for word in self._words[max(0, mention.first - 2) : mention.first] if word.kind == "cue"
        ]
        is_definite = bool(before and "the" in before[-1]) or self.text.startswith(("에 ", "에는", "엔 ", "에도"), end)
        is_attached = any("with" in meanings for meanings in before)
        return Food(mention, foods_in(self.text[start:end]), self.is_refused(mention), is_definite, is_attached)

    def _share_out_words(self) -> None:
        """A joiner parts two foods' words. With none, Korean words follow their food and English ones lead it."""
        cuts = [0]
        for first, second in pairwise(food.mention for food in self.foods):
            start, end = self._words[first.last].end, self._words[second.first].start
            joins = list(re.finditer(counting("joins"), self.text[start:end]))
            cuts.append(start + joins[-1].end() if joins else end if is_hangul(self.text[start - 1]) else start)
        for food, start, end in zip(self.foods, cuts, [*cuts[1:], len(self.text)], strict=False):
            stretch = self.text[start:end]
            food.nearby = [*food.mention.terms, *vocabulary().terms_in(stretch, is_name=False)]
            food.nearby += [
                term
                for word in self._words
                if word.kind == "term" and start <= word.start < end
                for term in word.meanings
            ]

    def _share_out_counts(self) -> list[int]:
        counts = {
            p: count for p, count in self.numbers.counts.items() if not self._is_pronoun(p) and not self._is_size(p)
        }
        if not self.foods:
            return list(counts.values())
        first, last = self.foods[0].mention, self.foods[-1].mention
        leads = any(p < first.first and self._is_beside(p, first) for p in counts)
        trails = any(p > last.last and self._is_beside(p, last) for p in counts)
        is_korean = self.is_korean
        loose = []
        for position, count in counts.items():
            before = [food for food in self.foods if food.mention.last < position]
            after = [food for food in self.foods if food.mention.first > position]
            if is_korean and not before and not is_hangul(self.text[self._words[position].end :][:1]):
                before = after[:1]
            sides = before[-1:] + ([] if is_korean else after[:1])
            sides = sides if is_korean or (trails and not leads) else sides[::-1]
            free = [food for food in sides if food.quantity is None and self._is_beside(position, food.mention)]
            if self.numbers.precedes(position, "each") and len(before or after) > 1:
                free = [food for food in before or after if food.quantity is None]
            elif self.numbers.precedes(position, "each") or not free:
                loose += [count] * (2 if self.numbers.precedes(position, "each") else 1)
                continue
            else:
                free = free[:1]
            for food in free:
                food.quantity, food.is_counted = count, True
        for food in self.foods:
            near = range(max(0, food.mention.first - 3), food.mention.first)
            if food.quantity is None and any(self._means(p, "a") and self._is_beside(p, food.mention) for p in near):
                food.quantity = 1
        return loose

    def _is_beside(self, position: int, mention: Mention) -> bool:
        """Whether only a few small words, such as "more bottles of", stand between a number and a food."""
        first, last = (position, mention.first) if position < mention.first else (mention.last, position)
        between = self.text[self._words[first].end : self._words[last].start]
        is_parted = self._is_joined(self._words[first].end, self._words[last].start) or re.search(
            r"\b(?:to|for|with)\b", between
        )
        return last - first <= 4 and not is_parted

    def _is_pronoun(self, position: int) -> bool:
        """As "one" is in "the large one"."""
        word, previous = self._words[position], self._words[position - 1]
        if self.text[word.start : word.end] == "ones":
            return True
        if self.text[word.start : word.end] != "one" or not position or self.text[previous.end : word.start] != " ":
            return False
        follows_the = any(self._means(p, "the") for p in range(max(0, position - 3), position))
        is_last = not any(food.mention.first in (position + 1, position + 2) for food in self.foods)
        return is_last and (
            self._means(position - 1, "the")
            or (previous.kind in ("name", "term") and (follows_the or previous.kind == "term"))
        )

    def _is_size(self, position: int) -> bool:
        """As 6 is in "6 piece nuggets", where the menu has such a size."""
        dishes = (entry.dish for food in self.foods for entry in food.entries)
        labels = " ".join(label for dish in dishes for label in (dish.name, *(price.label for price in dish.prices)))
        return position in self.numbers.pieces and str(self.numbers.pieces[position]) in re.findall(r"\d+", labels)

    def _means(self, position: int, cue: str) -> bool:
        return self._words[position].kind == "cue" and cue in self._words[position].meanings

    def _touches(self, word: Word, food: Food) -> bool:
        first, last = self._words[food.mention.first], self._words[food.mention.last]
        return 0 <= first.start - word.end <= 1 or 0 <= word.start - last.end <= 1

    def _is_joined(self, start: int, end: int, *, pauses_only: bool = False) -> bool:
        return bool(re.search("[,.!?]" if pauses_only else counting("joins"), self.text[start:end]))

    def _words_of(self, mention: Mention) -> list[Word]:
        return self._words[mention.first : mention.last + 1]


def _is_modifier(term: str) -> bool:
    return vocabulary().is_taste(term) or vocabulary().is_a(term, "size")
