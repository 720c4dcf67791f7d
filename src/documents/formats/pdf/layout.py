"""Lines to paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...blocks import LONGEST_HEADING, MINOR_HEADING, Block, Unread
from ...sentences import sentences
from ...wrapping import Spacing, ends_sentence, starts_item
from .furniture import without_furniture
from .grids import table_at
from .lines import Line, read_pages

HEADING_SIZE = 1.12
"""How much larger than the body text a heading is, at least, unless it is bold."""

_LEADER_DOTS = re.compile(r"(?:[.·…‥․] ?){5,}|·{3,}")


def read(path: Path) -> Iterator[Block | Unread]:
    pages = read_pages(path)
    scanned = [page.number for page in pages if page.scanned]
    if len(scanned) == len(pages):
        yield Unread("it is scanned: its pages are pictures with no text. Run OCR on it.")
        return
    if scanned:
        yield Unread.pictures("page", scanned)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=1)
    yield from _blocks([line for page in without_furniture(pages) for line in _titles_first(page, body)], body)


def _titles_first(lines: list[Line], body: float) -> list[Line]:
    """A title in a box of its own is often drawn after the text beneath it."""
    top = max((line.baseline for line in lines if line.size < HEADING_SIZE * body), default=0)
    first = lines[0].baseline if lines else 0
    return sorted(lines, key=lambda line: not (line.baseline > top and line.baseline >= first))


def _blocks(lines: list[Line], body: float) -> list[Block]:
    spacing = Spacing([line.text for line in lines])
    blocks: list[Block] = []
    unfinished: int | None = None  # The block whose sentence may go on overleaf.
    start = 0
    while start < len(lines):
        if table := table_at(lines, start, spacing):
            blocks += table[0]
            start, unfinished = table[1], None
            continue
        first, end = lines[start], start + 1
        while end < len(lines) and _runs_on(lines, end):
            end += 1
        text = _LEADER_DOTS.sub(" … ", spacing.joined([line.text for line in lines[start:end]]))
        level = _level(text, first, body)
        is_prose = not level and _alike(first.size, body) and not _starts_item(first)
        if is_prose and unfinished is not None and (above := blocks[unfinished]).page == first.page - 1:
            rest = "".join(sentences(text)[:1])
            blocks[unfinished] = Block(spacing.joined([above.text, rest]), above.page)
            text = text.strip().removeprefix(rest)
        if level or _alike(first.size, body):  # Footnotes may come between.
            unfinished = None if level or ends_sentence(text) or not _is_full(lines, end - 1) else len(blocks)
        if blocks and blocks[-1].level == MINOR_HEADING and len(text) < LONGEST_HEADING and not ends_sentence(text):
            blocks[-1] = replace(blocks[-1], level=0)  # Bold type with no prose under it is a name or a label.
        blocks.append(Block(text.lstrip("• ") if level else text, first.page, level))
        start = end
    return blocks


def _runs_on(lines: list[Line], index: int) -> bool:
    """Whether this line goes on with the paragraph of the one before."""
    above, line = lines[index - 1 : index + 1]
    return (
        above.page == line.page
        and _alike(above.size, line.size)
        and 0 < above.baseline - line.baseline < 2.3 * line.size
        and not (_starts_item(line) or _LEADER_DOTS.search(above.text) or (line.bold and not above.bold))
        and not (len(line.cells) > 2 and len(line.text) < 30 * len(line.cells) and len(above.cells) == 1)
        and _is_full(lines, index - 1)
    )


def _is_full(lines: list[Line], index: int) -> bool:
    """Whether the line ended only because it reached the edge of its column."""
    line = lines[index]
    near = lines[max(index - 4, 0) : index + 5]
    edge = max([line.right, *(other.right for other in near if other.left < line.right and other.page == line.page)])
    room = (edge - line.right) / line.size
    return line.right - line.left > 12 * line.size and room < (1.5 if ends_sentence(line.text) or line.bold else 7)


def _starts_item(line: Line) -> bool:
    # "다." is also the last syllable of most Korean sentences.
    return starts_item(line.text) and not line.text.startswith("다.")


def _alike(size: float, other: float) -> bool:
    return abs(size - other) < 0.09 * other


def _level(text: str, line: Line, body: float) -> int:
    if len(text) > LONGEST_HEADING or ends_sentence(text) or "…" in text or not re.search(r"[^\W\d]{2}", text):
        return 0
    if line.size >= HEADING_SIZE * body:
        return max(1, MINOR_HEADING - round(8 * (line.size / body - 1)))
    return MINOR_HEADING if line.bold and line.size >= body else 0
