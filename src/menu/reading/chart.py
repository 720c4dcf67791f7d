"""Interprets columns of marks: an allergen chart, and yes-or-no columns such as "Vegan" and "품절"."""

import re
from collections.abc import Sequence

from ...errors import MenuError
from ...text.korean import HANGUL
from .attributes import Legend, level_in
from .headings import Column
from .legend import LEVEL_MEANINGS
from .phrases import AMBIGUOUS_MARKS, YES_MARKS, mark_key, mark_kind, says, says_only
from .unknown_words import unknown_in


class Chart:
    """What each mark in a table's allergen columns means: a level, "none", or "unknown"."""

    def __init__(self, place: str, cells: Sequence[str], legend: Legend) -> None:
        # A footnote such as "* fried with fish" explains a mark too, but "N = contains nuts" is about other columns.
        footnotes = {mark: level for mark, text in legend.items() if not mark.isalnum() and (level := level_in(text))}
        self._legend = {**footnotes, **{mark: text for mark, text in legend.items() if text in LEVEL_MEANINGS}}
        self.unexplained: set[str] = set()
        """Marks that nothing explains. They count as "may contain"."""
        distinct = sorted(set(cells) - {""})
        self._meanings = {cell: self._stated_meaning(cell) for cell in distinct}
        self._resolve_ambiguous_marks(place)
        if len(distinct) == 1 and self.unexplained:
            self._meanings, self.unexplained = {distinct[0]: "contains"}, set()  # A chart's only mark means "contains".
        self._meanings[""] = self._meaning_of_blank(cells)

    def meaning(self, cell: str) -> str:
        return self._meanings[cell]

    def may_mark(self, cell: str) -> bool:
        """Return whether a cell under an unknown heading may mean that the dish has that allergen."""
        return bool(cell) and mark_kind(cell) != "no" and self._meanings.get(cell, self._stated_meaning(cell)) != "none"

    def is_unknown(self, cell: str) -> bool:
        """Return whether a cell holds unknown words and no mark. Words after a mark only name a part of the dish."""
        mark = _leading_mark(cell)
        if mark_key(cell) in self._legend or mark_key(mark) in self._legend:
            return False
        if mark_kind(cell) == "unknown":
            return bool(unknown_in(cell))
        is_mark = mark_kind(mark) or mark_kind(leading_answer(cell)) or (len(mark) < 3 and not HANGUL.search(mark))
        return (not is_mark or "?" in mark) and bool(unknown_in(cell))

    def _stated_meaning(self, cell: str) -> str:
        """Return the meaning that the legend or the cell's own words give, or ""."""
        mark = _leading_mark(cell)
        if meaning := self._legend.get(mark_key(cell)) or self._legend.get(mark_key(mark)):
            return meaning if meaning != "none" or mark == cell else "may_contain"
        if kind := {"yes": "contains", "no": "none", "unknown": "unknown"}.get(mark_kind(cell)):
            return kind
        if not cell.strip("?"):
            return "unknown"
        if says_only(cell, "none"):
            return "may_contain" if cell.endswith(("*", "†")) else "none"  # The footnote may be an exception.
        if (level := level_in(cell)) or mark_kind(mark) in AMBIGUOUS_MARKS:
            return level or ""
        if len(cell) < 3 and not HANGUL.search(cell):
            self.unexplained.add(cell)
            return "may_contain"
        # Other words name the part that has the allergen: "bun", "wheat, barley".
        return "contains"

    def _resolve_ambiguous_marks(self, place: str) -> None:
        ambiguous = [cell for cell, meaning in self._meanings.items() if not meaning]
        marks = {mark_kind(mark := _leading_mark(cell)): mark for cell in ambiguous}
        plain = [cell for cell, meaning in self._meanings.items() if meaning == "contains" and mark_kind(cell)]
        if len(marks) > 1 or (plain and marks.keys() - {"ticks"}):
            shown = " and ".join(sorted([*marks.values(), *plain[:1]]))
            example = next(iter(marks.values()))
            raise MenuError(
                f'{place}: columns hold {shown}, and no legend says which means "contains". Say what each means under '
                f'[legend] in menu.toml, as in "{example}" = "contains" (or "may_contain", "removable" or "none").'
            )
        self._meanings |= dict.fromkeys(ambiguous, "contains")

    def _meaning_of_blank(self, cells: Sequence[str]) -> str:
        for word in ("blank", "empty", "빈칸", "공란"):
            if word in self._legend:
                return self._legend[word]
        meanings = set(self._meanings.values())
        if "none" not in meanings:
            return "none"
        if meanings == {"none"} and any(mark_kind(cell) == "ticks" for cell in self._meanings):
            return "may_contain"  # only the dishes that suit are ticked
        # The chart has a mark for "none", so a blank cell has not been filled in.
        return "unknown"


def _leading_mark(cell: str) -> str:
    """Return the mark that a cell starts with, such as the "O" of "O - butter"."""
    found = re.match(r"(\w{1,2}|[^\w\s]\ufe0f?)(?: ?[-–:(*]| |$)", cell)
    return found[1] if found else cell


def leading_answer(cell: str) -> str:
    """Return the answer that a cell starts with, such as the "No" of "No (contains egg)"."""
    return re.split(r" ?[(,:;]| [-–—] ", cell)[0]


def answer(cell: str, column: Column, crosses_mean_no: bool) -> bool | None:
    """Return what a cell of a yes-or-no column says, or None if it says neither."""
    kind = mark_kind(cell)
    if kind in YES_MARKS:
        return True
    if kind == "no" or says(cell, "negation") or mark_kind(leading_answer(cell)) == "no":
        return False
    if kind == "crosses":
        # Alone, a cross is a tick in English and a "no" in Korean.
        return not (crosses_mean_no or HANGUL.search(column.heading) or not cell.isascii())
    return None
