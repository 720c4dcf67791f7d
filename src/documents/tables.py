"""Turns table rows into lines that can be searched and quoted alone, such as `Region: Asia | Meals: 60,000`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise, zip_longest

from .. import words
from .blocks import Block
from .sentences import CELL_SEPARATOR

LONGEST_COLUMN_HEADING = 200
MOST_TITLE_ROWS = 20

Row = list[str]
NUMBER_CELL = re.compile(r"[^\w]{0,2}\d[\d\W]*\w{0,3}")
_YEAR = re.compile(r"(?:19|20)\d\d\D*|\d\d?(?:월|분기|학년|차)")


def table_blocks(
    grid: Iterable[Sequence[str]], page: int | None = None, has_header: bool = False, merges: bool = True
) -> Iterator[Block]:
    """Yield a block for each row.

    `has_header` says that a header is expected. `merges` says that a merged cell is repeated in each position it
    covers.
    """
    tidy = cache(lambda cell: " ".join(cell.split()))  # One merged cell may fill thousands of places.
    for rows in _split_tables(list(map(tidy, row)) for row in grid):
        titles, header, body = _parts(rows, has_header)
        yield from (Block(CELL_SEPARATOR.join(_distinct(title)), page) for title in titles)
        yield from (Block(_labelled(row, header, merges), page) for row in body if row != header)


def _split_tables(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Split a sheet into tables. A new one starts after an empty row, if a column of numbers has a word."""
    table: list[Row] = []
    for run in (list(run) for filled, run in groupby(rows, any) if filled):
        first = next((number for number, row in enumerate(run[:-1]) if len(_distinct(row)) > 1), None)
        if first is not None and len(table) > 1 and _heads_numbers(run[first], [table[-1], run[first + 1]]):
            yield table
            table = []
        table += run
    if table:
        yield table


def _parts(rows: list[Row], has_header: bool) -> tuple[list[Row], Row, list[Row]]:
    """Return the title rows above the table, its header if it has one, and its body."""
    widths = [0 if _is_banner(row) else sum(map(bool, row)) for row in rows[:MOST_TITLE_ROWS]]
    # A header's corner cell is often blank, and a title fills less of its row than that.
    start = next((n for n, width in enumerate(widths) if 2 * (width + _has_blank_corner(rows[n])) > max(widths)), 0)
    titles, (header, *body) = rows[:start], rows[start:]
    if not body or max(widths) < 2 or not _is_header(header, body, has_header):
        return titles, [], rows[start:]
    if len(body) > 1 and _has_second_header_row(header, body):
        return titles, [" ".join(_distinct(pair)) for pair in zip_longest(header, body[0], fillvalue="")], body[1:]
    if _has_merged(header) and not has_header:  # A form, with each label beside its value.
        return titles, [], rows[start:]
    return titles, header, body


def _is_header(row: Row, body: list[Row], has_header: bool) -> bool:
    if any(len(cell) > LONGEST_COLUMN_HEADING for cell in row):
        return False
    numbers = [cell for cell in row if NUMBER_CELL.fullmatch(cell) and not _YEAR.fullmatch(cell)]
    if any(not (has_header and cell[-1].isalpha()) for cell in numbers):  # A size, as in 16oz, may head a column.
        return False
    if has_header or len(row) > 2:
        return True
    # Two columns are as often a list of names and values, where every row is alike.
    usual = words.load("documents")["column_headings"]
    return _heads_numbers(row, body[:2]) or row[-1].casefold().replace(" ", "") in usual


def _heads_numbers(row: Row, others: list[Row]) -> bool:
    """Whether the row has no number, and has a word in a column where the other rows have only numbers."""
    if any(map(NUMBER_CELL.fullmatch, row)):
        return False
    columns = zip(row, *others, strict=False)
    return any(len(heading) > 1 and all(map(NUMBER_CELL.fullmatch, cells)) for heading, *cells in columns)


def _has_second_header_row(header: Row, body: list[Row]) -> bool:
    """Whether a heading merged across columns has a row of subheadings under it."""
    return _has_merged(header) and (body[0][0] in ("", header[0]) or _heads_numbers(body[0], body[1:3]))


def _has_merged(row: Row) -> bool:
    return any(left and left == right for left, right in pairwise(row))


def _has_blank_corner(row: Row) -> bool:
    return len(row) == 2 and not row[0]


def _is_banner(row: Row) -> bool:
    """Whether the row is one text that is merged across several columns."""
    filled = [cell for cell in row if cell]
    return len(filled) > 1 and len(set(filled)) == 1 and not NUMBER_CELL.fullmatch(filled[0])


def _distinct(row: Sequence[str]) -> list[str]:
    return [cell for cell, _ in groupby(row) if cell]


def _labelled(row: Row, header: Row, merges: bool) -> str:
    parts: list[str] = []
    is_banner = _is_banner(row)
    for (heading, cell), repeats in groupby(zip_longest([] if is_banner else header, row, fillvalue="")):
        # Equal words side by side are one merged cell; equal numbers are seldom that.
        is_one = (merges or is_banner) and not cell.isdigit()
        if cell:
            parts += [f"{heading}: {cell}" if heading else cell] * (1 if is_one else len(list(repeats)))
    return CELL_SEPARATOR.join(parts)
