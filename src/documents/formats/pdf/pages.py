"""Each page's lines as a reader sees them, from its text, its annotations and its pictures."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, pairwise
from pathlib import Path

import pypdfium2

from ....errors import DocumentError
from ...limits import MAX_CHARACTERS
from .annotations import annotations_of, with_entries
from .drawing import Drawing, drawing_of
from .duplicate_words import without_overprints
from .lines import Line, lines_in
from .opening import opened
from .reading_order import flows
from .right_to_left import with_whole_phrases
from .text import PageText
from .visibility import not_struck, seen_and_hidden
from .words import Box, Word, area, holds, middle, upright

LONGEST_STAMP = 200
"""A scanned page may still carry this many characters, besides those at its head and foot."""
LEAST_OUTLINE_SEGMENTS = 200


@dataclass
class Page:
    number: int
    lines: list[Line] = field(default_factory=list)
    scanned: bool = False
    """Its text comes from OCR, ours or another program's."""
    stamp: list[Word] | None = None
    """On a page whose pictures are yet to be read, the few words that it has as text."""


def read_pages(path: Path) -> list[Page]:
    with opened(path) as document:
        return list(_pages(document))


def _pages(document: pypdfium2.PdfDocument) -> Iterator[Page]:
    characters = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise DocumentError(f"it is too large: its text is over {MAX_CHARACTERS:,} characters. Split it.")
            yield _page(page, PageText(text.raw), number)


def _page(page: pypdfium2.PdfPage, text: PageText, number: int) -> Page:
    drawing, added, box = drawing_of(page), annotations_of(page), page.get_bbox()
    seen, hidden = seen_and_hidden(page, list(text.words()), drawing)
    looks_scanned = _looks_scanned(box, drawing, [printed.word for printed in seen])
    # OCR programs put their text, unseen, where the picture shows it.
    largest = sorted(drawing.pictures, key=area)[-50:] if hidden else []
    layer = [one for one in hidden if any(holds(picture, middle(one.word)) for picture in largest)]
    has_layer = bool(layer) and (looks_scanned or (len(layer) > len(seen) and _share(drawing, box) > 0.25))
    shown = sorted(seen + layer, key=lambda printed: printed.start) if has_layer else seen
    words = not_struck(page, shown, drawing.strokes + added.strokes, drawing.texts, text)
    entries = [(value, place) for value, place in added.entries if holds(box, complex(*place[:2]) + 1 + 1j)]
    words = with_entries(words, entries, page.get_rotation())
    return Page(number, in_order(words, number), has_layer, words if looks_scanned and not has_layer else None)


def _looks_scanned(box: Box, drawing: Drawing, words: list[Word]) -> bool:
    share, has_outlines = _share(drawing, box), drawing.outline_segments >= LEAST_OUTLINE_SEGMENTS
    if share < 0.03 and not has_outlines:
        return False
    across, down = (box[2] - box[0]) / 20, (box[3] - box[1]) / 10
    inner = box[0] + across, box[1] + down, box[2] - across, box[3] - down
    body = sum(len(word.text) for word in words if holds(inner, middle(word)))
    if share > 0.25 or drawing.outline_segments > 20 * LEAST_OUTLINE_SEGMENTS:
        return body <= LONGEST_STAMP
    return not body and sum(len(word.text) for word in words) <= (LONGEST_STAMP if has_outlines or share > 0.1 else 10)


def _share(drawing: Drawing, box: Box) -> float:
    """How much of the page is pictures."""
    return sum(map(area, drawing.pictures)) / (area(box) or 1)


def in_order(words: list[Word], page: int) -> list[Line]:
    """Text in another direction than most is read apart, where the rest leaves room for it or else at the end."""
    by_turn = defaultdict(list)
    for word in with_whole_phrases(without_overprints(words)):
        by_turn[word.turn].append(word)
    numbers, main = count(1), list[Line]()
    inserts = defaultdict[int, list[Line]](list)
    for group in sorted(by_turn.values(), key=lambda group: -sum(len(word.text) for word in group)):
        parts = flows(group)
        lines = [line for flow in parts for line in lines_in(flow, page, next(numbers) if main or parts[1:] else 0)]
        if main:
            inserts[_place(group, main)] += lines
        else:
            main = lines
    return [line for at in range(len(main) + 1) for line in inserts[at] + main[at : at + 1]]


def _place(words: list[Word], lines: list[Line]) -> int:
    """Before which of the lines these words belong."""
    points = [middle(word) for word in words]
    if lines[0].turn:  # Above a sideways table is its upright title.
        top = max(
            (complex(x, line.baseline) / upright(line.turn)).imag for line in lines for x in (line.left, line.right)
        )
        if not words[0].turn and max(point.imag for point in points) > top:
            return 0
    heights = [(point * upright(lines[0].turn)).imag for point in points]
    low, high = min(heights), max(heights)
    if low > max(line.baseline for line in lines):
        return 0
    holes = (
        at for at, (above, below) in enumerate(pairwise(lines), 1) if above.baseline > high and low > below.baseline
    )
    return next(holes, len(lines))
