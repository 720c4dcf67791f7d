"""Reads scanned pages with OCR."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from PIL.Image import Image

from ....errors import DocumentError
from ... import tesseract
from ...blocks import Unread
from ...limits import MAX_SCANNED_PAGES
from ...ocr import recognize
from .drawing import drawing_of, left_out
from .opening import open_pdf, render_page
from .pages import PageContent, lines_in_reading_order
from .runs import group_by_baseline, runs_of
from .words import Box, PdfWord, rotate_box

DOTS_AN_INCH = 250
LONGEST_SIDE = 4200
PAGES_AT_ONCE = 4


def read_scans(path: Path, pages: list[PageContent]) -> Iterator[Unread]:
    """Add the words found by OCR to the pages, and yield warnings for the pages that could not be read."""
    waiting = [page for page in pages if page.stamp is not None]
    if not waiting:
        return
    hint = tesseract.install_hint()
    causes = [hint] * len(waiting)
    if not hint:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, PAGES_AT_ONCE)) as pool:
            causes = list(pool.map(partial(_read, path), waiting[:MAX_SCANNED_PAGES]))
        too_many = f"Only {MAX_SCANNED_PAGES:,} such pages of a file are read. Split it."
        causes += [too_many] * len(waiting[MAX_SCANNED_PAGES:])
    for cause in filter(None, dict.fromkeys(causes)):
        numbers = [page.number for page, its_cause in zip(waiting, causes, strict=True) if its_cause == cause]
        yield Unread.pictures("page", numbers, cause)


def _read(path: Path, page: PageContent) -> str:
    """Run OCR on one page. Return the cause if it could not be read, or else ""."""
    # Tesseract is slow, so PDFium is free for other threads while it runs.
    with open_pdf(path) as document, closing(document[page.number - 1]) as drawn, left_out(drawing_of(drawn).texts):
        side = min(max(drawn.get_size()) * DOTS_AN_INCH / 72, LONGEST_SIDE)
        picture = render_page(drawn, max(side, LONGEST_SIDE / 2), bare=True)
        box, rotation = drawn.get_bbox(), drawn.get_rotation()
    try:
        return read_picture(picture, box, rotation, page)
    except DocumentError as error:
        return str(error)


def read_picture(picture: Image, box: Box, likely_rotation: int, page: PageContent) -> str:
    """Add the words of a picture that fills the box. Return the cause if much of it could not be read, or else ""."""
    result = recognize(picture, likely_rotation)
    scale = (box[2] - box[0]) / picture.width
    left, _, _, top = rotate_box(box, result.rotation)
    words = []
    for cell in result.cells:
        step, size = (cell.right - cell.left) * scale / len(cell.text), max(round(cell.size * scale, 1), 1)
        for word in re.finditer(r"(\S+) ?", cell.text):
            start, end = (left + cell.left * scale + at * step for at in word.span(1))
            baseline, after_border = top - cell.baseline * scale, cell.after_border and not word.start()
            words.append(
                PdfWord(word[0], start, end, baseline, size, rotation=result.rotation, after_border=after_border)
            )
    # Sort by position, because the order in which OCR found the words is not an order of drawing.
    words = [word for line in group_by_baseline(runs_of(words)) for run in line for word in run.words]
    if words:
        page.lines, page.scanned = lines_in_reading_order(words + (page.stamp or []), page.number), True
    if result.illegible > max(20, result.characters / 10):
        return "Part of the text is too unclear for OCR. Try a sharper scan."
    return "" if words else tesseract.NO_WORDS
