"""Tables to lines that can be searched and quoted alone, such as `Region: Asia | Meals: 60,000`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from .blocks import Block
from .sentences import CELL_SEPARATOR

LONGEST_COLUMN_HEADING = 80


def table_blocks(grid: Iterable[Sequence[str]], page: int | None = None, headed: bool = False) -> Iterator[Block]:
    """A block a row. A merged cell is repeated wherever it reaches; `headed` says that the file declares a header."""
    rows = [cells for row in grid if any(cells := [" ".join(cell.split()) for cell in row])]
    start = next((number for number, row in enumerate(rows) if len(_distinct(row)) > 1), len(rows))
    for title in rows[:start]:
        yield Block(_distinct(title)[0], page)
    header, *body = rows[start:] or [[]]
    if not body or not (headed or _looks_like_header(header)):
        header, body = [], rows[start:]
    for row in body:
        if row != header:
            yield Block(_labelled(row, header), page)


def _distinct(row: Sequence[str]) -> list[str]:
    return [cell for cell, _ in groupby(row) if cell]


def _looks_like_header(row: Sequence[str]) -> bool:
    return all(len(cell) <= LONGEST_COLUMN_HEADING for cell in row)


def _labelled(row: Sequence[str], header: Sequence[str]) -> str:
    headings = [*header, *[""] * len(row)]
    cells = (f"{heading}: {cell}" if heading else cell for heading, cell in zip(headings, row, strict=False) if cell)
    return CELL_SEPARATOR.join(cells)
