"""One sheet of a workbook, in a form that is the same for every file format."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...errors import DocumentError
from ..limits import MAX_CELLS
from ..text_styles import TextStyle, decode_symbol_font, superscript_digits

LAST_COLUMN = 16_384


class Cell(NamedTuple):
    text: str = ""
    """The text as it is shown, without any part that is struck out."""
    number: float | None = None
    """The value behind the text, unless that is a date or a time."""
    struck: str = ""
    """The text, if all of it is struck out."""
    unsaved: bool = False
    """True for a formula whose result is not saved in the file."""


class CellRange(NamedTuple):
    """Indexes count from 0, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Worksheet:
    name: str
    hidden: bool = False
    cells: dict[int, dict[int, Cell]] = field(default_factory=dict)
    """The cells that are not empty, by row and column."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[CellRange] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    """Its printed headers and footers."""
    drawing: str = ""
    """The part of an xlsx file that holds its text boxes."""
    size: int = 0
    """How many cells have been filled."""

    def put(self, row: int, column: int, cell: Cell) -> None:
        if cell.text or cell.struck or cell.unsaved:
            self.cells.setdefault(row, {})[column] = cell
            self.size += 1
            self.check_size(self.size)

    def check_size(self, cells: int) -> None:
        if cells > MAX_CELLS:
            raise DocumentError(f'sheet "{self.name}" is past the limit of {MAX_CELLS:,} cells. Split it.')

    def spread_merged(self, across: bool) -> None:
        """Repeat a merged cell in each row that it reaches and, if `across`, in each column."""
        rows, columns = sorted(self.cells), self._columns()
        for area in self.merged:
            if cell := self.cells.get(area.top, {}).get(area.left):
                for row in _between(rows, area.top, area.bottom):
                    for column in _between(columns, area.left, area.right if across else area.left):
                        self.put(row, column, cell)

    def rows(self, hidden_rows: bool = False, hidden_columns: bool = False) -> Iterator[tuple[int, list[Cell]]]:
        """Yield the index and cells of each row that is not empty. Empty columns are left out."""
        columns = [column for column in self._columns() if hidden_columns or column not in self.hidden_columns]
        self.check_size(len(self.cells) * len(columns))
        empty = Cell()
        for index, row in sorted(self.cells.items()):
            if hidden_rows or index not in self.hidden_rows:
                yield index, [row.get(column, empty) for column in columns]

    def hidden_parts(self) -> str:
        """Describe the hidden rows and columns that have content, as in "2 rows and 1 column", or return ""."""
        counts = {
            "row": len(self.hidden_rows & self.cells.keys()),
            "column": len(self.hidden_columns.intersection(self._columns())),
        }
        return " and ".join(f"{count:,} {unit}{'s' if count > 1 else ''}" for unit, count in counts.items() if count)

    def unsaved_warning(self) -> str:
        """Return a warning about visible formulas that have no saved result, or "" if there are none."""
        rows = [
            index + 1
            for index, row in self.cells.items()
            for column, cell in row.items()
            if cell.unsaved and index not in self.hidden_rows and column not in self.hidden_columns
        ]
        if not rows:
            return ""
        return (
            f"formulas with no saved result: {len(rows):,}, from row {min(rows)}. "
            "Open the file in a spreadsheet program and save it."
        )

    def _columns(self) -> list[int]:
        return sorted({column for row in self.cells.values() for column in row})


def text_cell(runs: Iterable[tuple[str, TextStyle]]) -> Cell:
    """Build a cell from pieces of styled text."""
    written = list(runs)
    # Unlike in prose, a superscript of any length counts: menus put long lists of allergen numbers after a dish.
    shown = (
        decode_symbol_font(superscript_digits(text) if style.height > 0 else text, style.font)
        for text, style in written
        if not style.removed
    )
    text = "".join(shown).strip()
    return Cell(text, struck="" if text else "".join(piece for piece, _ in written).strip())


def _between(indexes: list[int], first: int, last: int) -> list[int]:
    return indexes[bisect_left(indexes, first) : bisect_right(indexes, last)]
