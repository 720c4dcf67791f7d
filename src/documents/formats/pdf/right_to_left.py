"""Keeps PDFium's order for right-to-left text, which sorting by position would reverse."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf

from .lines import CELL_GAP
from .words import RIGHT_TO_LEFT, PdfWord


def join_right_to_left_phrases(words: list[PdfWord]) -> list[PdfWord]:
    """On a line that has right-to-left text, join the words between two wide gaps into one."""
    lines: list[list[PdfWord]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if not (last and last.rotation == word.rotation and abs(last.baseline - word.baseline) < 0.3 * word.size):
            lines.append([])
        lines[-1].append(word)
    return [word for line in lines for word in _phrases(line)]


def _phrases(line: list[PdfWord]) -> Iterator[PdfWord]:
    if not RIGHT_TO_LEFT.search("".join(word.text for word in line)):
        yield from line
        return
    cells: list[list[int]] = []
    edge = -inf
    for at, word in sorted(enumerate(line), key=lambda pair: pair[1].left):
        if word.left - edge > CELL_GAP * word.size:
            cells.append([])
        cells[-1].append(at)
        edge = max(edge, word.right)
    for cell in cells:
        words = [line[at] for at in sorted(cell)]
        left, right = min(word.left for word in words), max(word.right for word in words)
        text = words[0].text
        for before, word in pairwise(words):
            is_apart = max(word.left - before.right, before.left - word.right) > 0.15 * word.size
            text += f" {word.text}" if is_apart and not before.text.endswith(" ") else word.text
        yield replace(words[0], text=text, left=left, right=right, after_space=True)
