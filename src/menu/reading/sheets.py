"""A sheet is a grid of text. Every kind of menu file is converted to sheets first."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...documents.spreadsheets import delimited_rows
from ...errors import MenuError
from ...text.language import normalized

MAX_ROWS = 50_000
MAX_CELLS = 1_000_000
MAX_COLUMNS = 500
MAX_CELL_LENGTH = 5_000

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]|_x000D_"
)
_TAG = re.compile(r"</?(?:b|i|u|p|em|strong|span|div|ul|li|sup|font|small|h[1-6])(?: [a-z-]+=[^<>]*)?>")
_STRIKE_TAG = re.compile(r"</?(?:s|del|strike)>")
_STRUCK_PRICE = re.compile(r"~~[^\w~]{0,2}\d[\d.,]* ?\S?~~")  # A struck-out name stays: it means "sold out".
_FORMULA_ESCAPE = re.compile(r"\A'(?=[-=+@])")  # It stops a spreadsheet from running the cell.
_MARKUP = re.compile("[<&_~'\ufe0f]")


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]
    cell_count: int = 0
    """How many cells the row has in the file, including empty ones."""
    has_merged_cell: bool = False
    """Whether a cell is merged across several columns, as titles often are."""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


@dataclass(frozen=True)
class Sheet:
    place: str
    """The file's name, and the sheet's if it is in a workbook. Messages begin with it."""
    rows: list[Row]
    """All rows have the same width, and none is empty."""
    title: str = ""
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    unhidden: "Sheet | None" = None
    """The same sheet including its hidden columns, if it has any. Allergens in those columns still count."""
    problems: tuple[str, ...] = ()

    def hides(self, row: Row) -> bool:
        return self.hidden or row.number in self.hidden_rows

    @property
    def file(self) -> str:
        return self.place.removesuffix(f', sheet "{self.title}"')


def tidy(cell: str) -> str:
    """Remove markup, invisible characters and extra spaces from a cell."""
    is_tidy = cell.isprintable() and "  " not in f" {cell} " and not _MARKUP.search(cell)
    if is_tidy and normalized(cell) == cell:
        return cell
    text = _TAG.sub("", re.sub(r"(?i)<br ?/?>|</p>|</li>", "\n", _INVISIBLE.sub("", normalized(cell))))
    text = _FORMULA_ESCAPE.sub("", _STRUCK_PRICE.sub("", _STRIKE_TAG.sub("~~", text)))
    text = re.sub(r"&(?:amp|nbsp|quot|#\d{2,5});", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def rows_from(place: str, numbered: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Return the rows with tidy cells, leaving out empty rows and columns."""
    rows: list[tuple[int, dict[int, str], int]] = []
    used: set[int] = set()
    for number, cells in numbered:
        if max(map(len, cells), default=0) > MAX_CELL_LENGTH:
            raise MenuError(f"{place}, row {number}: a cell is past the limit of {MAX_CELL_LENGTH:,} characters.")
        if filled := {index: text for index, cell in enumerate(cells) if cell and (text := tidy(cell))}:
            rows.append((number, filled, len(cells)))
            used.update(filled)
        if len(rows) > MAX_ROWS or len(used) > MAX_COLUMNS or len(rows) * len(used) > MAX_CELLS:
            raise MenuError(
                f"{place} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS} columns or {MAX_CELLS:,} cells."
            )
    columns = sorted(used)
    return [Row(number, tuple(row.get(index, "") for index in columns), cell_count) for number, row, cell_count in rows]


def delimited_sheet(place: str, text: str, separator: str) -> Sheet:
    return Sheet(place, rows_from(place, enumerate(delimited_rows(text, separator), 1)))
