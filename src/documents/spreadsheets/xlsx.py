"""Reads Excel's XML workbooks.

Calamine gives no formats, fonts or hidden rows, and openpyxl refuses some files that other programs wrote.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from ..formats.package import Package, attribute, is_on, local_name
from ..text_styles import PLAIN, TextStyle, join_surrogates
from .numbers import Format, NumberFormatter
from .worksheet import LAST_COLUMN, Cell, CellRange, Worksheet, text_cell

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# In a printed header: a section, a font, a size, a colour, or a field such as the page number.
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|\d+|K.{6}|[A-Z])')

Runs = tuple[tuple[str, TextStyle | None], ...]
"""Pieces of text, each with its style, or `None` if it has the cell's style."""


class _CellStyle(NamedTuple):
    format: Format = 0
    text: TextStyle = PLAIN


def read(package: Package) -> Iterator[Worksheet]:
    reader = _XlsxReader(package)
    for about in reader.root.iterfind("sheets/sheet"):
        sheet = Worksheet(about.get("name", ""), hidden=about.get("state", "visible") != "visible")
        if key := about.get("r:id"):  # A sheet of macros has none.
            reader.fill(sheet, package.linked(reader.name, key))
            yield sheet


class _XlsxReader:
    def __init__(self, package: Package) -> None:
        self._package, self.name = package, package.linked("", "officeDocument") or "xl/workbook.xml"
        self.root = package.part(self.name)
        if self.root.tag != "workbook":
            raise ValueError("not a workbook")
        self._styles = list(_styles(package.linked_part(self.name, "styles")))
        strings = package.linked(self.name, "sharedStrings") or "xl/sharedstrings.xml"
        self._strings = list(map(_runs, self._elements(strings, "si"))) if strings.lower() in package.names else []
        self._from_1904 = is_on(attribute(self.root, "workbookPr", "date1904"))
        # A program that can't calculate saves 0 for every formula, and asks Excel to work them out.
        self._unsaved = ("", "0") if is_on(attribute(self.root, "calcPr", "fullCalcOnLoad")) else ("",)
        self._text_cell = cache(lambda runs, font: text_cell((text, own or font) for text, own in runs))

    def fill(self, sheet: Worksheet, part: str) -> None:
        numbers, row = NumberFormatter(sheet, self._from_1904), -1
        for element in self._elements(part, "row", "col", "mergeCell", "oddHeader", "oddFooter"):
            name = local_name(element)
            is_hidden = is_on(element.get("hidden")) or float(element.get("ht", element.get("width")) or 1) == 0
            if name == "row":
                row = int(element.get("r", row + 2)) - 1
                if is_hidden:
                    sheet.hidden_rows.add(row)
                self._read_row(element, row, numbers)
            elif name == "col" and is_hidden:
                first, last = int(element.get("min", 1)), min(int(element.get("max", 1)), LAST_COLUMN)
                sheet.hidden_columns.update(range(max(first - 1, 0), last))
            elif name == "mergeCell":
                corners = element.get("ref", "A1").split(":")
                sheet.merged.append(CellRange(*_place(corners[0]), *_place(corners[-1])))
            elif name != "col":
                sections = (text for text in re.split("&[LCR]", element.text or "") if "&P" not in text)
                sheet.captions += (
                    _HEADER_CODE.sub("", text.replace("&&", "\0")).replace("\0", "&") for text in sections
                )
        numbers.finish()
        sheet.drawing = self._package.linked(part, "drawing")

    def _read_row(self, element: Element, row: int, numbers: NumberFormatter) -> None:
        column = -1
        for cell in element:
            column = _column(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
            if not len(cell):
                continue
            parts = {local_name(part): part for part in cell}
            kind, value = cell.get("t", "n"), (parts["v"].text or "").strip() if "v" in parts else ""
            number = int(cell.get("s") or 0)
            style = self._styles[number] if number < len(self._styles) else _CellStyle()
            if "f" in parts and value in self._unsaved and not (kind == "str" and "v" in parts):
                numbers.sheet.put(row, column, Cell(unsaved=True))
            elif kind == "n" and value and not (style.text.removed or style.text.height):
                numbers.put(row, column, float(value), style.format)
            elif style.format != ";;;":
                runs = _runs(parts["is"]) if "is" in parts else self._runs_of(kind, value)
                numbers.sheet.put(row, column, self._text_cell(runs, style.text))

    def _runs_of(self, kind: str, value: str) -> Runs:
        if value and kind == "s":
            return self._strings[int(value)]
        return ((str(value in ("1", "true")) if value and kind == "b" else _unescaped(value), None),)

    def _elements(self, part: str, *names: str) -> Iterator[Element]:
        """Stream the elements, so that a large sheet is never in memory as XML."""
        with self._package.open(part) as file:
            for _, element in iterparse(file):
                if local_name(element) in names:
                    yield element
                    element.clear()


def _styles(root: Element) -> Iterator[_CellStyle]:
    codes = {int(code.get("numFmtId", 0)): code.get("formatCode", "") for code in root.iterfind("numFmts/numFmt")}
    fonts = dict(enumerate(map(_font, _listed(root, "fonts", "font"))))
    for style in _listed(root, "cellXfs", "xf"):
        number = int(style.get("numFmtId") or 0)
        yield _CellStyle(codes.get(number, number), fonts.get(int(style.get("fontId") or 0), TextStyle()))


def _listed(root: Element, group: str, name: str) -> Iterator[Element]:
    """Yield the items of a group. Hancom's spreadsheet program wraps each item in extra elements."""
    for item in root.iterfind(f"{group}/*"):
        yield next(item.iterfind(f".//{name}"), item)


def _font(element: Element) -> TextStyle:
    settings = {local_name(part): part.get("val", "true") for part in element}
    return TextStyle(
        font=settings.get("name") or settings.get("rFont", ""),
        removed=settings.get("strike") in ("1", "true"),
        height=int(settings.get("vertAlign") == "superscript"),
    )


def _runs(string: Element) -> Runs:
    runs: list[tuple[str, TextStyle | None]] = []
    for part in string:
        if local_name(part) == "t":
            runs.append((_unescaped(part.text or ""), None))
        elif local_name(part) == "r":
            font = part.find("{*}rPr")
            runs.append((_unescaped(part.findtext("{*}t", "")), None if font is None else _font(font)))
    return tuple(runs)


def _unescaped(text: str) -> str:
    units = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    return text if units == text else join_surrogates(units)


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :] or 1) - 1, _column(letters)


@cache
def _column(letters: str) -> int:
    name = letters.strip("$").upper()[:3]
    return sum((ord(letter) - 64) * int(26**power) for power, letter in enumerate(reversed(name))) - 1
