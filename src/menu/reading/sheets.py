"""A grid of text, which is what every kind of menu file is turned into."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import MenuError
from ...language import normalized

MAX_ROWS = 50_000
MAX_CELLS = 1_000_000
MAX_COLUMNS = 500
MAX_CELL_LENGTH = 5_000

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]|_x000D_")
_TAG = re.compile(r"</?(?:b|i|u|p|em|strong|span|div|ul|li|sup|font)(?: [a-z-]+=[^<>]*)?>")
_MARKUP = re.compile("[<&_\ufe0f]")
_DELIMITERS = "\t;|,"


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]
    written: int = 0
    """How many cells its line had in the file, empty ones included."""
    spans: bool = False
    """It has a cell that is merged across several columns, as titles are."""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


@dataclass(frozen=True)
class Sheet:
    place: str
    """For messages: the file, and the sheet if it is in a workbook."""
    rows: list[Row]
    """Equally wide, and none empty."""
    title: str = ""
    hidden: bool = False

    @property
    def file(self) -> str:
        return self.place.removesuffix(f', sheet "{self.title}"')


def tidy(cell: str) -> str:
    is_tidy = cell.isprintable() and "  " not in f" {cell} " and not _MARKUP.search(cell)
    if is_tidy and normalized(cell) == cell:
        return cell
    text = _TAG.sub("", re.sub(r"(?i)<br ?/?>|</p>|</li>", "\n", _INVISIBLE.sub("", normalized(cell))))
    text = re.sub(r"&(?:amp|nbsp|quot|#\d{2,5});", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def rows_from(place: str, numbered: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Tidy rows, without the rows and columns that are empty."""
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
    return [Row(number, tuple(row.get(index, "") for index in columns), written) for number, row, written in rows]


def delimiter_of(text: str) -> tuple[str, float]:
    """The separator that cuts the most lines into equally many cells, and the share of lines that it cuts so."""
    if declared := re.match(r'"?sep=(.)"?\s', text):
        return declared[1], 1.0
    shares = {}
    for delimiter in _DELIMITERS:
        lines = csv.reader(io.StringIO(text[:20_000], newline=None), delimiter=delimiter, skipinitialspace=True)
        widths = [len(cells) for cells in lines if any(map(str.strip, cells))]
        counts = Counter(width for width in widths if width > 1)
        # Rows that leave off their empty cells count for half.
        shares[delimiter] = (max(counts.values(), default=0) + counts.total()) / (2 * len(widths) or 1)
    # Commas are also in prices and lists, so another separator wins if it does nearly as well.
    best = max(shares, key=lambda delimiter: shares[delimiter] * (0.75 if delimiter == "," else 1))
    return best, shares[best]


def delimited_sheet(place: str, text: str, delimiter: str) -> Sheet:
    text = re.sub(r'\A"?sep=."?(?=\s)', "", text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        _check_quotes(place, text, delimiter)
        return Sheet(place, rows_from(place, enumerate(reader, 1)))
    except csv.Error as error:
        raise MenuError(f"{place}, line {reader.line_num}: {error}. Is a quote left open?") from None


def _check_quotes(place: str, text: str, delimiter: str) -> None:
    """An open quote swallows the rows after it, and their dishes and allergens with them."""
    mark = re.escape(delimiter)
    for quoted in re.finditer(rf'(?:^|(?<=[{mark}\r])) ?"((?:[^"]|"")*+)("[ ]*(?=[{mark}\r\n]|\Z))?', text, re.M):
        if not quoted[2] and re.search(r"[\r\n]\s*\S", quoted[1]):
            line = len(text[: quoted.start() + 1].splitlines())
            raise MenuError(f"{place}, line {line}: a quote is left open, and swallows the lines after it. Close it.")
