"""Converts workbooks to sheets."""

import re
from collections.abc import Iterator

from ...documents.spreadsheets import Cell, Worksheet, worksheets
from ...text.language import normalized
from .prices import is_price, unambiguous
from .sheets import Row, Sheet, rows_from

MAX_UNPACKED = 100_000_000


def workbook_sheets(name: str, data: bytes) -> Iterator[Sheet]:
    for source in worksheets(data, MAX_UNPACKED):
        source.spread_merged(across=False)
        title = normalized(source.name).strip()
        place = f'{name}, sheet "{title}"'
        if source.hidden:
            yield Sheet(place, _rows(place, source, hidden_columns=True), title, hidden=True)
            continue
        parts, unsaved = source.hidden_parts(), source.unsaved_warning()
        problems = [f"{place} has {unsaved}"] if unsaved else []
        if parts:
            problems.append(f"{place}: of {parts}, hidden or filtered out, only the allergens count.")
        # Hidden rows stay in, since the rows below may depend on them for a section, a ditto or a header.
        shown = _rows(place, source, hidden_columns=False)
        whole = _rows(place, source, hidden_columns=True) if source.hidden_columns else shown
        yield Sheet(
            place,
            shown,
            title,
            hidden_rows=frozenset(index + 1 for index in source.hidden_rows),
            unhidden=Sheet(place, whole, title, hidden=True) if whole != shown else None,
            problems=tuple(problems),
        )


def _rows(place: str, source: Worksheet, hidden_columns: bool) -> list[Row]:
    spanning = {area.top + 1 for area in source.merged if area.right > area.left}
    cells = source.rows(hidden_rows=True, hidden_columns=hidden_columns)
    rows = rows_from(place, ((index + 1, _texts(row)) for index, row in cells))
    return [row._replace(has_merged_cell=True) if row.number in spanning else row for row in rows]


def _texts(cells: list[Cell]) -> list[str]:
    """Return each cell's text, with struck-out text as `~~text~~`.

    If the whole row is struck out, its price stays plain, so that the row still reads as a dish.
    """
    if any(cell.text for cell in cells):
        return [f"~~{cell.struck}~~" if cell.struck else _text(cell) for cell in cells]
    return [f"~~{text}~~" if text and not is_price(text) else text for text in (cell.struck for cell in cells)]


def _text(cell: Cell) -> str:
    """Return a cell's text. A number keeps its currency and rounding, and gets an unambiguous decimal mark."""
    if cell.number is None:
        return "?" if cell.unsaved else cell.text
    if "%" in cell.text:
        return cell.text
    # A bare 5.6 may be allergens 5 and 6, and rounding it would lose one.
    may_be_a_list = cell.number < 20 and cell.number == round(cell.number, 2)
    for text in (cell.text.replace(",", ""), cell.text.replace(".", "").replace(",", ".")):
        if len(digits := re.findall(r"\d*\.?\d+", text)) != 1 or len(digits[0].partition(".")[2]) > 4:
            continue
        shown, has_unit = float(digits[0]), digits[0] != text
        is_rounded = abs(shown - abs(cell.number)) <= 0.501 * 0.1 ** len(digits[0].partition(".")[2])
        if shown == cell.number or (is_rounded and (has_unit or not may_be_a_list)) or shown == 1000 * cell.number:
            return unambiguous(text)
    return unambiguous(f"{cell.number:.4f}".rstrip("0").rstrip("."))
