"""Words, in the order of reading, to lines."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ....text.language import normalized
from ...text_styles import raised
from ...wrapping import starts_item
from .words import Word

CELL_GAP = 1.3
"""A gap of more than this many letter heights separates two cells of a table."""
LEADER_DOTS = re.compile(r"(?:[.·…‥․] ?){5,}|·{3,}|…{2,}")
LONGEST_SUPERSCRIPT = 16
LARGEST_SPACED_MARK = 8.5
"""In points. Larger figures that don't touch the text before them are a price beside a large name."""
_AMOUNT = re.compile(r"\d{4}|\d,\d00|\d\.\d\d")


@dataclass
class Cell:
    """Text with no wide gap in it. Places are as a word's."""

    text: str
    left: float
    right: float


@dataclass
class Line:
    cells: list[Cell]
    page: int
    flow: int
    """Which of the page's columns, or stretches between them, it is in; 0 on a page with no columns."""
    turn: int
    baseline: float
    size: float
    bold: bool
    entered: bool
    """It holds the value of a form's field."""
    running: bool = False
    """It is a header or a footer."""
    notes: list[list["Line"]] = field(default_factory=list)
    """The footnotes that it has the marks of."""

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right


def lines_in(words: list[Word], page: int, flow: int) -> list[Line]:
    """PDFium's own line breaks fall around footnote marks and miss some real ones, so go by the baseline."""
    lines: list[Line] = []
    words = _with_whole_superscripts(words)
    for before, word in pairwise(words[:1] + words):
        if lines and abs(word.baseline - lines[-1].baseline) < 0.6 * max(word.size, lines[-1].size):
            _extend(lines[-1], before, word)
        else:
            cells = [Cell(word.text, word.left, word.right)]
            lines.append(Line(cells, page, flow, word.turn, word.baseline, word.size, word.bold, word.entered))
    for cell in (cell for line in lines for cell in line.cells):
        # PDFium counts in UTF-16, where a rare character is a pair.
        cell.text = normalized(cell.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
    return lines


def _with_whole_superscripts(words: list[Word]) -> list[Word]:
    """What is raised becomes one word, since only the whole shows whether it is a superscript."""
    joined: list[Word] = []
    for word in words:
        if len(joined) > 1 and _is_raised(last := joined[-1], joined[-2]) and _is_raised(word, joined[-2]):
            gap = word.left - last.right
            if abs(word.baseline - last.baseline) < 0.1 * word.size and abs(gap) < 0.6 * word.size:
                text = last.text.rstrip() + " " * (gap > 0.15 * word.size) + word.text
                joined[-1] = replace(last, text=text, right=word.right)
                continue
        joined.append(word)
    return joined


def _extend(line: Line, before: Word, word: Word) -> None:
    last, gap = line.cells[-1], word.left - line.right
    is_opening = len(line.cells) == 1 and len(last.text) < 6
    is_marker = is_opening and (starts_item(f"{last.text} ") or not any(map(str.isalnum, last.text)))
    is_lifted = _is_lifted(word, line) and abs(word.baseline - before.baseline) > 0.1 * word.size
    is_mark = word.size <= LARGEST_SPACED_MARK and len(word.text.strip()) < 4
    touches = gap < (0.6 * line.size if is_mark else 0.25 * word.size)
    if is_lifted and touches and _is_raised(word, line) and _may_be_superscript(word.text):
        last.text, last.right = last.text.rstrip() + raised(word.text), word.right
        return
    if is_opening and _is_raised(line, word) and gap < 4 * word.size and _may_be_superscript(last.text):
        last.text, is_marker = raised(last.text), True
    if is_marker or (is_opening and len(last.text) < 4 and word.size > line.size):
        line.size, line.baseline, line.bold = word.size, word.baseline, word.bold
    line.bold &= word.bold
    line.entered |= word.entered
    if word.after_rule or (gap > CELL_GAP * word.size and not is_marker):
        line.cells.append(Cell(word.text, word.left, word.right))
    else:
        # Two figures that were drawn apart, such as a chart's labels, are two however close they stand.
        are_figures = last.text[-1:].isdecimal() and word.text[:1].isdecimal() and len(word.text.strip()) > 1
        is_apart = is_lifted or (
            (are_figures or abs(gap) > 0.1 * word.size) if word.after_space else gap > 0.6 * word.size
        )
        last.text, last.right = last.text + " " * (is_apart and not last.text.endswith(" ")) + word.text, word.right


def _is_lifted(mark: Word | Line, text: Word | Line) -> bool:
    return mark.size < 0.85 * text.size and mark.baseline > text.baseline + 0.15 * text.size


def _is_raised(mark: Word | Line, text: Word | Line) -> bool:
    """Small text that is centred beside large text is off the baseline too, but doesn't reach its top."""
    return _is_lifted(mark, text) and mark.baseline + 0.7 * mark.size > text.baseline + 0.6 * text.size


def _may_be_superscript(text: str) -> bool:
    return len(text.strip()) <= LONGEST_SUPERSCRIPT and not _AMOUNT.search(text)
