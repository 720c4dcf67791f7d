"""Making a picture of a page fit for OCR, and finding its pieces of text.

Tesseract's own search for lines passes over ruled tables, and cuts Hangul syllables into their letters.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

FAINTEST_INK = 40
"""How much ink differs from the paper around it, at least, out of 255."""
STEEPEST_SKEW = 8
DEEPEST_CUT = 12
MOST_PIECES = 5000
"""More than the cells of a page can be."""

Mask = NDArray[np.bool_]
Area = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class Sheet:
    """Black on white and level, with no rules, whatever the colours, the light and the skew of the picture."""

    def __init__(self, picture: Image.Image) -> None:
        grey = picture.convert("L")
        first = _flattened(grey, max(grey.size) / 12)
        angle = _skew(_ink(first))
        self.letter = _letter_height(_ink(first.rotate(angle, fillcolor=255)))
        """The usual height of a line's ink, in pixels; 0 if there is none."""
        level = _flattened(grey, 3 * max(self.letter, 8)).rotate(angle, Image.Resampling.BICUBIC, fillcolor=255)
        self.ink = _ink(level)
        self._upright_rules = _rules(self.ink.T, 2.5 * self.letter, self.letter / 5).T
        rules = _rules(self.ink, 5 * self.letter, self.letter / 3) | self._upright_rules
        self.ink &= ~rules
        self.picture = Image.fromarray(np.where(rules, np.uint8(255), np.asarray(level)))

    @cached_property
    def pieces(self) -> list[Area]:
        """Each is a line, or a cell of one, or a block in which no clear strip separates them."""
        areas = self._cut((0, 0, *self.picture.size), DEEPEST_CUT) if self.letter else ()
        return [area for area in islice(areas, MOST_PIECES) if self.is_line(area) or self._has_lines(area)]

    def _has_lines(self, area: Area) -> bool:
        """Tesseract is slow on a photo. Text, unlike most photos, has clear space between rows or between letters."""
        left, top, right, bottom = area
        ink = self.ink[top:bottom, left:right]
        if right - left > 1.5 * (bottom - top) and len(_spans(ink.sum(axis=0) > 0, 0)) > 1:
            return True
        strips = np.array_split(ink, (right - left) // (8 * self.letter) + 1, axis=1)
        heights = [low - high for strip in strips for high, low in _spans(strip.sum(axis=1) > 2, 0)]
        return sum(height for height in heights if 0.4 < height / self.letter < 2.5) > 0.3 * sum(heights)

    def is_after_rule(self, area: Area) -> bool:
        left, top, _, bottom = area
        return bool(self._upright_rules[top:bottom, max(left - 2 * self.letter, 0) : left].any(axis=1).all())

    def is_line(self, area: Area) -> bool:
        return area[3] - area[1] < 1.8 * self.letter

    def _cut(self, area: Area, depth: int) -> Iterator[Area]:
        left, top, right, bottom = area
        parts = [
            (left + start, top + high, left + end, top + low)
            for high, low in self._bands(self.ink[top:bottom, left:right])
            for start, end in self._columns(self.ink[top + high : top + low, left:right])
            if low - high > 0.35 * self.letter
        ]
        if parts == [area] or not depth:
            yield from parts
        else:
            yield from (piece for part in parts for piece in self._cut(part, depth - 1))

    def _bands(self, ink: Mask) -> list[tuple[int, int]]:
        bands: list[tuple[int, int]] = []
        for top, bottom in _spans(ink.sum(axis=1) > 1, 0):
            # The dot of an i, and the letters of a syllable such as 음, have clear strips between them.
            high, low = bands[-1] if bands else (0, -len(ink))
            if bands and top - low < 0.3 * self.letter and min(low - high, bottom - top) < 0.65 * self.letter:
                bands[-1] = high, bottom
            else:
                bands.append((top, bottom))
        return bands

    def _columns(self, ink: Mask) -> list[tuple[int, int]]:
        height = len(ink) if len(ink) < 3 * self.letter else self.letter
        counts = ink.sum(axis=0)
        # Leader dots are a gap too.
        for start, end in _spans(counts <= 0.22 * self.letter, 0):
            clear = start + np.flatnonzero(counts[start:end] == 0)
            if end - start > 2.5 * height and len(_spans(counts[start:end] > 0, 0)) >= 5:
                counts[clear[0] : clear[-1]] = 0
        return _spans(counts > 0, 0.85 * max(height, self.letter))


def _spans(filled: Mask, widest_gap: float) -> list[tuple[int, int]]:
    at = np.flatnonzero(filled)
    breaks = np.flatnonzero(np.diff(at) > widest_gap + 1)
    return (
        list(zip(at[np.r_[0, breaks + 1]].tolist(), (at[np.r_[breaks, -1]] + 1).tolist(), strict=True))
        if len(at)
        else []
    )


def _flattened(grey: Image.Image, window: float) -> Image.Image:
    """How much each pixel differs from the usual shade around it, as black on white."""
    samples = [max(round(side * 9 / window), 1) for side in grey.size]
    paper = grey.resize((samples[0], samples[1]), Image.Resampling.NEAREST).filter(ImageFilter.MedianFilter(9))
    difference = np.abs(np.asarray(grey, np.int16) - np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR)))
    marks = difference[difference > FAINTEST_INK]
    darkest = max(float(np.percentile(marks, 90)) if marks.size else 0, 2 * FAINTEST_INK)
    shades = 255 - np.clip((np.arange(256) - 0.1 * darkest) * 255 / (0.9 * darkest), 0, 255)
    return Image.fromarray(shades.astype(np.uint8)[difference])


def _ink(flat: Image.Image) -> Mask:
    return np.asarray(flat.filter(ImageFilter.BoxBlur(0.7))) < 175


def _skew(ink: Mask) -> float:
    """The angle, in degrees, at which the ink falls most sharply into rows."""
    ys, xs = np.nonzero(ink)
    step = len(ys) // 40_000 + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(angle: float) -> float:
        rows = np.bincount(np.rint(ys - xs * np.tan(np.radians(angle)) + ink.shape[1]).astype(int))
        return float((rows**2).sum())

    rough = max(sorted(np.arange(-STEEPEST_SKEW, STEEPEST_SKEW, 0.25).tolist(), key=abs), key=sharpness)
    best: float = max((rough + step / 25 for step in sorted(range(-5, 6), key=abs)), key=sharpness)
    return best if sharpness(best) > 1.02 * sharpness(0) else 0


def _letter_height(ink: Mask) -> int:
    ink = ink & ~_rules(ink.T, max(ink.shape) / 25, 5).T
    strips = np.array_split(ink, 8, axis=1)
    heights = [low - high for strip in strips for high, low in _spans(strip.sum(axis=1) > 2, 1) if low - high > 6]
    return int(np.percentile(heights, 60)) if heights else 0


def _rules(ink: Mask, shortest: float, thickest: float) -> Mask:
    """Long, thin lines along the rows, with the fringe that they have in a scan."""
    long = _in_runs(ink, shortest)
    rules = long & ~_in_runs(long.T, max(thickest, 5)).T
    for _ in range(2):
        rules = rules | np.roll(rules, 1, axis=0) | np.roll(rules, -1, axis=0)
    return rules


def _in_runs(mask: Mask, shortest: float) -> Mask:
    """What lies in a run along a row that is at least this long."""
    padded = np.pad(mask, ((0, 0), (1, 1)))
    flat = padded.ravel()
    edges = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2) + 1
    steps = np.zeros(flat.size, np.int8)
    steps[edges[edges[:, 1] - edges[:, 0] >= shortest]] = 1, -1
    return steps.cumsum(dtype=np.int8).reshape(padded.shape)[:, 1:-1] > 0
