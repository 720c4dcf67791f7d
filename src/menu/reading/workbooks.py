"""Excel and OpenDocument workbooks to sheets."""

import io
import re

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...archives import check_archive, check_span
from ...errors import MenuError
from ...language import normalized
from .sheets import MAX_CELLS, Sheet, rows_from

MAX_UNPACKED = 100_000_000
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_SPAN = 10 * MAX_CELLS


def workbook_sheets(name: str, data: bytes) -> list[Sheet]:
    try:
        check_archive(data, MAX_UNPACKED)
        check_span(data, _MAX_SPAN)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = []
            span = 0
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    grid = _opened(book, about.name)
                    if (span := span + grid.height * grid.width) > _MAX_SPAN:
                        raise ValueError(f"its sheets together are past the limit of {_MAX_SPAN:,} cells")
                    title = normalized(about.name).strip()
                    place = f'{name}, sheet "{title}"'
                    rows = rows_from(place, enumerate(_cells(grid), (grid.start or (0, 0))[0] + 1))
                    spanning = {first + 1 for (first, left), (_, right) in _merged(grid) if right > left}
                    rows = [row._replace(spans=True) if row.number in spanning else row for row in rows]
                    sheets.append(Sheet(place, rows, title, hidden=about.visible != SheetVisibleEnum.Visible))
            return sheets
    except PasswordError:
        raise MenuError(f"{name} is locked with a password. Save a copy without one.") from None
    except (CalamineError, ValueError) as error:
        raise MenuError(f"{name} can't be opened as a workbook: {error}.") from None


def _opened(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged(grid: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return grid.merged_cell_ranges
    except CalamineError:
        return []


def _cells(grid: CalamineSheet) -> list[list[str]]:
    cells = [[_text(value) for value in row] for row in grid.to_python(preserve_errors=True)]
    top, left = grid.start or (0, 0)
    # A cell merged down several rows speaks for each of them.
    for (first, column), (last, _) in _merged(grid):
        if 0 <= first - top < len(cells) and 0 <= column - left < grid.width:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return cells


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        # A fourth decimal keeps the number 1.125 from being read as 1,125.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.4f}".rstrip("0").rstrip("."))
    return str(value)
