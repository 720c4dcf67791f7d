"""Excel workbooks. A sheet is a table under its name."""

import io
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ...errors import DocumentError
from ..blocks import Block
from ..limits import MAX_CELLS
from ..tables import table_blocks
from .containers import checked_bytes, parsing


def read(path: Path) -> Iterator[Block]:
    data = checked_bytes(path)
    with parsing("an Excel workbook"):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = list(
                    table_blocks(_grid(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)), headed=True)
                )
                yield from [Block(sheet.name, level=1), *rows] if rows else []


def _grid(sheet: CalamineSheet) -> list[list[str]]:
    if sheet.height * sheet.width > MAX_CELLS:
        raise DocumentError(f'sheet "{sheet.name}" is too large: the limit is {MAX_CELLS:,} cells. Split it.')
    grid = [[_shown(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in grid[top : bottom + 1]:
            row[left : right + 1] = grid[top][left : left + 1] * len(row[left : right + 1])
    return grid


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime | time):
        return str(value).removesuffix(":00")
    return str(value)
