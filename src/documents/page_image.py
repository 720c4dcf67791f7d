"""Prepares the picture of a page for OCR, and finds the areas that hold text.

Tesseract's own line detection skips tables with borders, and splits Hangul syllables into their letters.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

MIN_CONTRAST = 40
"""The least difference between ink and the paper around it, out of 255."""
MAX_SKEW = 8
MAX_SPLIT_DEPTH = 12
MAX_TEXT_AREAS = 5000
"""No real page has more cells than this."""

Mask = NDArray[np.bool_]
Area = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class PageImage:
    """A picture of a page, made black on white and straight, with its table borders removed."""

    def __init__(self, picture: Image.Image) -> None:
        grey = picture.convert("L")
        first = _remove_background(grey, max(grey.size) / 12)
        angle = _skew(_ink(first))
        self.letter_height = _letter_height(_ink(first.rotate(angle, fillcolor=255)))
        """The usual height of a line of text, in pixels; 0 if there is no text."""
        straight = _remove_background(grey, 3 * max(self.letter_height, 8)).rotate(
            angle, Image.Resampling.BICUBIC, fillcolor=255
        )
        self.ink = _ink(straight)
        self._vertical_borders = _borders(self.ink.T, 2.5 * self.letter_height, self.letter_height / 5).T
        borders = _borders(self.ink, 5 * self.letter_height, self.letter_height / 3) | self._vertical_borders
        self.ink &= ~borders
        self.picture = Image.fromarray(np.where(borders, np.uint8(255), np.asarray(straight)))

    @cached_property
    def text_areas(self) -> list[Area]:
        """Each area is a line, a cell of a line, or a block of lines with no empty strip between them."""
        areas = self._split((0, 0, *self.picture.size), MAX_SPLIT_DEPTH) if self.letter_height else ()
        return [area for area in islice(areas, MAX_TEXT_AREAS) if self.is_line(area) or self._has_lines(area)]

    def _has_lines(self, area: Area) -> bool:
        """Tell text from a photo, on which Tesseract is slow. Text has empty space between its rows or letters."""
        left, top, right, bottom = area
        ink = self.ink[top:bottom, left:right]
        if right - left > 1.5 * (bottom - top) and len(_spans(ink.sum(axis=0) > 0, 0)) > 1:
            return True
        strips = np.array_split(ink, (right - left) // (8 * self.letter_height) + 1, axis=1)
        heights = [low - high for strip in strips for high, low in _spans(strip.sum(axis=1) > 2, 0)]
        return sum(height for height in heights if 0.4 < height / self.letter_height < 2.5) > 0.3 * sum(heights)

    def is_after_border(self, area: Area) -> bool:
        left, top, _, bottom = area
        return bool(self._vertical_borders[top:bottom, max(left - 2 * self.letter_height, 0) : left].any(axis=1).all())

    def is_line(self, area: Area) -> bool:
        return area[3] - area[1] < 1.8 * self.letter_height

    def _split(self, area: Area, depth: int) -> Iterator[Area]:
        left, top, right, bottom = area
        parts = [
            (left + start, top + high, left + end, top + low)
            for high, low in self._bands(self.ink[top:bottom, left:right])
            for start, end in self._columns(self.ink[top + high : top + low, left:right])
            if low - high > 0.35 * self.letter_height
        ]
        if parts == [area] or not depth:
            yield from parts
        else:
            yield from (piece for part in parts for piece in self._split(part, depth - 1))

    def _bands(self, ink: Mask) -> list[tuple[int, int]]:
        bands: list[tuple[int, int]] = []
        for top, bottom in _spans(ink.sum(axis=1) > 1, 0):
            # The dot of an i, and the letters of a syllable such as 음, have empty strips between them.
            high, low = bands[-1] if bands else (0, -len(ink))
            if (
                bands
                and top - low < 0.3 * self.letter_height
                and min(low - high, bottom - top) < 0.65 * self.letter_height
            ):
                bands[-1] = high, bottom
            else:
                bands.append((top, bottom))
        return bands

    def _columns(self, ink: Mask) -> list[tuple[int, int]]:
        height = len(ink) if len(ink) < 3 * self.letter_height else self.letter_height
        counts = ink.sum(axis=0)
        # A row of dots, as between a dish and its price, is a gap too.
        for start, end in _spans(counts <= 0.22 * self.letter_height, 0):
            clear = start + np.flatnonzero(counts[start:end] == 0)
            if end - start > 2.5 * height and len(_spans(counts[start:end] > 0, 0)) >= 5:
                counts[clear[0] : clear[-1]] = 0
        return _spans(counts > 0, 0.85 * max(height, self.letter_height))


def _spans(filled: Mask, widest_gap: float) -> list[tuple[int, int]]:
    at = np.flatnonzero(filled)
    if not len(at):
        return []
    breaks = np.flatnonzero(np.diff(at) > widest_gap + 1)
    starts, ends = at[np.r_[0, breaks + 1]], at[np.r_[breaks, -1]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _remove_background(grey: Image.Image, window: float) -> Image.Image:
    """Return how much each pixel differs from the usual shade around it, as black on white."""
    samples = [max(round(side * 9 / window), 1) for side in grey.size]
    paper = grey.resize((samples[0], samples[1]), Image.Resampling.NEAREST).filter(ImageFilter.MedianFilter(9))
    difference = np.abs(np.asarray(grey, np.int16) - np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR)))
    marks = difference[difference > MIN_CONTRAST]
    darkest = max(float(np.percentile(marks, 90)) if marks.size else 0, 2 * MIN_CONTRAST)
    shades = 255 - np.clip((np.arange(256) - 0.1 * darkest) * 255 / (0.9 * darkest), 0, 255)
    return Image.fromarray(shades.astype(np.uint8)[difference])


def _ink(flat: Image.Image) -> Mask:
    return np.asarray(flat.filter(ImageFilter.BoxBlur(0.7))) < 175


def _skew(ink: Mask) -> float:
    """Return the angle, in degrees, at which the ink lines up best in rows."""
    ys, xs = np.nonzero(ink)
    step = len(ys) // 40_000 + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(angle: float) -> float:
        rows = np.bincount(np.rint(ys - xs * np.tan(np.radians(angle)) + ink.shape[1]).astype(int))
        return float((rows**2).sum())

    rough = max(sorted(np.arange(-MAX_SKEW, MAX_SKEW, 0.25).tolist(), key=abs), key=sharpness)
    best: float = max((rough + step / 25 for step in sorted(range(-5, 6), key=abs)), key=sharpness)
    return best if sharpness(best) > 1.02 * sharpness(0) else 0


def _letter_height(ink: Mask) -> int:
    ink = ink & ~_borders(ink.T, max(ink.shape) / 25, 5).T
    strips = np.array_split(ink, 8, axis=1)
    heights = [low - high for strip in strips for high, low in _spans(strip.sum(axis=1) > 2, 1) if low - high > 6]
    return int(np.percentile(heights, 60)) if heights else 0


def _borders(ink: Mask, shortest: float, thickest: float) -> Mask:
    """Find long, thin horizontal lines, with the blurred edges that they have in a scan."""
    long = _in_runs(ink, shortest)
    borders = long & ~_in_runs(long.T, max(thickest, 5)).T
    for _ in range(2):
        borders = borders | np.roll(borders, 1, axis=0) | np.roll(borders, -1, axis=0)
    return borders


def _in_runs(mask: Mask, shortest: float) -> Mask:
    """Mark the pixels that are in a horizontal run of at least this length."""
    padded = np.pad(mask, ((0, 0), (1, 1)))
    flat = padded.ravel()
    edges = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2) + 1
    steps = np.zeros(flat.size, np.int8)
    steps[edges[edges[:, 1] - edges[:, 0] >= shortest]] = 1, -1
    return steps.cumsum(dtype=np.int8).reshape(padded.shape)[:, 1:-1] > 0
