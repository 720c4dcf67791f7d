"""Rearranges sheets with other layouts so that each row holds one dish."""

import re
from collections.abc import Sequence
from statistics import mean

from .headings import HEADER_SEARCH_ROWS, column_for, is_header
from .phrases import heading_words, mark_kind, spaced
from .prices import is_price
from .sheets import Row

_MAX_CHART_ROWS = 60


def reshaped(rows: list[Row]) -> list[list[Row]]:
    """Return the rows with one dish in each, as one list for each of the tables that stand side by side."""
    if not rows:
        return []
    return _split_side_by_side(_by_day(rows) or _by_allergen(rows) or _transposed(rows) or rows)


def _as_note(row: Row, width: int) -> Row:
    return Row(row.number, (f"※ {' '.join(row.filled)}", *[""] * (width - 1)))


def _by_day(rows: Sequence[Row]) -> list[Row]:
    """Rearrange a canteen's weekly menu, which has a column of dishes for each day."""

    def days_in(row: Row) -> list[int]:
        return [at for at, cell in enumerate(row.cells) if heading_words("days").is_all_of(_without_date(cell))]

    header = next((row for row in rows[:HEADER_SEARCH_ROWS] if len(days_in(row)) > 2), None)
    if header is None or any(column_for(cell).role in ("name", "price") for cell in header.cells):
        return []
    days, meal = days_in(header), ""
    listed = [Row(header.number, ("Category", "Name"))]
    for row in rows:
        if row.number < header.number or (len(row.filled) == 1 and row.cells[0] and 0 not in days):
            listed.append(_as_note(row, 2))
        elif len(days_in(row)) <= 2:
            meal = row.cells[0] if row.cells[0] and 0 not in days else meal
            dishes = (
                line for day in days for line in row.cells[day].splitlines() if _without_date(line) not in ("", "kcal")
            )
            listed += [Row(row.number, (meal, dish)) for dish in dishes]
    return listed


def _without_date(cell: str) -> str:
    if "(" in cell[-4:]:  # The day follows the date: 3/4(월).
        return spaced(cell[cell.rfind("(") :]) or cell
    return re.sub(r"\d+ ?[월일]?", "", spaced(cell)).strip()


def _by_allergen(rows: Sequence[Row]) -> list[Row]:
    """Rearrange a sheet in which each row names an allergen and lists the dishes that contain it."""
    header = next((row for row in rows[:HEADER_SEARCH_ROWS] if len(row.filled) == 2), None)
    if header is None or [column_for(cell).role for cell in header.cells] != ["allergens", "name"]:
        return []
    listed = []
    for row in rows:
        dishes = re.split(r"[,;\n](?![^()]*\)) ?", row.cells[1])
        listed += [Row(row.number, (row.cells[0], dish)) for dish in dishes]
    return listed


def _transposed(rows: Sequence[Row]) -> list[Row]:
    """Transpose a chart that has a row for each allergen and a column for each dish."""
    if len(rows) > _MAX_CHART_ROWS:
        return []
    chart = [row for row in rows if len(row.filled) > 2 or column_for(row.cells[0]).role == "allergen"]
    if len(chart) < 4:
        return []
    down = mean(column_for(row.cells[0]).role == "allergen" for row in chart[1:])
    across = mean([column_for(cell).is_known for cell in chart[0].cells[1:]] or [1])
    marks = sum(bool(mark_kind(cell)) for row in chart[1:] for cell in row.cells[1:])
    if down < 0.7 or across >= 0.5 or marks < 2:
        return []
    header, *dishes = zip(*(row.cells for row in chart), strict=True)
    notes = [_as_note(row, len(chart)) for row in rows if row not in chart]
    return notes + [Row(chart[0].number, cells) for cells in [("Name", *header[1:]), *dishes] if any(cells)]


def _split_side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Split a sheet whose columns repeat, as in "Dish | Price | Dish | Price"."""
    width = len(rows[0].cells)
    header = next((row for row in rows[:HEADER_SEARCH_ROWS] if is_header(row, first=True)), None)
    for span in range(2, min(width // 2, 12) + 1):
        if width % span == 0 and (_headings_repeat(header, span) if header else _contents_repeat(rows, span)):
            blocks = ([Row(row.number, row.cells[at : at + span]) for row in rows] for at in range(0, width, span))
            return [[row for row in block if row.filled] for block in blocks]
    return [rows]


def _headings_repeat(header: Row, span: int) -> bool:
    known = [spaced(cell) if column_for(cell).is_known else "" for cell in header.cells]
    return known[span:] == known[:-span] and any(column_for(cell).role in ("price", "allergens") for cell in known)


def _contents_repeat(rows: Sequence[Row], span: int) -> bool:
    columns = [list(filter(None, cells)) for cells in zip(*(row.cells for row in rows[:100]), strict=True)]
    if span != 2 or not all(columns):
        return False
    priced = [mean(map(is_price, cells)) > 0.7 for cells in columns]
    lengths = [mean(map(len, cells)) for cells in columns]
    distinct = all(len(set(cells)) == len(cells) for cells in columns[::2])
    alike = all(0.6 < left / right < 1.7 for left, right in zip(lengths, lengths[span:], strict=False))
    return distinct and alike and priced == [False, True] * (len(columns) // 2)
