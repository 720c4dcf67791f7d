"""Finds each footnote, and the line that refers to it."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator

from ...text_styles import SUPERSCRIPT_DIGITS, superscript_digits
from .lines import PdfLine

_MARK = re.compile(rf"(?<=\S)(?:[{SUPERSCRIPT_DIGITS}]+|[*†‡]+(?!\w))")
_UNIT = re.compile(r"(?<![A-Za-z])(?:[ckm]?m|ft|in)$")
_RAISED_OPENING = re.compile(f"[{SUPERSCRIPT_DIGITS}*†‡]")
_OPENING = re.compile(rf"[(⁽\[]?([{SUPERSCRIPT_DIGITS}]+|\d{{1,3}}(?![.,]?\d)|[*†‡]+)")


def without_footnotes(pages: Iterable[list[PdfLine]]) -> Iterator[PdfLine]:
    """Move each footnote to the `notes` of the line with its mark, which may be on the page before."""
    marked = ChainMap[str, PdfLine]()
    for lines in pages:
        marked = ChainMap({}, marked.maps[0])
        yield from _body(lines, marked)


def _body(lines: list[PdfLine], marked: ChainMap[str, PdfLine]) -> list[PdfLine]:
    kept: list[PdfLine] = []
    note: list[PdfLine] = []
    for line, largest_below in zip(lines, _largest_below(lines), strict=True):
        opening = _OPENING.match(line.text)
        number = superscript_digits(opening[1]) if opening else ""
        owner = marked.get(number)
        if owner and opening and largest_below < 1.05 * line.size and _looks_like_note(line, opening[1], owner):
            note = [line]
            marks_of_page = next(marks for marks in marked.maps if number in marks)
            del marks_of_page[number]
            owner.notes.append(note)
        elif note and _continues_note(note, line):
            note.append(line)
        else:
            note = []
            kept.append(line)
            for mark in _MARK.finditer(text := line.text):
                if not _UNIT.search(text[max(mark.start() - 3, 0) : mark.start()]):
                    marked.maps[0].setdefault(mark[0], line)
    return kept


def _continues_note(note: list[PdfLine], line: PdfLine) -> bool:
    is_under = 0 < note[-1].baseline - line.baseline < 1.8 * line.size and line.left < note[0].left + 4 * line.size
    return (
        is_under and line.size < 1.05 * note[0].size and not (line.is_header_footer or _RAISED_OPENING.match(line.text))
    )


def _looks_like_note(line: PdfLine, mark: str, owner: PdfLine) -> bool:
    return line.size < 0.98 * owner.size or not (mark.isdecimal() or mark.startswith("*"))


def _largest_below(lines: list[PdfLine]) -> list[float]:
    """Return the largest font size from each line to the bottom of its column. Page numbers don't count."""
    sizes: list[float] = []
    below = None
    for line in reversed(lines):
        rest = sizes[-1] if below and below.baseline < line.baseline < below.baseline + 3 * line.size else 0
        sizes.append(max(rest, line.size) if any(map(str.isalpha, line.text)) else rest)
        below = line
    return sizes[::-1]
