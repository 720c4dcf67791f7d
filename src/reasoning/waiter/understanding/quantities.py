"""Matching the numbers in a message to the foods that they count."""

import re
from collections.abc import Sequence

from ....menu.queries.mentions import DishMention
from ....menu.queries.scanning import Scan
from ....menu.queries.vocabulary import vocabulary
from .numbers import Numbers, counting

FARTHEST = 4
"""Words between a number and its food, as in "two more bottles of the red"."""


class Quantities:
    def __init__(self, scan: Scan, numbers: Numbers, foods: Sequence[DishMention], *, is_korean: bool) -> None:
        self._scan, self._words, self._numbers, self._foods = scan, scan.words, numbers, foods
        self._counts = {p: n for p, n in numbers.counts.items() if not self._is_pronoun(p) and not self._is_a_size(p)}
        self._articles = [position for position in range(len(scan.words)) if scan.means(position, "a")]
        self.of: dict[DishMention, int] = {}
        self.unattached: list[int] = []
        """Numbers that belong to no food. An unclear "one each" is listed twice, so that the guest is asked."""
        self.ends_with_a_number = bool(foods) and max(self._counts, default=0) > foods[-1].last
        """The last number comes after the last food."""
        # Korean counts after the dish. English does so only if it does throughout: "naan x2 rice x1".
        is_postfix = self._has_count(foods[-1:], after=True) and not self._has_count(foods[:1], after=False)
        for position, count in self._counts.items():
            self._assign(position, count, is_korean=is_korean, is_postfix=is_postfix)
        # An "each" that belongs to no number, as in "we'll each have a soup", depends on how many people there are.
        says_each = re.search(rf"\b(?:{counting('each')})\b", scan.text)
        if foods and says_each and not any(map(self._is_of_each, self._counts)):
            self.unattached += [1, 1]
        self.is_per_person = bool(foods and says_each and self.unattached)
        self.by_size = self._by_size(step=-1 if is_korean else 1)
        """As in "one large and two small"."""

    def has_article(self, food: DishMention) -> bool:
        return any(position < food.first and self._is_beside(position, food) for position in self._articles)

    def _assign(self, position: int, count: int, *, is_korean: bool, is_postfix: bool) -> None:
        before = [food for food in self._foods if food.last < position]
        after = [food for food in self._foods if food.first > position]
        if self._is_of_each(position):
            # With one dish, "one each" depends on how many people there are.
            each = [food for food in before or after if food not in self.of] if len(before or after) > 1 else []
            self.of |= dict.fromkeys(each, count)
            if not each:
                self.unattached += [count, count] if self._foods else [count]
            return
        sides = before[-1:]
        if not is_korean:
            sides = before[-1:] + after[:1] if is_postfix else after[:1] + before[-1:]
        food = next((food for food in sides if food not in self.of and self._is_beside(position, food)), None)
        if food:
            self.of[food] = count
        else:
            self.unattached.append(count)

    def _is_of_each(self, position: int) -> bool:
        return self._numbers.precedes(position, "each") or self._scan.means(position - 1, "each")

    def _by_size(self, step: int) -> list[tuple[str, int]]:
        counts = dict.fromkeys(self._articles, 1) | self._counts
        beside = ((self._words[p + step], counts[p]) for p in sorted(counts) if 0 <= p + step < len(self._words))
        sizes = ((word.meanings[0], count) for word, count in beside if word.kind == "term")
        return [(size, count) for size, count in sizes if vocabulary().is_a(size, "size")]

    def _has_count(self, foods: Sequence[DishMention], *, after: bool) -> bool:
        return any((p > food.last) == after and self._is_beside(p, food) for food in foods for p in self._counts)

    def _is_beside(self, position: int, food: DishMention) -> bool:
        first, last = (position, food.first) if position < food.first else (food.last, position)
        if last - first > FARTHEST:
            return False
        between = self._scan.between(self._words[first], self._words[last])
        return not re.search(f"{counting('joins')}|{counting('parts')}", between)

    def _is_pronoun(self, position: int) -> bool:
        """As "one" is in "the large one"."""
        word = self._words[position]
        spelt = self._scan.text[word.start : word.end]
        if spelt != "one" or not position or self._scan.between(self._words[position - 1], word) != " ":
            return spelt == "ones"
        follows_the = any(self._scan.means(p, "the") or self._scan.means(p, "a") for p in range(position)[-3:])
        is_last = not any(food.first in (position + 1, position + 2) for food in self._foods)
        is_described = self._words[position - 1].kind in ("name", "term") or self._scan.means(position - 1, "the")
        return follows_the and is_last and is_described

    def _is_a_size(self, position: int) -> bool:
        """As 6 is in "6 piece nuggets", where the menu has such a size."""
        if position not in self._numbers.pieces:
            return False
        dishes = (entry.dish for food in self._foods for entry in food.entries)
        labels = " ".join(label for dish in dishes for label in (dish.name, *(price.label for price in dish.prices)))
        return str(self._numbers.pieces[position]) in re.findall(r"\d+", labels)
