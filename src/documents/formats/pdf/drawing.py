"""Collects a page's lines, shapes and pictures, and the text that may be hidden."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from .words import Box, area, bounds

THICKEST_LINE = 3.5
MOST_SEGMENTS = 400
"""A path with more is a drawing, and not a few straight lines."""
MOST_COVERS = 100
"""Only this many of the last shapes and pictures are checked for whether they cover text."""
DEEPEST_FORM = 16

Handle = Any
Colour = tuple[int, ...]


@dataclass(slots=True)
class Stroke:
    """A straight line."""

    start: complex
    end: complex
    thickness: float = 0
    colour: Colour = (0, 0, 0)
    handle: Handle = None
    """The path that draws it, unless an annotation does."""


@dataclass
class Drawing:
    texts: list[Handle] = field(default_factory=list)
    maybe_hidden: list[Handle] = field(default_factory=list)
    """Text that is white, in a layer, or under something. Only drawing the page shows whether it can be seen."""
    pictures: list[Box] = field(default_factory=list)
    backdrops: list[Handle] = field(default_factory=list)
    """The pictures that fill much of the page."""
    strokes: list[Stroke] = field(default_factory=list)
    outline_segments: int = 0
    """The number of segments in filled shapes that are complex enough to be letters."""


def drawing_of(page: pypdfium2.PdfPage) -> Drawing:
    drawing, covers = Drawing(), list[Box]()
    count, (width, height) = raw.FPDFPage_CountObjects(page), page.get_size()
    objects = _objects([raw.FPDFPage_GetObject(page.raw, index) for index in range(count)], PdfMatrix(), False, 0)
    for handle, kind, matrix, in_layer in reversed(list(objects)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(handle)
            if in_layer or min(colour_of(handle)) > 235 or (covers and _is_under(_box(handle, matrix), covers)):
                drawing.maybe_hidden.append(handle)
            continue
        box = _box(handle, matrix)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(box)
            if area(box) > width * height / 4:
                drawing.backdrops.append(handle)
        is_solid = kind == raw.FPDF_PAGEOBJ_IMAGE or _add_path(handle, matrix, box, drawing)
        if is_solid and len(covers) < MOST_COVERS:
            covers.append(box)
    return drawing


def colour_of(handle: Handle, outline: bool = False) -> Colour:
    """Return the colour of the object's fill or outline, as it would look on white."""
    *colour, alpha = _paint(handle, outline)
    return tuple(255 - (255 - part) * alpha // 255 for part in colour)


def is_transparent(handle: Handle) -> bool:
    return not _paint(handle, False)[-1]


def _paint(handle: Handle, outline: bool) -> list[int]:
    parts = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    (raw.FPDFPageObj_GetStrokeColor if outline else raw.FPDFPageObj_GetFillColor)(handle, *parts)
    return [part.value for part in parts]


def address(handle: Handle) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


@contextmanager
def left_out(handles: list[Handle]) -> Iterator[None]:
    """Until the block ends, the page is drawn without these objects."""
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)


def _objects(
    handles: list[Handle], matrix: PdfMatrix, in_layer: bool, depth: int
) -> Iterator[tuple[Handle, int, PdfMatrix, bool]]:
    """Yield each object, its kind, the matrix that maps its bounds to the page, and whether it is in a layer."""
    for handle in handles:
        kind, layered = raw.FPDFPageObj_GetType(handle), in_layer or _is_in_layer(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            inner = [raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle))]
            yield from _objects(inner, _matrix(handle).multiply(matrix), layered, depth + 1)
        elif kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH):
            yield handle, kind, matrix, layered


def _is_in_layer(handle: Handle) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, index), name, ctypes.sizeof(name), length)
        if name[:] == [*b"OC\0"]:
            return True
    return False


def _matrix(handle: Handle) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)


def _box(handle: Handle, matrix: PdfMatrix) -> Box:
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    box: Box = matrix.on_rect(left.value, bottom.value, right.value, top.value)
    return box


def _is_under(box: Box, covers: list[Box]) -> bool:
    left, right, height = box[0], box[2], (box[1] + box[3]) / 2
    return any(cover[1] < height < cover[3] and cover[0] < right and left < cover[2] for cover in covers)


def _add_path(handle: Handle, matrix: PdfMatrix, box: Box, drawing: Drawing) -> bool:
    """Add the path's straight, solid lines to the drawing. Return whether it is a filled shape."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    segments = raw.FPDFPath_CountSegments(handle)
    if filled.value and segments > 10:
        drawing.outline_segments += segments
    if segments <= MOST_SEGMENTS and not (stroked.value and raw.FPDFPageObj_GetDashCount(handle) > 0):
        matrix, pen = _matrix(handle).multiply(matrix), ctypes.c_float()
        if stroked.value:
            raw.FPDFPageObj_GetStrokeWidth(handle, pen)
        width = pen.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        colour = colour_of(handle, outline=bool(stroked.value))
        for points in _straight_parts(handle, matrix, segments):
            left, bottom, right, top = bar = bounds(points)
            if len(points) == 2:
                drawing.strokes.append(Stroke(points[0], points[1], width, colour, handle))
            elif (thickness := min(right - left, top - bottom)) <= THICKEST_LINE and len(points) <= 5:
                ends = max(midlines(bar), key=lambda ends: abs(ends[0] - ends[1]))
                drawing.strokes.append(Stroke(*ends, thickness + width, colour, handle))
    return bool(filled.value) and segments <= 10 and min(box[2] - box[0], box[3] - box[1]) > THICKEST_LINE


def midlines(box: Box) -> list[tuple[complex, complex]]:
    left, bottom, right, top = box
    x, y = (left + right) / 2, (bottom + top) / 2
    return [(complex(left, y), complex(right, y)), (complex(x, bottom), complex(x, top))]


def _straight_parts(handle: Handle, matrix: PdfMatrix, segments: int) -> list[list[complex]]:
    """Return the corners of each part of a path, or an empty list if it has a curve."""
    parts: list[list[complex]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(segments):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        parts[-1].append(complex(*matrix.on_point(x.value, y.value)))
    return parts
