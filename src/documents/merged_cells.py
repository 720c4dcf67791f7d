"""Tables whose cells reach across rows and columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from ..errors import DocumentError
from .blocks import Block
from .limits import MAX_CELLS
from .tables import table_blocks

LONGEST_DATA_CELL = 600


@dataclass(frozen=True)
class Cell:
    blocks: list[Block]
    row: int
    column: int = 0
    """The cell takes the first free place in its row from this column on."""
    rows: int = 1
    columns: int = 1


def cell_blocks(cells: Iterable[Cell], page: int | None = None, headed: bool = False) -> Iterator[Block]:
    cells = list(cells)
    # A box around some text, or a frame for the whole page, is no table.
    is_frame = any(len(cell.blocks) > 3 and len(_text(cell)) > LONGEST_DATA_CELL for cell in cells)
    if is_frame or len({cell.row for cell in cells}) == len(cells):
        return (block for cell in cells for block in cell.blocks)
    return table_blocks(_grid(cells), page, headed)


def _text(cell: Cell) -> str:
    return " ".join(block.text for block in cell.blocks)


def _grid(cells: list[Cell]) -> list[list[str]]:
    height = max(cell.row for cell in cells) + 1
    places: dict[tuple[int, int], str] = {}
    width = row = column = 0
    for cell in cells:
        row, column = cell.row, max(cell.column, column if cell.row == row else 0)
        while (row, column) in places:
            column += 1
        width = max(width, column + cell.columns)
        if height * width > MAX_CELLS:
            raise DocumentError(f"a table is too large: the limit is {MAX_CELLS:,} cells. Split it.")
        covered = product(range(row, min(row + cell.rows, height)), range(column, column + cell.columns))
        places |= dict.fromkeys(covered, _text(cell))
    return [[places.get((row, column), "") for column in range(width)] for row in range(height)]
