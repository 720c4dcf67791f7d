"""The numbers in a message: quantities, piece counts and budgets."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ... import words
from ...menu.queries.money import currency_marks
from ...menu.queries.naming import Mention
from ...menu.queries.scanning import Scan
from ...menu.spelling import is_hangul

MOST_OF_A_DISH = 999
MOST_NUMBERS = 40
CENT = Decimal("0.01")


class Figures:
    def __init__(self, scan: Scan) -> None:
        self._text, self._words = scan.text, scan.words
        numbers: dict[int, Decimal] = {}
        for position, word in enumerate(scan.words):
            spelt = [cue.removeprefix("numbers:") for cue in word.meanings if cue.startswith("numbers:")]
            if (word.kind == "number" or spelt) and len(numbers) < MOST_NUMBERS:
                numbers[position] = Decimal((spelt or word.meanings)[0])
        self._money = {position: number for position, number in numbers.items() if self._is_money(position)}
        self.pieces = [str(number) for position, number in numbers.items() if self._precedes(position, "pieces")]
        self.counts = {
            position: int(number)
            for position, number in numbers.items()
            if number == int(number) and 1 <= number <= MOST_OF_A_DISH and position not in self._money
            if not self._precedes(position, "not_counters", "pieces")
        }

    def quantities(self, dishes: Sequence[Mention]) -> dict[Mention, int]:
        """A count goes with the dish just before it, as in "라떼 두 잔", or else with the next: "two lattes"."""
        found: dict[Mention, int] = {}
        for position, count in self.counts.items():
            word = self._words[position]
            before = next((dish for dish in reversed(dishes) if dish.last < position), None)
            after = next((dish for dish in dishes if dish.first > position), None)
            if self._precedes(position, "each"):
                found = dict.fromkeys((dish for dish in dishes if dish.last < position), count) | found
            elif before and before not in found and not self._joins(self._words[before.last].end, word.start):
                found[before] = count
            elif dish := after or before:
                found.setdefault(dish, count)
        return found

    def is_listed(self, position: int) -> bool:
        """Whether a word is counted, or joined to others, as the dishes of an order are."""
        word = self._words[position]
        if is_hangul(self._text[word.start]):
            return position + 1 in self.counts or self._joins(max(0, word.start - 3), word.end + 2)
        return position - 1 in self.counts or self._joins(max(0, word.start - len("and the ")), word.start)

    def budget(self) -> tuple[Decimal | None, Decimal | None]:
        """The least and the most that the guest will pay for a dish."""
        if len(self._money) != 1:
            return (min(self._money.values()), max(self._money.values())) if self._money else (None, None)
        [(position, amount)] = self._money.items()
        if self._precedes(position, "bracket"):
            return amount, amount + Decimal(10) ** amount.adjusted() - 1
        around = self._cues_around(position)
        if "at_least" in around and around.isdisjoint(("not_before", "not_after")):
            return amount, None
        return None, amount - CENT if "below" in around else amount

    def _joins(self, start: int, end: int) -> bool:
        return bool(re.search(words.table("waiter_cues")["counting"]["joins"], self._text[start:end]))

    def _precedes(self, position: int, *patterns: str) -> bool:
        table, after = words.table("waiter_cues")["counting"], self._text[self._words[position].end :][:24]
        return any(re.match(rf"[ -]?(?:{table[name]})(?![a-z])", after) for name in patterns)

    def _cues_around(self, position: int) -> set[str]:
        near = self._words[max(0, position - 3) : position + 3]
        return {cue for word in near if word.kind == "cue" for cue in word.meanings}

    def _is_money(self, position: int) -> bool:
        word, following = self._words[position], self._words[position + 1 : position + 2]
        before, after = self._text[max(0, word.start - 6) : word.start], self._text[word.end : word.end + 12]
        if any(mark.end() == len(before.rstrip(" .")) for mark in currency_marks().finditer(before)):
            return True
        # "One won ton soup" is no sum of won.
        is_next_a_dish = any(w.kind in ("name", "term") and w.start <= word.end + 1 for w in following)
        if currency_marks().match(after.lstrip()):
            return not is_next_a_dish or (
                following[0].end - following[0].start <= len("won") and following[0].kind != "name"
            )
        is_count = word.kind == "cue" and (is_hangul(self._text[word.start]) or "numbers:1" in word.meanings)
        is_count = is_count or is_next_a_dish or self._precedes(position, "not_counters", "pieces", "units")
        return not is_count and not self._cues_around(position).isdisjoint(("at_most", "at_least"))
