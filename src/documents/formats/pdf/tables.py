"""Finds tables: a line of short cells, with more cells lined up under them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ...blocks import Block
from ...sentences import CELL_SEPARATOR
from ...tables import table_blocks
from ...wrapping import LineJoiner
from .lines import LEADER_DOTS, LineCell, PdfLine
from .words import is_same_size

LONGEST_HEADER_CELL = 30


@dataclass
class _Row:
    page: int
    columns: list[list[str]]
    """The lines of text in each column."""
    start: int
    """The index of its first line."""
    end: int = 0
    """The index of the line after this row."""


def table_at(lines: list[PdfLine], start: int, joiner: LineJoiner) -> tuple[list[Block], int] | None:
    """Return the rows of the table that begins at this line and the index of the line after it, or `None`."""
    header = lines[start].cells
    if len(header) < 2 or lines[start].is_form_value or any(len(_text(cell)) > LONGEST_HEADER_CELL for cell in header):
        return None
    rows = list(_rows(lines, start))
    if len(rows) < (2 if len(header) == 2 else 1):
        return None
    blocks: list[Block] = []
    for page, on_page in groupby(rows, lambda row: row.page):
        grid = [[joiner.join(column) if column else "" for column in row.columns] for row in on_page]
        blocks += table_blocks([list(map(_text, header)), *grid], page, has_header=lines[start].bold, merges=False)
    # A heading over empty cells labels nothing, and would be lost.
    headings = [" ".join(_text(cell).split()) for cell in header]
    if not all(any(heading in block.text for block in blocks) for heading in headings):
        blocks.insert(0, Block(CELL_SEPARATOR.join(headings), lines[start].page))
    return blocks, rows[-1].end


def _rows(lines: list[PdfLine], start: int) -> Iterator[_Row]:
    """Yield the rows. Cells come one after another with all their lines, so a step to the left begins a row."""
    header = lines[start].cells
    has_prices = any(map(str.isdigit, header[-1].text))
    row, previous = _Row(0, [], start), len(header)
    for index in range(start + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        places = [place for cell in line.cells if (place := _column(cell, header)) is not None]
        # A short cell may be nearer to the next heading than to its own, if that is centred.
        if len(places) == len(header) > 2 and len(set(places)) == len(header) - 1:
            places = list(range(len(header)))
        apart = line.page == above.page and (
            line.region != above.region or above.baseline - line.baseline > 5 * line.size
        )
        if apart or len(set(places)) < len(line.cells) or line.size > 1.15 * lines[start].size:
            break
        may_be_next = len(places) > 1 and (has_prices or places[0] == 0)
        if places[0] < previous or (may_be_next and not _is_wrapped(lines, row.start, index)):
            if row.columns and not _is_filled(row):
                if has_prices or places[0] < previous or not row.columns[0]:
                    return
                row.columns = row.columns[:1] * len(header)  # A description or a subheading, under no heading.
            if row.columns:
                yield row
            row = _Row(line.page, [[] for _ in header], index)
        for place, cell in zip(places, line.cells, strict=True):
            row.columns[place].append(_text(cell))
        row.end, previous = index + 1, places[-1]
    if _is_filled(row):
        yield row


def _is_wrapped(lines: list[PdfLine], start: int, index: int) -> bool:
    """Whether the line continues the row that begins at `start`, and is not the next dish under a description.

    A description is at least as near to the name above it as to the next name.
    """
    before, first, above, line = lines[start - 1], lines[start], lines[index - 1], lines[index]
    if not is_same_size(above.size, line.size):
        return False
    if before.page != line.page:
        return True
    step, lead = above.baseline - line.baseline, abs(before.baseline - first.baseline)
    return step < (1.03 if line.text[:1].islower() else 0.97) * lead


def _text(cell: LineCell) -> str:
    return LEADER_DOTS.sub(" … ", cell.text)


def _is_filled(row: _Row) -> bool:
    return sum(map(bool, row.columns)) > 1


def _column(cell: LineCell, header: list[LineCell]) -> int | None:
    """Return the index of the cell's column, or `None` if it covers several."""
    distances = [max(heading.left - cell.right, cell.left - heading.right) for heading in header]
    return distances.index(min(distances)) if sum(distance < 0 for distance in distances) < 2 else None
