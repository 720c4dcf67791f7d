"""Reads Excel's binary workbooks, from before 2007."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from ...errors import DocumentError
from ..formats.containers import ENCRYPTED
from ..text_styles import TextStyle
from .numbers import NumberFormatter
from .worksheet import Cell, CellRange, Worksheet, text_cell

_SUPERSCRIPT = 1


def read(data: bytes) -> Iterator[Worksheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise DocumentError(ENCRYPTED) from error
        raise
    fonts = [
        TextStyle(bool(font.struck_out), int(font.escapement == _SUPERSCRIPT), font=font.name)
        for font in book.font_list
    ]
    for number in range(book.nsheets):
        yield _worksheet(book.sheet_by_index(number), fonts)
        book.unload_sheet(number)


def _worksheet(source: Any, fonts: list[TextStyle]) -> Worksheet:
    sheet = Worksheet(
        source.name,
        hidden=bool(source.visibility),
        hidden_rows={index for index, row in source.rowinfo_map.items() if row.hidden},
        hidden_columns={index for index, column in source.colinfo_map.items() if column.hidden or not column.width},
        merged=[CellRange(top, left, below - 1, beyond - 1) for top, below, left, beyond in source.merged_cells],
    )
    book = source.book
    spelled = {code.format_key: code.format_str for code in book.format_list}
    numbers = NumberFormatter(sheet, bool(book.datemode))
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value == "":
                continue
            style = book.xf_list[cell.xf_index]
            font = fonts[style.font_index] if style.font_index < len(fonts) else TextStyle()
            number_format = spelled.get(style.format_key, style.format_key)
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and not font.removed:
                numbers.put(row, column, cell.value, number_format)
            elif number_format != ";;;":
                changes = [(at, fonts[index]) for at, index in source.rich_text_runlist_map.get((row, column), [])]
                sheet.put(row, column, _text(cell, [(0, font), *changes]))
    numbers.finish()
    return sheet


def _text(cell: Any, fonts: list[tuple[int, TextStyle]]) -> Cell:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Cell(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    text = str(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
    return text_cell(
        (text[start:end], font) for (start, font), (end, _) in pairwise([*fonts, (len(text), TextStyle())])
    )
