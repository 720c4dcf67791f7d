"""Formats numbers as their cells show them: 0.075 with `0.0%` is 7.5%. Dates are always written as 2027-01-31.

anydoc understands format codes, but only when it reads a file. So we give it a small workbook of the numbers.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import anydoc

from .worksheet import Cell, Worksheet

_BATCH = 100_000
_NAMESPACES = (
    'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)
_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="s" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="s.xml"/>'
    "</Relationships>"
)
# Built-in formats that depend on the country, which anydoc leaves alone, and the nearest ones that don't.
_LOCAL = {5: 37, 6: 37, 7: 39, 8: 39, 41: 37, 42: 37, 43: 39, 44: 39}
_LOCAL |= dict.fromkeys([*range(27, 37), *range(50, 59)], 14) | {32: 20, 33: 21}
_FIRST_CUSTOM = 164
_DATE_OR_TIME = re.compile(r"(\d{4}-\d\d-\d\d)|(?:\d{4}-\d\d-\d\d )?-?\d+:\d\d:\d\d")

Format = int | str
"""The number of a built-in format, or a format code. 0 is General."""


class _Number(NamedTuple):
    value: float
    format: Format


@dataclass
class NumberFormatter:
    """Collects a sheet's numbers, to format them all at once."""

    sheet: Worksheet
    from_1904: bool
    _waiting: list[tuple[int, int, _Number]] = field(default_factory=list)

    def put(self, row: int, column: int, value: float, number_format: Format) -> None:
        if not number_format:
            self.sheet.put(row, column, Cell(f"{value:.15g}", value))
            return
        self._waiting.append((row, column, _Number(value, number_format)))
        if len(self._waiting) == _BATCH:
            self.finish()

    def finish(self) -> None:
        numbers = list({number for _, _, number in self._waiting})
        cells = dict(zip(numbers, self._formatted(numbers), strict=True)) if numbers else {}
        for row, column, number in self._waiting:
            self.sheet.put(row, column, cells[number])
        self._waiting.clear()

    def _formatted(self, numbers: list[_Number]) -> Iterator[Cell]:
        [block] = anydoc.to_document(_workbook(numbers, self.from_1904), "xlsx").blocks
        for number, (_, slot, _) in zip(numbers, block.table.grid if block.table else [], strict=True):
            paragraphs = slot.cell.blocks if slot.cell else []
            text = "".join(part.text or "" for paragraph in paragraphs for part in paragraph.content or []).strip()
            if moment := _DATE_OR_TIME.fullmatch(text):
                yield Cell(moment[1] or text.removesuffix(":00"))
            else:
                yield Cell(text, number.value)


def _workbook(numbers: list[_Number], from_1904: bool) -> bytes:
    styles = {number_format: at for at, number_format in enumerate({number.format for number in numbers})}
    ids = {each: _LOCAL.get(each, each) if isinstance(each, int) else _FIRST_CUSTOM + at for each, at in styles.items()}
    codes = "".join(f'<numFmt numFmtId="{ids[f]}" formatCode={quoteattr(f)}/>' for f in ids if isinstance(f, str))
    uses = "".join(f'<xf numFmtId="{number}"/>' for number in ids.values())
    # The cells on either side keep the place of a number that its format hides.
    row = '<row><c><v>0</v></c><c s="{}"><v>{!r}</v></c><c><v>0</v></c></row>'
    rows = "".join(row.format(styles[number.format] + 1, number.value) for number in numbers)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/_rels/workbook.xml.rels", _RELATIONSHIPS)
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook {_NAMESPACES}><workbookPr date1904="{from_1904:d}"/>'
            '<sheets><sheet name="s" r:id="s"/></sheets></workbook>',
        )
        archive.writestr(
            "xl/styles.xml",
            f"<styleSheet {_NAMESPACES}><numFmts>{codes}</numFmts><cellXfs><xf/>{uses}</cellXfs></styleSheet>",
        )
        archive.writestr("xl/s.xml", f"<worksheet {_NAMESPACES}><sheetData>{rows}</sheetData></worksheet>")
    return file.getvalue()
