"""Groups lines into paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from PIL.Image import Image

from ...blocks import LONGEST_HEADING, MINOR_HEADING, Block, Unread
from ...sentences import sentences
from ...wrapping import BULLETS, LineJoiner, ends_sentence, starts_item_in_prose
from .footnotes import without_footnotes
from .headers_footers import without_headers_footers
from .lines import LEADER_DOTS, PdfLine
from .pages import PageContent, read_pages
from .scans import read_picture, read_scans
from .tables import table_at
from .words import is_same_size

HEADING_SIZE = 1.12
"""How much larger than the body text a heading is, at least, unless it is bold."""

_LAST_NUMBER = re.compile(r"(?<![\w-])\d[\d,.]*(?<!\.) ?[원€]?\s*$")


def read(path: Path) -> Iterator[Block | Unread]:
    pages = read_pages(path)
    yield from read_scans(path, pages)
    yield from _blocks_of(pages)


def blocks_in_picture(picture: Image) -> Iterator[Block | Unread]:
    """Read a picture in the same way as a page. Its blocks have no page number."""
    page = PageContent(1)
    if cause := read_picture(picture, (0, 0, picture.width / 3, picture.height / 3), 0, page):
        yield Unread(f"it is a picture. {cause}")
    yield from (replace(block, page=None) for block in _blocks_of([page]))


def _blocks_of(pages: list[PageContent]) -> Iterator[Block]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=1)
    scanned = {page.number for page in pages if page.scanned}
    lines = list(without_footnotes(without_headers_footers(pages)))
    for block in _demote_cover_headings(_blocks(lines, body)):
        yield replace(block, scanned=True) if block.page in scanned else block


def _blocks(lines: list[PdfLine], body: float) -> list[Block]:
    joiner = LineJoiner([line.text for line in lines])
    blocks: list[Block] = []
    unfinished: int | None = None  # The block whose sentence may continue on the next page or column.
    start = 0
    while start < len(lines):
        if table := table_at(lines, start, joiner):
            rows, end = table
            blocks += rows + _notes(lines[start:end], joiner)
            start, unfinished = end, None
            continue
        first, end = lines[start], start + 1
        while end < len(lines) and _continues_paragraph(lines, end):
            end += 1
        text = LEADER_DOTS.sub(" … ", joiner.join([line.text for line in lines[start:end]]))
        level = _level(text, first, body)
        is_prose = not level and is_same_size(first.size, body) and not _starts_entry_or_item(first)
        if is_prose and unfinished is not None and _follows(blocks[unfinished], lines[start - 1], first):
            above, rest = blocks[unfinished], "".join(sentences(text)[:1])
            blocks[unfinished] = Block(joiner.join([above.text, rest]), above.page)
            text = text.strip().removeprefix(rest)
        # Small print or a footer may come between the parts of a sentence.
        if level or (is_same_size(first.size, body) and not first.is_header_footer):
            is_open = not (level or ends_sentence(text) or _is_entry(lines[end - 1])) and _is_full(lines, end - 1)
            unfinished = len(blocks) if is_open else None
        if blocks and blocks[-1].level == MINOR_HEADING and len(text) < LONGEST_HEADING and not ends_sentence(text):
            blocks[-1] = replace(blocks[-1], level=0)  # Bold type with no prose under it is a name or a label.
        blocks.append(Block(text.lstrip(f"{BULLETS} ") if level else text, first.page, level))
        blocks += _notes(lines[start:end], joiner)
        start = end
    return blocks


def _demote_cover_headings(blocks: list[Block]) -> list[Block]:
    """On a title page, the author and the date are large too, but they are not headings."""
    cover = list(takewhile(lambda block: block.page == blocks[0].page, blocks))
    if len(cover) < len(blocks) and len(cover) > 1 and all(block.level for block in cover):
        end = cover.index(min(cover, key=lambda block: (block.level, -len(block.text)))) + 1
        return cover[:end] + [replace(block, level=0) for block in cover[end:]] + blocks[len(cover) :]
    return blocks


def _notes(lines: list[PdfLine], joiner: LineJoiner) -> list[Block]:
    return [Block(joiner.join([part.text for part in note]), line.page) for line in lines for note in line.notes]


def _follows(block: Block, previous: PdfLine, line: PdfLine) -> bool:
    """Whether the line is at the top of the next page or column."""
    if block.page != line.page:
        return block.page == line.page - 1
    is_beside = line.region != previous.region and line.baseline > previous.baseline and line.left > previous.right
    first = line.text[:1]
    return is_beside and (first.islower() or (len(block.text) > len(previous.text) and not first.isupper()))


def _continues_paragraph(lines: list[PdfLine], index: int) -> bool:
    """Whether this line continues the paragraph of the line before it."""
    above, line = lines[index - 1 : index + 1]
    return (
        above.page == line.page
        and is_same_size(above.size, line.size)
        and 0 < above.baseline - line.baseline < 2.3 * line.size
        and not (_starts_entry_or_item(line) or _is_entry(above) or (line.bold and not above.bold))
        and not (len(line.cells) > 2 and len(line.text) < 30 * len(line.cells) and len(above.cells) == 1)
        and not (_LAST_NUMBER.search(above.text[-20:]) and _LAST_NUMBER.search(line.text[-20:]))
        and _is_full(lines, index - 1)
    )


def _is_full(lines: list[PdfLine], index: int) -> bool:
    """Whether the line ended only because it reached the edge of its column."""
    line = lines[index]
    near = [other for other in lines[max(index - 4, 0) : index + 5] if other.region == line.region]
    edge = max([line.right, *(other.right for other in near if other.left < line.right and other.page == line.page)])
    room = (edge - line.right) / line.size
    most_room = 1.5 if ends_sentence(line.text) or line.bold else 7
    narrowest = 12
    if line.region and index + 1 < len(lines):  # A column beside others may be narrow.
        following = lines[index + 1].text[:1]
        if following.islower():
            narrowest = 7
        elif "가" <= following <= "힣":
            narrowest = 9
    return line.right - line.left > narrowest * line.size and room < most_room


def _starts_entry_or_item(line: PdfLine) -> bool:
    return starts_item_in_prose(line.text) or _is_entry(line)


def _is_entry(line: PdfLine) -> bool:
    """Whether the line is a name with its price, page number or form value. Such a line is never wrapped prose."""
    if line.is_form_value or LEADER_DOTS.search(line.text):
        return True
    return len(line.cells) > 1 and line.cells[-1].left - line.cells[-2].right > 3 * line.size


def _level(text: str, line: PdfLine, body: float) -> int:
    if len(text) > LONGEST_HEADING or ends_sentence(text) or "…" in text or not re.search(r"[^\W\d]{2}", text):
        return 0
    if line.size >= HEADING_SIZE * body:
        return max(1, MINOR_HEADING - round(8 * (line.size / body - 1)))
    return MINOR_HEADING if line.bold and line.size >= body else 0
