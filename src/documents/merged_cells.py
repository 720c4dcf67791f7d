"""Turns tables with merged cells into blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product

from ..errors import DocumentError
from .block_builder import NoteBlock
from .blocks import Block
from .limits import MAX_CELLS
from .sentences import CELL_SEPARATOR
from .tables import table_blocks

LONGEST_DATA_CELL = 600


@dataclass(frozen=True)
class TableCell:
    blocks: list[Block]
    row: int
    column: int = 0
    """The cell takes the first free place in its row from this column on."""
    rows: int = 1
    columns: int = 1


def cell_blocks(cells: Iterable[TableCell], page: int | None = None, has_header: bool = False) -> Iterator[Block]:
    """Return a block for each row, and then the footnotes that the cells refer to."""
    cells = list(cells)
    blocks = chain.from_iterable(cell.blocks for cell in cells)
    # A box around some text, or a frame for the whole page, is not a table.
    if len({cell.row for cell in cells}) == len(cells) or any(map(_is_frame, cells)):
        return blocks
    return chain(
        table_blocks(_grid(cells), page, has_header), (block for block in blocks if isinstance(block, NoteBlock))
    )


def _is_frame(cell: TableCell) -> bool:
    """Whether the cell only lays out the page: it is long, and holds paragraphs or a table.

    Nested tables in merged cells would otherwise double the text at each level.
    """
    length = 0
    for count, block in enumerate((block for block in cell.blocks if not isinstance(block, NoteBlock)), 1):
        length += len(block.text) + 1
        if length > LONGEST_DATA_CELL and (count > 3 or CELL_SEPARATOR in block.text):
            return True
    return False


def _text(cell: TableCell) -> str:
    return " ".join(block.text for block in cell.blocks if not isinstance(block, NoteBlock))


def _grid(cells: list[TableCell]) -> list[list[str]]:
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
