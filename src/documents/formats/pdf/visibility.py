"""Finds the words on a page that are invisible or struck out."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from .drawing import Colour, Drawing, Handle, Stroke, address, colour_of, is_transparent, left_out
from .opening import render_page
from .text import DrawnWord, PageText
from .words import Box, PdfWord, contains, middle, rotate_box, upright

RENDER_SIDE = 1000
"""The size in pixels at which a page is drawn, to see whether text shows."""
FAINTEST = 12
"""The least difference in a colour, out of 255, that shows."""
THICKEST_STRIKE = 0.22
"""The thickest strike-through line, in letter heights. A thicker line is a background or a highlight."""
PALE = 165
"""A line brighter than this, out of 255, is a border or a highlight, unless the text is as bright."""


class _Rendering:
    """The page, rendered without some of its objects."""

    def __init__(self, page: pypdfium2.PdfPage, without: list[Handle]) -> None:
        with left_out(without):
            self._pixels = np.asarray(render_page(page, RENDER_SIDE, bare=True), np.int16)
        self._left, _, _, self._top = page.get_bbox()
        self._scale = RENDER_SIDE / max(page.get_size())

    def within(self, box: Box) -> NDArray[np.int16]:
        edges = box[0] - self._left, self._top - box[3], box[2] - self._left, self._top - box[1]
        x0, y0, x1, y1 = (max(round(edge * self._scale), 0) for edge in edges)
        return self._pixels[y0 : y1 + 1, x0 : x1 + 1]

    def differs(self, other: "_Rendering", box: Box) -> bool:
        return bool(np.abs(self.within(box) - other.within(box)).max(initial=0) >= FAINTEST)


def visible_and_hidden(
    page: pypdfium2.PdfPage, words: list[DrawnWord], drawing: Drawing
) -> tuple[list[DrawnWord], list[DrawnWord]]:
    """Return the visible words and the hidden words. Words outside the page are in neither list."""
    box = page.get_bbox()
    words = [drawn_word for drawn_word in words if contains(box, middle(drawn_word.word))]
    unpainted = raw.FPDF_TEXTRENDERMODE_INVISIBLE
    invisible = {address(text) for text in drawing.texts if raw.FPDFTextObj_GetTextRenderMode(text) == unpainted}
    maybe_hidden = set(map(address, drawing.maybe_hidden)) - invisible
    if not (invisible or maybe_hidden):
        return words, []
    blank = list(_invisible_words(page, [one for one in words if address(one.handle) in maybe_hidden], drawing))
    unseen = {drawn_word.start for drawn_word in blank} - set(_shown_through_mask(page, blank, drawing))
    seen, hidden = list[DrawnWord](), list[DrawnWord]()
    for drawn_word in words:
        (hidden if drawn_word.start in unseen or address(drawn_word.handle) in invisible else seen).append(drawn_word)
    return seen, hidden


def _invisible_words(page: pypdfium2.PdfPage, words: list[DrawnWord], drawing: Drawing) -> Iterator[DrawnWord]:
    """Yield the words whose removal doesn't change how the page looks."""
    if not words:
        return
    whole, without = _Rendering(page, []), _Rendering(page, drawing.maybe_hidden)
    for drawn_word in words:
        place = _place(drawn_word.word)
        if whole.within(place).size and not whole.differs(without, place):
            # A font that is neither in the file nor on this machine leaves no mark either.
            font = raw.FPDFTextObj_GetFont(drawn_word.handle)
            has_font = drawn_word.word.text.isascii() or raw.FPDFFont_GetIsEmbedded(font)
            if has_font or np.abs(whole.within(place) - colour_of(drawn_word.handle)).max() < FAINTEST:
                yield drawn_word


def _shown_through_mask(page: pypdfium2.PdfPage, words: list[DrawnWord], drawing: Drawing) -> Iterator[int]:
    """Yield the start of each transparent word that a shape makes visible, such as a gradient through a mask."""
    if words := [drawn_word for drawn_word in words if is_transparent(drawn_word.handle)]:
        shapes = _Rendering(page, drawing.texts + drawing.backdrops)
        for drawn_word in words:
            pixels = np.rot90(shapes.within(_place(drawn_word.word)), round(drawn_word.word.rotation / 90))
            edges = (np.abs(np.diff(pixels, axis=1)) > 2 * FAINTEST).any(axis=(0, 2))
            if edges.sum() > len(drawn_word.word.text):
                yield drawn_word.start


def _place(word: PdfWord) -> Box:
    return rotate_box(
        (word.left, word.baseline - 0.1 * word.size, word.right, word.baseline + 0.8 * word.size), -word.rotation
    )


def remove_struck_letters(
    page: pypdfium2.PdfPage, words: list[DrawnWord], strokes: list[Stroke], texts: list[Handle], text: PageText
) -> list[PdfWord]:
    """Return the words without the letters that have a line through them."""
    through: defaultdict[int, list[Stroke]] = defaultdict(list)
    for rotation in {drawn_word.word.rotation for drawn_word in words} if strokes else ():
        heights = _by_height([drawn_word for drawn_word in words if drawn_word.word.rotation == rotation])
        for stroke in strokes:
            for drawn_word in _crossed(heights, stroke.start * upright(rotation), stroke.end * upright(rotation)):
                if _looks_like_strike(stroke, drawn_word):
                    through[drawn_word.start].append(stroke)
    # Only rendering shows where a line is covered, such as a line that runs behind a name and its price.
    paths = [stroke.handle for found in through.values() for stroke in found if stroke.handle]
    renderings = (_Rendering(page, texts), _Rendering(page, texts + paths)) if paths else None

    def strikes(stroke: Stroke, letter: PdfWord) -> bool:
        start, end = (point * upright(letter.rotation) for point in (stroke.start, stroke.end))
        share = ((letter.left + letter.right) / 2 - start.real) / ((end - start).real or 1e-9)
        if not (renderings and stroke.handle and 0 < share < 1):
            return 0 < share < 1
        at = stroke.start + share * (stroke.end - stroke.start)
        return renderings[0].differs(renderings[1], (at.real - 1, at.imag - 1, at.real + 1, at.imag + 1))

    kept: list[PdfWord] = []
    for drawn_word in words:
        found = through.get(drawn_word.start, [])
        letters = [one.word for one in text.letters(drawn_word)] if found else []
        left = [letter for letter in letters if not any(strikes(stroke, letter) for stroke in found)]
        kept += left if len(left) < len(letters) else [drawn_word.word]
    return kept


def _looks_like_strike(stroke: Stroke, drawn_word: DrawnWord) -> bool:
    palest = max(PALE, _brightness(colour_of(drawn_word.handle)) + 40)
    return stroke.thickness < THICKEST_STRIKE * drawn_word.word.size and _brightness(stroke.colour) < palest


def _brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _by_height(words: list[DrawnWord]) -> dict[int, list[DrawnWord]]:
    """Index the words by each height, in points, at which a line would cross them. Each list is left to right."""
    heights = defaultdict(list)
    for drawn_word in sorted(words, key=lambda drawn_word: drawn_word.word.left):
        word = drawn_word.word
        if word.size < 200:
            for height in range(round(word.baseline + 0.15 * word.size), round(word.baseline + 0.55 * word.size) + 1):
                heights[height].append(drawn_word)
    return heights


def _crossed(heights: dict[int, list[DrawnWord]], start: complex, end: complex) -> list[DrawnWord]:
    (left, right), height, rise = sorted((start.real, end.real)), (start + end).imag / 2, abs((end - start).imag)
    level = heights.get(round(height), [])
    first = max(bisect_right(level, left, key=lambda drawn_word: drawn_word.word.left) - 1, 0)
    last = bisect_left(level, right, key=lambda drawn_word: drawn_word.word.left)
    crossed = [
        drawn_word
        for drawn_word in level[first:last]
        if drawn_word.word.right > left and 0.15 < (height - drawn_word.word.baseline) / drawn_word.word.size < 0.55
    ]
    if not crossed or rise > min(1.3 * crossed[0].word.size, right - left):
        return []
    # A table's border or a chart's grid continues past the words.
    overhang = max(crossed[0].word.left - left, right - crossed[-1].word.right)
    return crossed if overhang < 1.2 * crossed[0].word.size else []
