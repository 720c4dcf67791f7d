"""Words with their positions, from a PDF's own text or from OCR."""

import re
from cmath import rect
from collections.abc import Iterable
from dataclasses import dataclass
from math import radians

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points."""
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""Hebrew, Arabic and the scripts like them."""


@dataclass(slots=True)
class PdfWord:
    """Positions are in points, measured along and across the direction of writing. They grow to the right and up."""

    text: str
    """The word, with the space after it if the file has one."""
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    rotation: int = 0
    """The direction of writing, in degrees anticlockwise."""
    after_space: bool = True
    is_form_value: bool = False
    """True if it is the value of a form field."""
    after_border: bool = False
    """True if a table's border is just before it."""


def upright(rotation: float) -> complex:
    """Return the factor that turns a point on the page into a position in text with this rotation."""
    return rect(1, -radians(rotation))


def rotate_box(box: Box, rotation: float) -> Box:
    left, bottom, right, top = box
    return bounds(complex(x, y) * upright(rotation) for x in (left, right) for y in (bottom, top))


def bounds(points: Iterable[complex]) -> Box:
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def contains(box: Box, point: complex) -> bool:
    return box[0] <= point.real <= box[2] and box[1] <= point.imag <= box[3]


def middle(word: PdfWord) -> complex:
    """Return the middle of the word, as a point on the page."""
    return complex((word.left + word.right) / 2, word.baseline + 0.3 * word.size) / upright(word.rotation)


def is_same_size(size: float, other: float) -> bool:
    return abs(size - other) < 0.09 * other
