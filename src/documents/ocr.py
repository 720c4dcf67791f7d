"""Recognises the words in a picture of a page, and their positions."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from statistics import median

import numpy as np
from PIL import Image, ImageOps

from . import tesseract
from .page_image import Area, PageImage
from .tesseract import OcrToken

LEAST_CONFIDENCE = 55
"""A cell's confidence is out of 100. Cells below this are dirt, drawings or handwriting."""
LETTER_PIXELS = 36
MARGIN = 12
SAMPLE_PIECES = 6

_HANGUL = re.compile("[가-힣]")
_SPECK = re.compile(r"\W*[A-Za-z]{1,2}\W*")
"""Dirt and the edge of the paper are most often recognised as text like this."""
_ON_BASELINE = re.compile(r"[\d.:%A-PR-Z]{1,5}")
"""Short text with nothing that reaches below its baseline."""
_KOREAN_WORD = re.compile(r"[가-힣] ?[가-힣]|\d{3}원")


Recognizer = Callable[[list[Image.Image], bool], list[list[OcrToken]]]
"""Returns the tokens in each picture. Its second argument says whether each picture is one line."""


@dataclass(frozen=True)
class OcrCell:
    """Words with no wide gap between them. Positions are in pixels from the top left."""

    text: str
    left: int
    right: int
    baseline: float
    size: float
    confidence: float
    after_border: bool
    """True if a table's border is just before it."""


@dataclass(frozen=True)
class OcrResult:
    cells: list[OcrCell]
    rotation: int = 0
    """The clockwise rotation, in degrees, that made the picture upright. Positions are in the rotated picture."""
    illegible: int = 0
    """How many characters were left out as illegible."""

    @property
    def characters(self) -> int:
        return _length(self.cells)


def recognize(picture: Image.Image, likely_rotation: int = 0) -> OcrResult:
    """Run OCR on the picture. A photo with no words gives no cells."""
    rotation, image, sample = _find_rotation(picture, likely_rotation)
    is_english = _legibility(sample) > 0.5 and not any(_HANGUL.search(cell.text) for cell in sample)
    cells = list(_cells(image, image.text_areas, _read_english if is_english else _read_mixed))
    if _legibility(cells) > 0.5:
        sure = [cell for cell in cells if cell.confidence >= (88 if _SPECK.fullmatch(cell.text) else LEAST_CONFIDENCE)]
    else:  # Words on a photo or a drawing, where specks are read with confidence too.
        sure = list(filter(_is_clearly_text, cells))
    if _length(sure) < min(15, _length(cells) / 2):
        return OcrResult([])
    return OcrResult(_even_out_sizes(sure), rotation, _length(cells) - _length(sure))


def _find_rotation(picture: Image.Image, likely_rotation: int) -> tuple[int, PageImage, list[OcrCell]]:
    """Return the rotation at which the longest lines are most legible, the rotated image, and those lines."""
    tried = []
    for rotation in ((likely_rotation + more) % 360 for more in (0, 90, 270, 180)):
        image = PageImage(picture.rotate(-rotation, expand=True))
        longest = sorted(image.text_areas, key=lambda area: area[0] - area[2])[:SAMPLE_PIECES]
        tops = [(left, top, right, min(bottom, top + 4 * image.letter_height)) for left, top, right, bottom in longest]
        sample = list(_cells(image, tops, lambda crops, is_line: tesseract.read(crops, "kor+eng", is_line)))
        if _legibility(sample) > 0.5:
            return rotation, image, sample
        tried.append((rotation, image, sample))
    return max(tried, key=lambda one: _legibility(one[2]) + 0.2 * (one is tried[0]))


def _legibility(cells: list[OcrCell]) -> float:
    return _length(filter(_is_clearly_text, cells)) / (_length(cells) or 1)


def _length(cells: Iterable[OcrCell]) -> int:
    return sum(len(cell.text) for cell in cells)


def _is_clearly_text(cell: OcrCell) -> bool:
    """Dirt and sideways letters can get a high confidence, but they seldom form whole words."""
    return cell.confidence >= 75 and bool(re.search(r"[가-힣]{2}|[A-Za-z]{3}[a-z]|[A-Z]{4}|\d[\d,.]{2}", cell.text))


def _cells(image: PageImage, text_areas: list[Area], read: Recognizer) -> Iterator[OcrCell]:
    for is_line in (True, False):
        areas = [area for area in text_areas if image.is_line(area) == is_line]
        scale = min(LETTER_PIXELS / max(image.letter_height, 1), 3 if is_line else 1.5)
        for area, tokens in zip(areas, read([_cropped(image, area, scale) for area in areas], is_line), strict=True):
            for group in [tokens] if is_line else _grouped(tokens):
                if re.search(r"[A-Za-z0-9가-힣]", _text(group)):
                    yield _cell(image, area if is_line else _area_of(group, area, scale), group)


def _cropped(image: PageImage, area: Area, scale: float) -> Image.Image:
    left, top, right, bottom = area
    width, height = image.picture.size
    crop = image.picture.crop((max(left - 2, 0), max(top - 2, 0), min(right + 2, width), min(bottom + 2, height)))
    return ImageOps.expand(ImageOps.scale(crop, scale, Image.Resampling.LANCZOS), MARGIN, 255)


def _read_english(crops: list[Image.Image], is_line: bool) -> list[list[OcrToken]]:
    """Use English alone, which is quicker. Try a line again with Korean if its confidence is low."""
    read = tesseract.read(crops, "eng", is_line)
    unsure = [at for at, tokens in enumerate(read) if min((token.confidence for token in tokens), default=0) < 70]
    for at, tokens in zip(unsure, tesseract.read([crops[at] for at in unsure], "kor+eng", is_line), strict=True):
        is_better = _confidence(tokens) > _confidence(read[at])
        if is_better and (_KOREAN_WORD.search(_text(tokens)) or _confidence(read[at]) < LEAST_CONFIDENCE):
            read[at] = tokens
    return read


def _read_mixed(crops: list[Image.Image], is_line: bool) -> list[list[OcrToken]]:
    """Use both languages, then retry with each alone. With both, Tesseract gets some words of each wrong."""
    read = tesseract.read(crops, "kor+eng", is_line)

    def again(language: str, numbers: list[int]) -> Iterator[tuple[int, list[OcrToken]]]:
        # An illegible block is a drawing, and slow to read.
        numbers = [at for at in numbers if is_line or _confidence(read[at]) >= LEAST_CONFIDENCE]
        return zip(numbers, tesseract.read([crops[at] for at in numbers], language, is_line), strict=True)

    korean = {at for at, tokens in enumerate(read) if _KOREAN_WORD.search(_text(tokens))}
    for at, tokens in again("eng", [at for at in range(len(read)) if at not in korean]):
        allowance = 15
        if _HANGUL.search(_text(read[at])):
            # A lone syllable is a misreading on a page with no Korean word, and a word on any other.
            allowance = 0 if korean else 100
        if _confidence(tokens) > _confidence(read[at]) - allowance:
            read[at] = tokens
    for at, tokens in again("kor", [at for at, tokens in enumerate(read) if korean and _may_hide_korean(tokens)]):
        read[at] = list(_with_korean(read[at], tokens))
    return read


def _may_hide_korean(tokens: list[OcrToken]) -> bool:
    return min((token.confidence for token in tokens), default=0) < 80 or bool(re.search("[A-Z]{2}", _text(tokens)))


def _with_korean(first: list[OcrToken], second: list[OcrToken]) -> Iterator[OcrToken]:
    """Keep the first result, except where the second has more confidence and more Hangul."""
    matcher = SequenceMatcher(None, [one.text for one in first], [one.text for one in second], autojunk=False)
    for _, start, end, its_start, its_end in matcher.get_opcodes():
        old, new = first[start:end], second[its_start:its_end]
        has_more = len(_HANGUL.findall(_text(new))) > len(_HANGUL.findall(_text(old)))
        yield from new if has_more and _confidence(new) > _confidence(old) and (old or not first) else old


def _text(tokens: list[OcrToken]) -> str:
    return "".join(f" {token.text}" if token.after_space else token.text for token in tokens)


def _confidence(tokens: list[OcrToken]) -> float:
    return sum(token.confidence * len(token.text) for token in tokens) / (sum(len(token.text) for token in tokens) or 1)


def _grouped(tokens: list[OcrToken]) -> Iterator[list[OcrToken]]:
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


def _area_of(tokens: list[OcrToken], piece: Area, scale: float) -> Area:
    """Return where the tokens are on the page, by undoing what `_cropped` did to this piece of it."""
    x, y = piece[:2]
    areas = np.maximum((np.array([token.area for token in tokens]) - MARGIN) / scale - 2 + (x, y, x, y), 0)
    top, bottom = np.median(areas[:, 1]), np.median(areas[:, 3])
    return int(areas[:, 0].min()), int(top), int(areas[:, 2].max()) + 1, int(bottom) + 1


def _cell(image: PageImage, area: Area, tokens: list[OcrToken]) -> OcrCell:
    left, top, right, bottom = area
    text = _text(tokens).strip(" |_")
    if _HANGUL.search(text):  # A Hangul syllable fills its square, and reaches below the baseline.
        size = (bottom - top) / 0.92
        return OcrCell(text, left, right, bottom - 0.09 * size, size, _confidence(tokens), image.is_after_border(area))
    rows = image.ink[top:bottom, left:right].sum(axis=1)
    # The ink thins out under the baseline, but also under the bar of a 7 or a T.
    is_measured = rows.size and not _ON_BASELINE.fullmatch(text)
    height = int(np.flatnonzero(rows >= 0.4 * rows.max())[-1]) + 1 if is_measured else bottom - top
    tallest = 0.74 if re.search(r"[A-Z\dbdfhiklt]", text) else 0.52
    return OcrCell(text, left, right, top + height, height / tallest, _confidence(tokens), image.is_after_border(area))


def _even_out_sizes(cells: list[OcrCell]) -> list[OcrCell]:
    """Round sizes to the usual one. Measured sizes are rough, and a larger size would make a heading."""
    usual = median([cell.size for cell in cells for _ in cell.text] or [0])
    return [replace(cell, size=usual) if 0.87 < cell.size / usual < 1.22 else cell for cell in cells]
