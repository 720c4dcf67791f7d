"""Gets the words of a page's own text from PDFium."""

import ctypes
import re
from cmath import phase
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import degrees

from pypdfium2 import raw

from ...text_styles import decode_symbol_font
from .drawing import Handle, address
from .words import RIGHT_TO_LEFT, PdfWord, upright

_LINE_END_HYPHEN = "\x02"  # PDFium's code for one; its text functions give U+FFFE.
# A row of underscores is a blank to write on, and no part of its label.
_WORD = re.compile(r"(_{3,}|(?:(?!___)[^\s\x02])+\x02?|\x02)[^\S\r\n]*")
_PICTURE = re.compile("[\uf000-\uf0ff]")
_WINDOWS_CODES = {ord(bytes([code]).decode("cp1252", "replace")): code for code in range(0x80, 0xA0)}
_FONT_FAMILY = re.compile(r"(?:[A-Z]{6}\+)?([^,-]*)")


@dataclass(slots=True)
class DrawnWord:
    """A word, or as much of it as one text object draws."""

    word: PdfWord
    start: int
    end: int
    """`start` and `end` are its range in the page's characters, without the space after it."""
    handle: Handle


@dataclass(frozen=True)
class _FontStyle:
    font: str
    bold: bool
    size: float
    rotation: int
    upright: complex


class PageText:
    def __init__(self, page: Handle) -> None:
        self._page = page
        codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
        self._characters = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self._styles: dict[int, _FontStyle] = {}
        self._uprights: dict[int, complex] = {}
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def words(self) -> Iterator[DrawnWord]:
        """Yield the words in the order of drawing."""
        for found in _WORD.finditer(self._characters):
            start, end = found.span(1)
            if end - start > 1 and self._owner(start) != self._owner(end - 1):
                for _, indices in groupby(range(start, end), self._owner):
                    first, *rest = indices
                    after = first + len(rest) + 1
                    yield self._drawn_word(first, after, found.end() if after == end else after)
            else:
                yield self._drawn_word(start, end, found.end())

    def letters(self, whole: DrawnWord) -> list[DrawnWord]:
        spaced = whole.word.text.endswith(" ")
        return [
            self._drawn_word(at, at + 1, at + 1 + (spaced and at + 1 == whole.end))
            for at in range(whole.start, whole.end)
        ]

    def _owner(self, index: int) -> int:
        return address(raw.FPDFText_GetTextObject(self._page, index))

    def _drawn_word(self, start: int, end: int, with_space: int) -> DrawnWord:
        handle = raw.FPDFText_GetTextObject(self._page, start)
        key = address(handle)
        style = self._styles.get(key) or self._styles.setdefault(key, self._style(start))
        raw.FPDFText_GetCharOrigin(self._page, start, self._x, self._y)
        origin = complex(self._x.value, self._y.value) * style.upright
        left, right = origin.real, max(self._edges(end - 1, style.upright))
        if RIGHT_TO_LEFT.search(self._characters, start, end):
            left, *_, right = sorted(edge for at in range(start, end) for edge in self._edges(at, style.upright))
        text = self._characters[start:with_space].replace(_LINE_END_HYPHEN, "-")
        text = _decode_symbols(text, style.font, self._characters[end : end + 1])
        after_space = self._characters[start - 1].isspace() or not start
        word = PdfWord(text, left, right, origin.imag, style.size, style.bold, style.rotation, after_space)
        return DrawnWord(word, start, end, handle)

    def _edges(self, index: int, rotation: complex) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        return (complex(box.left, box.top) * rotation).real, (complex(box.right, box.bottom) * rotation).real

    def _style(self, index: int) -> _FontStyle:
        matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        raw.FPDFText_GetFontInfo(self._page, index, name, len(name), None)
        font = name.value.decode("latin-1")
        size = round(abs(raw.FPDFText_GetFontSize(self._page, index) * complex(matrix.c, matrix.d)), 1) or 1
        # The lines of a skewed scan each have their own angle, and must be measured along one.
        angle = degrees(phase(complex(matrix.a, matrix.b)))
        rotation = round(angle / 15) * 15 % 360
        family = _FONT_FAMILY.findall(font)[0]
        return _FontStyle(
            family, "bold" in font.lower(), size, rotation, self._uprights.setdefault(rotation, upright(angle))
        )


def _decode_symbols(text: str, font: str, following: str) -> str:
    """Decode symbol fonts. PDFium decodes some of them, and gives the raw codes of others."""
    if font == "OpenSymbol" and _PICTURE.fullmatch(text.strip()):  # LibreOffice's replacement for both fonts.
        font = "Wingdings" if text >= "\uf0fb" else "Symbol" if following.isalnum() else font
    if "dings" in font.lower():
        text = text.translate(_WINDOWS_CODES)
    shown = decode_symbol_font(text, font)
    if shown != text and font.lower().startswith("symbol"):  # Its µ, × and ÷ are not codes.
        shown = "".join(old if "\xa0" <= old <= "\xff" else new for old, new in zip(text, shown, strict=True))
    return shown if shown.isascii() else _PICTURE.sub("•", shown)
