"""Finds the tables in a sheet. They may have titles, follow one another, or have headers of two rows."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from ... import words
from ...errors import MenuError
from .headings import HEADER_SEARCH_ROWS, column_for, is_header, is_language, is_placeholder, is_size
from .phrases import name_key, says, spaced
from .prices import is_price, is_price_on_request
from .reshaping import reshaped
from .sheets import Row, Sheet


@dataclass
class MenuTable:
    headings: tuple[str, ...]
    """The headings are all empty if the table has no header."""
    cell_count: int = 0
    """How many cells the header has in the file, including empty ones."""
    rows: list[Row] = field(default_factory=list)
    above: list[Row] = field(default_factory=list)
    """The titles and notes above the header."""
    repeats: bool = False
    """Whether the header appears again, as it may for each section."""

    @property
    def title(self) -> str:
        """The section that the header names in place of its first heading, as in "Desserts | | Price"."""
        return _section_in(self.headings)


def tables_in(sheet: Sheet, named: Container[str]) -> Iterator[MenuTable]:
    """Yield the sheet's tables. `named` has the keys of the headings that menu.toml gives a role."""
    for rows in filter(None, reshaped(sheet.rows)):
        yield from (table for table in _split_at_headers(sheet.place, rows, named) if table.rows or table.above)


def _split_at_headers(place: str, rows: Sequence[Row], named: Container[str]) -> list[MenuTable]:
    tables = [MenuTable(("",) * len(rows[0].cells))]
    for position, row in enumerate(rows):
        table, has_header = tables[-1], len(tables) > 1
        first = not has_header and position < HEADER_SEARCH_ROWS and not _has_dishes(table.rows)
        if all(map(is_placeholder, row.filled)) or _is_a_repeated_heading(row, table):
            continue
        if has_header and not table.rows and _is_second_line(table.headings, row):
            table.headings = _merged_headings(table.headings, row.cells)
            table.cell_count = max(table.cell_count, row.cell_count)
        elif not (
            is_header(row, first)
            or row.cells == table.headings
            or (first and _is_unknown_header(row, table.rows, rows[position + 1 : position + 12], named))
        ):
            table.rows.append(_without_dittos(_with_split_cell_joined(place, row, table), table.rows))
        elif has_header and _shape(row.cells) == _shape(table.headings):
            table.repeats = True
            if row.cells != table.headings and (section := _section_in(row.cells)):
                table.rows.append(Row(row.number, (f"{section}:", *[""] * (len(row.cells) - 1))))
        elif first:
            tables.append(MenuTable(_under_groups(table.rows, row.cells), row.cell_count, above=table.rows))
            table.rows = []
        else:
            has_title = table.rows and len(table.rows[-1].filled) == 1 and table.rows[-1].number >= row.number - 2
            titles = [table.rows.pop()] if has_title else []
            tables.append(MenuTable(row.cells, row.cell_count, above=titles))
    return tables


def _is_a_repeated_heading(row: Row, table: MenuTable) -> bool:
    """Return whether a row only repeats one heading of the table."""
    filled = row.filled
    return (
        len(filled) == 1 and table.headings[row.cells.index(filled[0])] == filled[0] and column_for(filled[0]).is_known
    )


def _is_unknown_header(row: Row, above: Sequence[Row], below: Sequence[Row], named: Container[str]) -> bool:
    """Return whether a row has headings from menu.toml, or is the first and has words above a column of prices."""
    if len(row.filled) < 2 or any(map(is_price, row.filled)):
        return False
    if any(name_key(cell) in named for cell in row.filled):
        return True
    below = [later for later in below if len(later.filled) > 1]
    if len(below) < 2 or any(len(earlier.filled) > 1 for earlier in above):
        return False
    return any(
        sum(is_price(later.cells[index]) for later in below) > 0.7 * len(below)
        for index, cell in enumerate(row.cells)
        if cell[:1].isalpha() and not is_price_on_request(cell) and not says(cell, "sold_out")
    )


def _has_dishes(rows: Sequence[Row]) -> bool:
    """Return whether the rows above a header are a table, and not a title with a date or a phone number."""
    priced = [index for row in rows if len(row.filled) > 1 for index, cell in enumerate(row.cells) if is_price(cell)]
    return any(priced.count(index) > 2 for index in set(priced))


def _shape(cells: Sequence[str]) -> list[str]:
    return [spaced(cell) if column_for(cell).role != "unknown" else "" for cell in cells[1:]]


def _section_in(headings: Sequence[str]) -> str:
    return "" if column_for(headings[0]).is_known else headings[0]


def _is_second_line(upper: Sequence[str], row: Row) -> bool:
    if upper[0] and row.cells[0] not in ("", upper[0]):
        return False
    fresh = [cell for cell, above in zip(row.cells, upper, strict=True) if cell and cell != above]
    if not any(cell and (not above or is_size(cell)) for cell, above in zip(row.cells, upper, strict=True)):
        return False
    known = sum(column_for(cell).is_known or is_size(cell) or is_language(cell) for cell in fresh)
    return known > 1 and known * 3 >= len(fresh) * 2 and not any(map(is_price, fresh))


def _merged_headings(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """Merge two header rows. An upper heading such as "Price" also applies to the empty cells on its right."""
    headings = []
    group = ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        role, own = column_for(group).role, column_for(below)
        qualifies_allergen = role in ("may_contain", "free_from") and own.role == "allergen"
        if not below or below == above:
            headings.append(above)
        elif qualifies_allergen or is_language(below) or (role == "price" and own.role in ("price", "unknown")):
            headings.append(f"{group} {below}")
        else:
            headings.append(below if own.role != "unknown" or role in ("allergens", "unknown") else above or below)
    return tuple(headings)


def _under_groups(above: Sequence[Row], headings: tuple[str, ...]) -> tuple[str, ...]:
    groups = above[-1].cells if above else ()
    if any(column.is_known and column.role in ("free_from", "may_contain") for column in map(column_for, groups)):
        return _merged_headings(groups, headings)
    return headings


def _without_dittos(row: Row, above: Sequence[Row]) -> Row:
    """Replace each cell that says "same as above" with the cell above it."""
    dittos = words.load("menu_marks")["dittos"]
    if not above or set(map(str.lower, row.cells)).isdisjoint(dittos):
        return row
    pairs = zip(row.cells, above[-1].cells, strict=True)
    return row._replace(cells=tuple(earlier or cell if cell.lower() in dittos else cell for cell, earlier in pairs))


def _with_split_cell_joined(place: str, row: Row, table: MenuTable) -> Row:
    """Rejoin the last cell of a CSV row that an unquoted comma has split. Raise `MenuError` if a price was split."""
    if not 0 < table.cell_count < row.cell_count:
        return row
    last = max(index for index, heading in enumerate(table.headings) if heading)
    pieces = [cell for cell in row.cells[last:] if cell]
    if len(pieces) < 2 and row.cells[last]:
        return row
    for index, heading in enumerate(table.headings[: last + 1]):
        cell, following = (*row.cells, "")[index : index + 2]
        is_cut = cell[-1:].isdigit() and following[:2].isdigit()
        if column_for(heading).role == "price" and cell and (is_cut or not is_price(cell)):
            raise MenuError(
                f"{place}, row {row.number}: has more cells than the header, so its price is unclear. "
                "Put quotes around each cell that holds the separator."
            )
    if column_for(table.headings[last]).role not in ("allergens", "may_contain", "description", "tags"):
        return row
    return Row(row.number, (*row.cells[:last], ", ".join(pieces), *[""] * (len(row.cells) - last - 1)))
