"""The numbers in a message: counts of dishes, of people and of pieces, and budgets."""

import re
from decimal import Decimal

from .... import words
from ....menu.order import MOST_OF_A_DISH
from ....menu.queries.money import currency_marks
from ....menu.queries.scanning import Scan
from ....text.korean import is_hangul

CENT = Decimal("0.01")


def counting(name: str) -> str:
    return str(words.load("waiter_words")["counting"][name])


class Numbers:
    """Each is given by its position among the scan's words."""

    def __init__(self, scan: Scan) -> None:
        self._text, self._words = scan.text, scan.words
        found: dict[int, Decimal] = {}
        for position, word in enumerate(scan.words):
            spelt = [cue.removeprefix("numbers:") for cue in word.meanings if cue.startswith("numbers:")]
            if word.kind == "number" or spelt:
                found[position] = Decimal((spelt or word.meanings)[0])
        # "Between 3", but not "between 3 and 5".
        is_shared = len(found) == 1 and self._follows(min(found), "people_before")
        self._money = {position: n for position, n in found.items() if self._is_money(position, is_shared=is_shared)}
        others = {p: n for p, n in found.items() if p not in self._money and not self.precedes(p, "not_counts")}
        self.people = {p: int(n) for p, n in others.items() if self._counts_people(p)}
        self.pieces = {p: int(n) for p, n in others.items() if self.precedes(p, "pieces")}
        self.counts = {p: int(n) for p, n in others.items() if p not in self.people}
        self.is_a_limit = any(self.precedes(p, "limit") or self._follows(p, "limit_before") for p in self.counts)
        self.is_a_part = any(self.precedes(position, "part") for position in self.counts)
        """As in "하나는 큰 걸로", of several."""
        self.are_countable = all(1 <= n <= MOST_OF_A_DISH and n == int(n) for n in others.values())

    def budget(self) -> tuple[Decimal | None, Decimal | None]:
        """The least and the most that the guest will pay for a dish."""
        if len(self._money) != 1:
            return (min(self._money.values()), max(self._money.values())) if self._money else (None, None)
        [(position, amount)] = self._money.items()
        if self.precedes(position, "bracket"):
            return amount, amount + Decimal(10) ** amount.adjusted() - 1
        around = self._cues_around(position)
        if "at_least" in around and around.isdisjoint(("not_before", "not_after")):
            return amount, None
        return None, max(amount - CENT, Decimal(0)) if "below" in around else amount

    def precedes(self, position: int, *patterns: str) -> bool:
        after = self._text[self._words[position].end :][:24]
        return any(re.match(rf"[ -]?(?:{counting(name)})(?![a-z])", after) for name in patterns)

    def _follows(self, position: int, pattern: str) -> bool:
        start = self._words[position].start
        return bool(re.search(rf"\b(?:{counting(pattern)}) $", self._text[max(0, start - 12) : start]))

    def _counts_people(self, position: int) -> bool:
        word = self._words[position]
        has_unit = re.search(rf"(?:{counting('people')})$", self._text[word.start : word.end])
        is_party = self._follows(position, "people_before") and not self._is_before_a_food(position)
        is_counted = self.precedes(position, "people") and not self._is_before_a_food(position)
        return bool(has_unit) or is_counted or (is_party and not self.precedes(position, "of"))

    def _is_before_a_food(self, position: int) -> bool:
        end = self._words[position].end
        return any(w.kind in ("name", "term") and w.start <= end + 1 for w in self._words[position + 1 : position + 2])

    def _cues_around(self, position: int) -> set[str]:
        near = self._words[max(0, position - 3) : position + 3]
        return {cue for word in near if word.kind == "cue" for cue in word.meanings}

    def _is_money(self, position: int, *, is_shared: bool) -> bool:
        word, following = self._words[position], self._words[position + 1 : position + 2]
        before, after = self._text[max(0, word.start - 6) : word.start], self._text[word.end : word.end + 12]
        if any(mark.end() == len(before.rstrip(" .")) for mark in currency_marks().finditer(before)):
            return True
        if currency_marks().match(after.lstrip()):
            # "One won ton soup" is no sum of won.
            is_short = bool(following) and following[0].kind != "name" and following[0].end - following[0].start <= 3
            return is_short or not self._is_before_a_food(position)
        is_count = word.kind == "cue" and (is_hangul(self._text[word.start]) or "numbers:1" in word.meanings)
        is_count = is_count or self.precedes(position, "not_counts", "people", "pieces", "units", "servings")
        has_limit = not self._cues_around(position).isdisjoint(("at_most", "at_least"))
        return has_limit and not (is_count or is_shared) and not self._is_before_a_food(position)
