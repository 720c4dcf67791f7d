"""Finding each footnote, and the line that has its mark."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from string import digits

from ...text_styles import raised
from .lines import Line

_RAISED_DIGITS = raised(digits)
_MARK = re.compile(rf"(?<=\S)(?:[{_RAISED_DIGITS}]+|[*†‡]+(?!\w))")
_UNIT = re.compile(r"(?<![A-Za-z])(?:[ckm]?m|ft|in)$")
_RAISED_OPENING = re.compile(f"[{_RAISED_DIGITS}*†‡]")
_OPENING = re.compile(rf"[(⁽\[]?([{_RAISED_DIGITS}]+|\d{{1,3}}(?![.,]?\d)|[*†‡]+)")


def without_footnotes(pages: Iterable[list[Line]]) -> Iterator[Line]:
    """Each footnote leaves its page for the `notes` of the line with its mark, which may be on the page before."""
    marked = ChainMap[str, Line]()
    for lines in pages:
        marked = ChainMap({}, marked.maps[0])
        yield from _body(lines, marked)


def _body(lines: list[Line], marked: ChainMap[str, Line]) -> list[Line]:
    kept: list[Line] = []
    note: list[Line] = []
    for line, largest_below in zip(lines, _largest_below(lines), strict=True):
        opening = _OPENING.match(line.text)
        owner = marked.get(raised(opening[1])) if opening else None
        if owner and opening and largest_below < 1.05 * line.size and _looks_like_note(line, opening[1], owner):
            note = [line]
            del next(marks for marks in marked.maps if raised(opening[1]) in marks)[raised(opening[1])]
            owner.notes.append(note)
        elif note and _goes_on(note, line):
            note.append(line)
        else:
            note = []
            kept.append(line)
            for mark in _MARK.finditer(text := line.text):
                if not _UNIT.search(text[max(mark.start() - 3, 0) : mark.start()]):
                    marked.maps[0].setdefault(mark[0], line)
    return kept


def _goes_on(note: list[Line], line: Line) -> bool:
    is_under = 0 < note[-1].baseline - line.baseline < 1.8 * line.size and line.left < note[0].left + 4 * line.size
    return is_under and line.size < 1.05 * note[0].size and not (line.running or _RAISED_OPENING.match(line.text))


def _looks_like_note(line: Line, mark: str, owner: Line) -> bool:
    return line.size < 0.98 * owner.size or not (mark.isdecimal() or mark.startswith("*"))


def _largest_below(lines: list[Line]) -> list[float]:
    """For each line, the size of the largest text from it to the foot of its column. A page number doesn't count."""
    sizes: list[float] = []
    below = None
    for line in reversed(lines):
        rest = sizes[-1] if below and below.baseline < line.baseline < below.baseline + 3 * line.size else 0
        sizes.append(max(rest, line.size * any(map(str.isalpha, line.text))))
        below = line
    return sizes[::-1]
