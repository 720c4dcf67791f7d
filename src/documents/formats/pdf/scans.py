"""Reading the pages that are pictures."""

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
from ...ocr import recognized
from .drawing import drawing_of, left_out
from .opening import opened, picture_of
from .pages import Page, in_order
from .runs import lines_of, runs_of
from .words import Box, Word, turned

DOTS_AN_INCH = 250
LONGEST_SIDE = 4200
PAGES_AT_ONCE = 4


def read_scans(path: Path, pages: list[Page]) -> Iterator[Unread]:
    """Add the words in their pictures to the pages, and name those that were passed over."""
    waiting = [page for page in pages if page.stamp is not None]
    if not waiting:
        return
    lack = tesseract.install_hint()
    causes = [lack] * len(waiting)
    if not lack:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, PAGES_AT_ONCE)) as pool:
            causes = list(pool.map(partial(_read, path), waiting[:MAX_SCANNED_PAGES]))
        causes += [f"Only {MAX_SCANNED_PAGES:,} such pages of a file are read. Split it."] * (
            len(waiting) - len(causes)
        )
    for cause in filter(None, dict.fromkeys(causes)):
        numbers = [page.number for page, its_cause in zip(waiting, causes, strict=True) if its_cause == cause]
        yield Unread.pictures("page", numbers, cause)


def _read(path: Path, page: Page) -> str:
    """Gives the cause, if nothing could be read."""
    # Tesseract is slow, so PDFium is free for other threads while it runs.
    with opened(path) as document, closing(document[page.number - 1]) as drawn, left_out(drawing_of(drawn).texts):
        side = min(max(drawn.get_size()) * DOTS_AN_INCH / 72, LONGEST_SIDE)
        picture = picture_of(drawn, max(side, LONGEST_SIDE / 2), bare=True)
        box, turn = drawn.get_bbox(), drawn.get_rotation()
    try:
        return read_picture(picture, box, turn, page)
    except DocumentError as error:
        return str(error)


def read_picture(picture: Image, box: Box, likely_turn: int, page: Page) -> str:
    """Add the words of a picture that fills the box. Gives the cause, if much or all of it went unread."""
    reading = recognized(picture, likely_turn)
    scale = (box[2] - box[0]) / picture.width
    left, _, _, top = turned(box, reading.turn)
    words = []
    for cell in reading.cells:
        step, size = (cell.right - cell.left) * scale / len(cell.text), max(round(cell.size * scale, 1), 1)
        for word in re.finditer(r"(\S+) ?", cell.text):
            start, end = (left + cell.left * scale + at * step for at in word.span(1))
            baseline, after_rule = top - cell.baseline * scale, cell.after_rule and not word.start()
            words.append(Word(word[0], start, end, baseline, size, turn=reading.turn, after_rule=after_rule))
    # The order in which pieces were cut out must not pass for an order of drawing.
    words = [word for line in lines_of(runs_of(words)) for run in line for word in run.words]
    if words:
        page.lines, page.scanned = in_order(words + (page.stamp or []), page.number), True
    if reading.doubtful > max(20, reading.characters / 10):
        return "Part of the text is too unclear for OCR. Try a sharper scan."
    return "" if words else tesseract.NO_WORDS
