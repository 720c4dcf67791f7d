"""PDF, where only the size and place of each line show paragraphs, headings and page furniture."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ..blocks import LONGEST_HEADING, MINOR_HEADING, Block, Unread
from ..wrapping import Spacing, ends_sentence, starts_item
from .pdf_lines import Line, Page, read_pages

HEADING_SIZE = 1.12
"""How much larger than the body text a heading is, at least."""
MARGIN = 0.12
"""The share of the page, at top and bottom, in which running headers are looked for."""


def read(path: Path) -> Iterator[Block | Unread]:
    pages = read_pages(path)
    if scanned := [str(page.number) for page in pages if page.scanned]:
        listed = ", ".join(scanned[:10]) + (", …" if len(scanned) > 10 else "")
        yield Unread(f"{len(scanned)} of {len(pages)} pages are scanned images with no text ({listed}). Run OCR on it.")
    running = _running_headers(pages)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    spacing = Spacing([line.text for page in pages for line in page.lines])
    for page in pages:
        lines = [line for line in page.lines if not (_in_margin(line, page) and _shape(line) in running)]
        for paragraph in _paragraphs(lines):
            text = spacing.joined([line.text for line in paragraph])
            yield Block(text, page.number, _level(text, paragraph[0].size, body))


def _in_margin(line: Line, page: Page) -> bool:
    return not MARGIN < line.bottom / page.height < 1 - MARGIN


def _shape(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+|\b[ivx]+\b", "#", line.text.strip()), round(line.bottom / 4)


def _running_headers(pages: list[Page]) -> set[tuple[str, int]]:
    """Lines that recur at one height in the margin, but for their numbers. Odd and even pages may differ."""
    seen = Counter(shape for page in pages for shape in {_shape(n) for n in page.lines if _in_margin(n, page)})
    return {shape for shape, count in seen.items() if count >= max(3, len(pages) / 4) or shape[0] == "#"}


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    paragraph = lines[:1]
    for number, (line, following) in enumerate(pairwise(lines)):
        if not _runs_on(line, following, lines[max(number - 3, 0) : number + 5]):
            yield paragraph
            paragraph = []
        paragraph.append(following)
    if paragraph:
        yield paragraph


def _runs_on(line: Line, following: Line, near: list[Line]) -> bool:
    """Whether the line ended only because it reached the edge of its column."""
    if abs(line.size - following.size) > 0.15 * line.size or not 0 < line.bottom - following.bottom < 2.3 * line.size:
        return False
    if starts_item(following.text) and not following.text.startswith("다."):
        return False
    edge = max(other.right for other in near if other.left < line.right)
    room = edge - line.right
    wide = line.right - line.left > 12 * line.size
    return wide and room < (1.5 if ends_sentence(line.text) else 7) * line.size


def _level(text: str, size: float, body: float) -> int:
    if size < HEADING_SIZE * body or len(text) > LONGEST_HEADING or ends_sentence(text):
        return 0
    return max(1, MINOR_HEADING - round(8 * (size / body - 1)))
