"""Joins words that are in reading order into lines."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ....text.language import normalized
from ...text_styles import join_surrogates, superscript_digits
from ...wrapping import starts_item
from .words import PdfWord

CELL_GAP = 1.3
"""A gap of more than this many letter heights separates two cells of a table."""
LEADER_DOTS = re.compile(r"(?:[.·…‥․] ?){5,}|·{3,}|…{2,}")
LONGEST_SUPERSCRIPT = 16
LARGEST_SPACED_MARK = 8.5
"""The largest font size of a footnote mark that follows a space. Larger digits there are a price."""
_AMOUNT = re.compile(r"\d{4}|\d,\d00|\d\.\d\d")


@dataclass
class LineCell:
    """Text with no wide gap in it. Positions are measured as in `PdfWord`."""

    text: str
    left: float
    right: float


@dataclass
class PdfLine:
    cells: list[LineCell]
    page: int
    region: int
    """The number of its column, or of the full-width part between columns; 0 on a page with no columns."""
    rotation: int
    baseline: float
    size: float
    bold: bool
    is_form_value: bool
    """True if it holds the value of a form field."""
    is_header_footer: bool = False
    notes: list[list["PdfLine"]] = field(default_factory=list)
    """The footnotes that it refers to."""

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right


def build_lines(words: list[PdfWord], page: int, region: int) -> list[PdfLine]:
    """Start a line where the baseline changes. PDFium's line breaks fall around footnote marks and miss real ones."""
    lines: list[PdfLine] = []
    words = _join_superscripts(words)
    for before, word in pairwise(words[:1] + words):
        if lines and abs(word.baseline - lines[-1].baseline) < 0.6 * max(word.size, lines[-1].size):
            _extend(lines[-1], before, word)
        else:
            cells = [LineCell(word.text, word.left, word.right)]
            lines.append(
                PdfLine(cells, page, region, word.rotation, word.baseline, word.size, word.bold, word.is_form_value)
            )
    for cell in (cell for line in lines for cell in line.cells):
        cell.text = normalized(join_surrogates(cell.text))  # PDFium gives UTF-16.
    return lines


def _join_superscripts(words: list[PdfWord]) -> list[PdfWord]:
    """Join raised words into one, because only the whole shows whether it is a superscript."""
    joined: list[PdfWord] = []
    for word in words:
        if len(joined) > 1 and _is_raised(last := joined[-1], joined[-2]) and _is_raised(word, joined[-2]):
            gap = word.left - last.right
            if abs(word.baseline - last.baseline) < 0.1 * word.size and abs(gap) < 0.6 * word.size:
                text = last.text.rstrip() + (" " if gap > 0.15 * word.size else "") + word.text
                joined[-1] = replace(last, text=text, right=word.right)
                continue
        joined.append(word)
    return joined


def _extend(line: PdfLine, before: PdfWord, word: PdfWord) -> None:
    last, gap = line.cells[-1], word.left - line.right
    is_opening = len(line.cells) == 1 and len(last.text) < 6
    is_marker = is_opening and (starts_item(f"{last.text} ") or not any(map(str.isalnum, last.text)))
    is_lifted = _is_small_and_above(word, line) and abs(word.baseline - before.baseline) > 0.1 * word.size
    is_mark = word.size <= LARGEST_SPACED_MARK and len(word.text.strip()) < 4
    touches = gap < (0.6 * line.size if is_mark else 0.25 * word.size)
    if is_lifted and touches and _is_raised(word, line) and _may_be_superscript(word.text):
        last.text, last.right = last.text.rstrip() + superscript_digits(word.text), word.right
        return
    if is_opening and _is_raised(line, word) and gap < 4 * word.size and _may_be_superscript(last.text):
        last.text, is_marker = superscript_digits(last.text), True
    if is_marker or (is_opening and len(last.text) < 4 and word.size > line.size):
        line.size, line.baseline, line.bold = word.size, word.baseline, word.bold
    line.bold &= word.bold
    line.is_form_value |= word.is_form_value
    if word.after_border or (gap > CELL_GAP * word.size and not is_marker):
        line.cells.append(LineCell(word.text, word.left, word.right))
    else:
        # Two numbers that were drawn separately, such as a chart's labels, stay two however close they are.
        are_numbers = last.text[-1:].isdecimal() and word.text[:1].isdecimal() and len(word.text.strip()) > 1
        is_apart = is_lifted or (
            (are_numbers or abs(gap) > 0.1 * word.size) if word.after_space else gap > 0.6 * word.size
        )
        if is_apart and not last.text.endswith(" "):
            last.text += " "
        last.text, last.right = last.text + word.text, word.right


def _is_small_and_above(mark: PdfWord | PdfLine, text: PdfWord | PdfLine) -> bool:
    return mark.size < 0.85 * text.size and mark.baseline > text.baseline + 0.15 * text.size


def _is_raised(mark: PdfWord | PdfLine, text: PdfWord | PdfLine) -> bool:
    """Whether the mark is in superscript position. Small text centred beside large text doesn't reach its top."""
    return _is_small_and_above(mark, text) and mark.baseline + 0.7 * mark.size > text.baseline + 0.6 * text.size


def _may_be_superscript(text: str) -> bool:
    """A PDF's footnote marks are raised text too, so three digits are allowed here. A price is not."""
    return len(text.strip()) <= LONGEST_SUPERSCRIPT and not _AMOUNT.search(text)
