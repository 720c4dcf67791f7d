"""A PDF's lines of text with their geometry, from PDFium."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

import pypdfium2
from pypdfium2 import raw

from ...errors import DocumentError
from ...language import normalized
from ..limits import MAX_PAGES

_ONE_THREAD = threading.Lock()  # PDFium is not thread-safe.
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LEADER_DOTS = re.compile(r"(?:[.·…‥․] ?){5,}")


@dataclass(frozen=True)
class Line:
    """Places are in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    size: float


@dataclass(frozen=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    scanned: bool


def read_pages(path: Path) -> list[Page]:
    with _ONE_THREAD, path.open("rb") as file:
        try:
            with closing(pypdfium2.PdfDocument(file)) as document:
                if len(document) > MAX_PAGES:
                    raise DocumentError(f"it has {len(document):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
                return [_page(document, index) for index in range(len(document))]
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise DocumentError("it is encrypted. Save a copy with no password.") from error
            raise DocumentError("it is corrupt, or not a PDF. Save or download it again.") from error


def _page(document: pypdfium2.PdfDocument, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text:
        lines = list(_lines(text))
        scanned = sum(len(line.text) for line in lines) < 50 and _mostly_image(page)
        return Page(index + 1, page.get_height(), lines, scanned)


def _mostly_image(page: pypdfium2.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 3)


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[Line]:
    characters = "".join(chr(raw.FPDFText_GetUnicode(page, index)) for index in range(page.count_chars()))
    for found in _LINE.finditer(characters):
        first, last = found.start(), found.end() - 1
        text = found[0] + " " * (characters[last + 1 : last + 2] == " ")
        if _is_symbol(page, first):
            text = "•" + text[1:]
        sampled = [i for i in range(first, last + 1, max((last - first) // 6, 1)) if not characters[i].isspace()]
        left, bottom, _, _ = page.get_charbox(first, loose=True)
        right = page.get_charbox(last, loose=True)[2]
        size = median_low(_size(page, index) for index in sampled)
        yield Line(normalized(_LEADER_DOTS.sub(" … ", text)), left, right, bottom, size)


def _size(page: pypdfium2.PdfTextPage, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, index, matrix)
    return float(round(raw.FPDFText_GetFontSize(page, index) * abs(complex(matrix.c, matrix.d)), 1))


def _is_symbol(page: pypdfium2.PdfTextPage, index: int) -> bool:
    """Bullets set in a picture font come out as ordinary letters."""
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return b"dings" in name.value.lower() or 0xF000 <= raw.FPDFText_GetUnicode(page, index) <= 0xF0FF
