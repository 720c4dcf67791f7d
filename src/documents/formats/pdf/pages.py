"""Builds each page's visible lines from its text, its annotations and its pictures."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, pairwise
from pathlib import Path

import pypdfium2

from ....errors import DocumentError
from ...limits import MAX_CHARACTERS, TOO_MUCH_TEXT
from .annotations import annotations_of, with_entries
from .drawing import Drawing, drawing_of
from .duplicate_words import remove_duplicates
from .lines import PdfLine, build_lines
from .opening import open_pdf
from .reading_order import regions
from .right_to_left import join_right_to_left_phrases
from .text import PageText
from .visibility import remove_struck_letters, visible_and_hidden
from .words import Box, PdfWord, area, contains, middle, upright

LONGEST_STAMP = 200
"""A scanned page may have this many characters of real text, such as a stamp, besides its header and footer."""
LEAST_OUTLINE_SEGMENTS = 200


@dataclass
class PageContent:
    number: int
    lines: list[PdfLine] = field(default_factory=list)
    scanned: bool = False
    """True if its text comes from OCR, ours or another program's."""
    stamp: list[PdfWord] | None = None
    """The few words of real text on a page that needs OCR. It is `None` on other pages."""


def read_pages(path: Path) -> list[PageContent]:
    with open_pdf(path) as document:
        return list(_pages(document))


def _pages(document: pypdfium2.PdfDocument) -> Iterator[PageContent]:
    characters = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise DocumentError(TOO_MUCH_TEXT)
            yield _page(page, PageText(text.raw), number)


def _page(page: pypdfium2.PdfPage, text: PageText, number: int) -> PageContent:
    drawing, added, box = drawing_of(page), annotations_of(page), page.get_bbox()
    seen, hidden = visible_and_hidden(page, list(text.words()), drawing)
    looks_scanned = _looks_scanned(box, drawing, [drawn_word.word for drawn_word in seen])
    # OCR programs put invisible text where the picture shows it.
    largest = sorted(drawing.pictures, key=area)[-50:] if hidden else []
    layer = [one for one in hidden if any(contains(picture, middle(one.word)) for picture in largest)]
    has_layer = bool(layer) and (looks_scanned or (len(layer) > len(seen) and _picture_share(drawing, box) > 0.25))
    shown = sorted(seen + layer, key=lambda drawn_word: drawn_word.start) if has_layer else seen
    words = remove_struck_letters(page, shown, drawing.strokes + added.strokes, drawing.texts, text)
    entries = [(value, place) for value, place in added.entries if contains(box, complex(*place[:2]) + 1 + 1j)]
    words = with_entries(words, entries, page.get_rotation())
    return PageContent(
        number, lines_in_reading_order(words, number), has_layer, words if looks_scanned and not has_layer else None
    )


def _looks_scanned(box: Box, drawing: Drawing, words: list[PdfWord]) -> bool:
    share, has_outlines = _picture_share(drawing, box), drawing.outline_segments >= LEAST_OUTLINE_SEGMENTS
    if share < 0.03 and not has_outlines:
        return False
    across, down = (box[2] - box[0]) / 20, (box[3] - box[1]) / 10
    inner = box[0] + across, box[1] + down, box[2] - across, box[3] - down
    body = sum(len(word.text) for word in words if contains(inner, middle(word)))
    if share > 0.25 or drawing.outline_segments > 20 * LEAST_OUTLINE_SEGMENTS:
        return body <= LONGEST_STAMP
    return not body and sum(len(word.text) for word in words) <= (LONGEST_STAMP if has_outlines or share > 0.1 else 10)


def _picture_share(drawing: Drawing, box: Box) -> float:
    """Return the share of the page that pictures cover."""
    return sum(map(area, drawing.pictures)) / (area(box) or 1)


def lines_in_reading_order(words: list[PdfWord], page: int) -> list[PdfLine]:
    """Text with another rotation than most goes where the rest leaves room for it, or else at the end."""
    by_rotation = defaultdict(list)
    for word in join_right_to_left_phrases(remove_duplicates(words)):
        by_rotation[word.rotation].append(word)
    numbers, main = count(1), list[PdfLine]()
    inserts = defaultdict[int, list[PdfLine]](list)
    for group in sorted(by_rotation.values(), key=lambda group: -sum(len(word.text) for word in group)):
        parts = regions(group)
        is_whole_page = not main and len(parts) < 2
        lines = [line for region in parts for line in build_lines(region, page, 0 if is_whole_page else next(numbers))]
        if main:
            inserts[_insertion_index(group, main)] += lines
        else:
            main = lines
    return [line for at in range(len(main) + 1) for line in inserts[at] + main[at : at + 1]]


def _insertion_index(words: list[PdfWord], lines: list[PdfLine]) -> int:
    """Return the index of the line before which these words belong."""
    points = [middle(word) for word in words]
    if lines[0].rotation:  # Above a sideways table is its upright title.
        top = max(
            (complex(x, line.baseline) / upright(line.rotation)).imag for line in lines for x in (line.left, line.right)
        )
        if not words[0].rotation and max(point.imag for point in points) > top:
            return 0
    heights = [(point * upright(lines[0].rotation)).imag for point in points]
    low, high = min(heights), max(heights)
    if low > max(line.baseline for line in lines):
        return 0
    holes = (
        at for at, (above, below) in enumerate(pairwise(lines), 1) if above.baseline > high and low > below.baseline
    )
    return next(holes, len(lines))
