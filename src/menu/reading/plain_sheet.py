"""Reads the plain sheet that `menu import` writes. Its columns are documented, so nothing is guessed."""

from ...errors import MenuError
from .allergen_cells import AllergenCells
from .attributes import declared_in
from .entries import RawEntry, ReadResults, quoted
from .headings import Column, Role, column_for
from .options import Options
from .phrases import says
from .price_cells import PriceCells
from .sheet_context import SheetContext
from .sheets import Row, Sheet

_ROLES: dict[str, Role] = {
    "Section": "category",
    "Name": "name",
    "Other names": "name",
    "Size": "size",
    "Price": "price",
    # As details, their words can declare an allergen, and a closing "(8, 10, 12)" is not taken for allergen numbers.
    "Description": "detail",
    "Allergens": "allergens",
    "May contain": "may_contain",
    "Diet": "tags",
    "Notes": "detail",
    "Sold out": "sold_out",
    "Check": "ignore",
}
HEADER = tuple(_ROLES)
NAME_SEPARATOR = " / "


def is_plain(sheet: Sheet) -> bool:
    """Return whether this is a plain sheet. The owner may have moved or added columns, or deleted one or two."""
    headings = {cell.capitalize() for row in sheet.rows[:1] for cell in row.cells}
    return "Name" in headings and len(headings.intersection(HEADER)) >= len(HEADER) - 2


def read_plain(context: SheetContext, options: Options, results: ReadResults) -> None:
    place, (header, *rows) = context.sheet.place, context.sheet.rows
    headings = [cell.capitalize() if cell.capitalize() in _ROLES else cell for cell in header.cells]
    columns = [
        Column(text, _ROLES[text], is_known=True) if text in _ROLES else _added_column(text) for text in headings
    ]
    if unused := [quoted(column.heading) for column in columns if column.role == "unknown" and column.heading]:
        results.problems.append(f"{place}: columns not used: {', '.join(unused)}.")
    prices = PriceCells(place, columns, rows, "", options)
    allergens = AllergenCells(place, columns, rows, context.legend)
    table, notes = len(results.entries), []
    for row in rows:
        at = f"{place}, row {row.number}"
        cells = _by_heading(at, headings, row)
        if remark := " ".join(cells["Check"].split()):
            subject = cells["Name"] or cells["Notes"]
            results.problems.append(f"{at}: check {quoted(subject)}. {remark}" if subject else f"{at}: {remark}")
        if warning := _warning_in(cells):
            notes.append((row.number, "", warning))
        elif cells["Name"]:
            entry = _entry(at, cells)
            entry.table, entry.hidden = table, context.sheet.hides(row)
            added = [pair for pair in zip(columns, row.cells, strict=True) if pair[1] and pair[0].heading not in _ROLES]
            entry.details = [(column.heading, cell) for column, cell in added if column.role == "detail"]
            entry.descriptions += (cell for column, cell in added if column.role == "description")
            prices.read(row, entry)
            entry.attributes = allergens.read(row)
            entry.attributes.sold_out |= cells["Name"].startswith("~~")
            results.add(entry)
            context.entries.append(entry)
        elif _is_a_note(at, cells, results):
            notes.append((row.number, cells["Section"], cells["Notes"]))
    _read_notes(context, notes, results)
    allergens.finish(options.covers)
    results.problems += prices.problems + allergens.problems


def _warning_in(cells: dict[str, str]) -> str:
    """Return the row's text if it is only a warning about the whole menu, in any column."""
    text, *others = [cell for heading, cell in cells.items() if cell and heading != "Check"] or [""]
    is_warning = (says(text, "everything") or not cells["Name"]) and declared_in(text, {}).levels
    return text if is_warning and not others else ""


def _is_a_note(place: str, cells: dict[str, str], results: ReadResults) -> bool:
    """Return whether a row with no name is a note. Raise `MenuError` if it has allergens."""
    if cells["Allergens"] or cells["May contain"]:
        raise MenuError(f"{place}: has allergens, but no name. Write the dish's name on each of its rows.")
    if any(cell for heading, cell in cells.items() if heading not in ("Section", "Notes", "Check")):
        results.problems.append(f"{place}: skipped, since it has no name.")
        return False
    return bool(cells["Notes"])


def _read_notes(context: SheetContext, notes: list[tuple[int, str, str]], results: ReadResults) -> None:
    """Add the notes. This runs after the dishes, so that a note is not attached to the row above it."""
    for number, section, text in notes:
        context.note(Row(number, (text,)), results, is_for_guests=True)
        for entry in (entry for entry in context.entries if section in entry.categories):
            entry.notes.append(text)


def _added_column(heading: str) -> Column:
    """Return a column that the owner added. It can describe a dish, but can't give its name or price."""
    column = column_for(heading)
    is_read = column.role not in ("name", "price", "cost", "size", "category", "extras", "level", "id")
    return column if is_read else Column(heading)


def _by_heading(place: str, headings: list[str], row: Row) -> dict[str, str]:
    cells = dict.fromkeys(HEADER, "")
    for heading, cell in zip(headings, row.cells, strict=True):
        if cell and not heading:
            raise MenuError(f"{place}: {quoted(cell)} is under no heading. Put quotes around a cell with a comma.")
        cells[heading] = cells.get(heading) or cell
    return cells


def _entry(place: str, cells: dict[str, str]) -> RawEntry:
    names = (" ".join(name.split()) for name in (cells["Name"].strip("~"), *cells["Other names"].split(NAME_SEPARATOR)))
    return RawEntry(
        place,
        list(filter(None, names)),
        categories=list(filter(None, cells["Section"].split(NAME_SEPARATOR))),
        descriptions=list(filter(None, [cells["Description"], cells["Notes"]])),
        is_from_plain_sheet=True,
    )
