"""The words in a picture of a page, with their places."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from statistics import median

import numpy as np
from PIL import Image, ImageOps

from . import tesseract
from .page_image import Area, Sheet
from .tesseract import Token

LEAST_CONFIDENCE = 55
"""Of a cell, out of 100. Below it are specks, drawings and handwriting."""
LETTER_PIXELS = 36
MARGIN = 12
SAMPLE_PIECES = 6

_HANGUL = re.compile("[가-힣]")
_SPECK = re.compile(r"\W*[A-Za-z]{1,2}\W*")
"""What dirt and the edge of the paper are most often read as."""
_ON_BASELINE = re.compile(r"[\d.:%A-PR-Z]{1,5}")
"""Short text with nothing that reaches below its baseline."""
_KOREAN_WORD = re.compile(r"[가-힣] ?[가-힣]|\d{3}원")


Reader = Callable[[list[Image.Image], bool], list[list[Token]]]
"""Gives the tokens in each picture, and is told whether each holds one line."""


@dataclass(frozen=True)
class Cell:
    """Words with no wide gap between them. Places are in pixels from the top left."""

    text: str
    left: int
    right: int
    baseline: float
    size: float
    confidence: float
    after_rule: bool
    """A table's rule stands just before it."""


@dataclass(frozen=True)
class Reading:
    cells: list[Cell]
    turn: int = 0
    """How far the picture was turned clockwise to be read, in degrees. Places are in the turned picture."""
    doubtful: int = 0
    """How many characters were left out as illegible."""

    @property
    def characters(self) -> int:
        return _length(self.cells)


def recognized(picture: Image.Image, likely_turn: int = 0) -> Reading:
    """A photo with no words gives no cells."""
    turn, sheet, sample = _right_way_up(picture, likely_turn)
    is_english = _legibility(sample) > 0.5 and not any(_HANGUL.search(cell.text) for cell in sample)
    cells = list(_cells(sheet, sheet.pieces, _read_english if is_english else _read_mixed))
    if _legibility(cells) > 0.5:
        sure = [cell for cell in cells if cell.confidence >= (88 if _SPECK.fullmatch(cell.text) else LEAST_CONFIDENCE)]
    else:  # Words on a photo or a drawing, where specks are read with confidence too.
        sure = list(filter(_is_plainly_text, cells))
    if _length(sure) < min(15, _length(cells) / 2):
        return Reading([])
    return Reading(_evened(sure), turn, _length(cells) - _length(sure))


def _right_way_up(picture: Image.Image, likely_turn: int) -> tuple[int, Sheet, list[Cell]]:
    """The turn at which a few of the longest lines read best, the sheet so turned, and what they say."""
    tried = []
    for turn in ((likely_turn + more) % 360 for more in (0, 90, 270, 180)):
        sheet = Sheet(picture.rotate(-turn, expand=True))
        longest = sorted(sheet.pieces, key=lambda area: area[0] - area[2])[:SAMPLE_PIECES]
        tops = [(left, top, right, min(bottom, top + 4 * sheet.letter)) for left, top, right, bottom in longest]
        sample = list(_cells(sheet, tops, lambda crops, is_line: tesseract.read(crops, "kor+eng", is_line)))
        if _legibility(sample) > 0.5:
            return turn, sheet, sample
        tried.append((turn, sheet, sample))
    return max(tried, key=lambda one: _legibility(one[2]) + 0.2 * (one is tried[0]))


def _legibility(cells: list[Cell]) -> float:
    return _length(filter(_is_plainly_text, cells)) / (_length(cells) or 1)


def _length(cells: Iterable[Cell]) -> int:
    return sum(len(cell.text) for cell in cells)


def _is_plainly_text(cell: Cell) -> bool:
    """Specks and letters on their sides can be read with confidence, but seldom as whole words."""
    return cell.confidence >= 75 and bool(re.search(r"[가-힣]{2}|[A-Za-z]{3}[a-z]|[A-Z]{4}|\d[\d,.]{2}", cell.text))


def _cells(sheet: Sheet, pieces: list[Area], read: Reader) -> Iterator[Cell]:
    for is_line in (True, False):
        areas = [area for area in pieces if sheet.is_line(area) == is_line]
        scale = min(LETTER_PIXELS / max(sheet.letter, 1), 3 if is_line else 1.5)
        for area, tokens in zip(areas, read([_cropped(sheet, area, scale) for area in areas], is_line), strict=True):
            for group in [tokens] if is_line else _grouped(tokens):
                if re.search(r"[A-Za-z0-9가-힣]", _text(group)):
                    yield _cell(sheet, area if is_line else _area_of(group, area, scale), group)


def _cropped(sheet: Sheet, area: Area, scale: float) -> Image.Image:
    left, top, right, bottom = area
    width, height = sheet.picture.size
    crop = sheet.picture.crop((max(left - 2, 0), max(top - 2, 0), min(right + 2, width), min(bottom + 2, height)))
    return ImageOps.expand(ImageOps.scale(crop, scale, Image.Resampling.LANCZOS), MARGIN, 255)


def _read_english(crops: list[Image.Image], is_line: bool) -> list[list[Token]]:
    """English alone is quicker. A line that it is unsure of may have Korean in it."""
    read = tesseract.read(crops, "eng", is_line)
    unsure = [at for at, tokens in enumerate(read) if min((token.confidence for token in tokens), default=0) < 70]
    for at, tokens in zip(unsure, tesseract.read([crops[at] for at in unsure], "kor+eng", is_line), strict=True):
        is_better = _confidence(tokens) > _confidence(read[at])
        if is_better and (_KOREAN_WORD.search(_text(tokens)) or _confidence(read[at]) < LEAST_CONFIDENCE):
            read[at] = tokens
    return read


def _read_mixed(crops: list[Image.Image], is_line: bool) -> list[list[Token]]:
    """With both languages Tesseract takes some English words for digits, and some Korean ones for Latin letters."""
    read = tesseract.read(crops, "kor+eng", is_line)

    def again(language: str, numbers: list[int]) -> Iterator[tuple[int, list[Token]]]:
        # An illegible block is a drawing, and slow to read.
        numbers = [at for at in numbers if is_line or _confidence(read[at]) >= LEAST_CONFIDENCE]
        return zip(numbers, tesseract.read([crops[at] for at in numbers], language, is_line), strict=True)

    korean = {at for at, tokens in enumerate(read) if _KOREAN_WORD.search(_text(tokens))}
    for at, tokens in again("eng", [at for at in range(len(read)) if at not in korean]):
        # A lone syllable is a misreading on a page with no Korean word, and a word on any other.
        allowance = (0 if korean else 100) if _HANGUL.search(_text(read[at])) else 15
        if _confidence(tokens) > _confidence(read[at]) - allowance:
            read[at] = tokens
    for at, tokens in again("kor", [at for at, tokens in enumerate(read) if korean and _may_hide_korean(tokens)]):
        read[at] = list(_with_korean(read[at], tokens))
    return read


def _may_hide_korean(tokens: list[Token]) -> bool:
    return min((token.confidence for token in tokens), default=0) < 80 or bool(re.search("[A-Z]{2}", _text(tokens)))


def _with_korean(first: list[Token], second: list[Token]) -> Iterator[Token]:
    """The first reading, but for the parts where the second is surer and has more Hangul."""
    matcher = SequenceMatcher(None, [one.text for one in first], [one.text for one in second], autojunk=False)
    for _, start, end, its_start, its_end in matcher.get_opcodes():
        old, new = first[start:end], second[its_start:its_end]
        has_more = len(_HANGUL.findall(_text(new))) > len(_HANGUL.findall(_text(old)))
        yield from new if has_more and _confidence(new) > _confidence(old) and (old or not first) else old


def _text(tokens: list[Token]) -> str:
    return "".join(" " * token.after_space + token.text for token in tokens)


def _confidence(tokens: list[Token]) -> float:
    return sum(token.confidence * len(token.text) for token in tokens) / (sum(len(token.text) for token in tokens) or 1)


def _grouped(tokens: list[Token]) -> Iterator[list[Token]]:
    for _, line in groupby(tokens, lambda token: token.line):
        first, *rest = line
        height = median(token.area[3] - token.area[1] for token in (first, *rest))
        group = [first]
        for token in rest:
            if token.area[0] - group[-1].area[2] > 1.6 * height:
                yield group
                group = []
            group.append(token)
        yield group


def _area_of(tokens: list[Token], piece: Area, scale: float) -> Area:
    areas = np.maximum((np.array([token.area for token in tokens]) - MARGIN) / scale - 2 + piece[:2] * 2, 0)
    top, bottom = np.median(areas[:, 1]), np.median(areas[:, 3])
    return int(areas[:, 0].min()), int(top), int(areas[:, 2].max()) + 1, int(bottom) + 1


def _cell(sheet: Sheet, area: Area, tokens: list[Token]) -> Cell:
    left, top, right, bottom = area
    text = _text(tokens).strip(" |_")
    if _HANGUL.search(text):  # It fills its square, and reaches below the baseline.
        size = (bottom - top) / 0.92
        return Cell(text, left, right, bottom - 0.09 * size, size, _confidence(tokens), sheet.is_after_rule(area))
    rows = sheet.ink[top:bottom, left:right].sum(axis=1)
    # The ink thins out under the baseline, but also under the bar of a 7 or a T.
    is_measured = rows.size and not _ON_BASELINE.fullmatch(text)
    height = int(np.flatnonzero(rows >= 0.4 * rows.max())[-1]) + 1 if is_measured else bottom - top
    tallest = 0.74 if re.search(r"[A-Z\dbdfhiklt]", text) else 0.52
    return Cell(text, left, right, top + height, height / tallest, _confidence(tokens), sheet.is_after_rule(area))


def _evened(cells: list[Cell]) -> list[Cell]:
    """Sizes measured from ink are rough, and a heading is told by its size."""
    usual = median([cell.size for cell in cells for _ in cell.text] or [0])
    return [replace(cell, size=usual) if 0.87 < cell.size / usual < 1.22 else cell for cell in cells]
