"""Checks for signs that a menu was misread, and words the warnings for the owner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...errors import MenuError
from .attributes import named_in
from .entries import RawEntry, and_more, quoted
from .headings import ALLERGEN_ROLES, HEADER_SEARCH_ROWS, Column, column_for, is_header
from .layout import MenuTable
from .note_rows import looks_like_a_dish
from .phrases import says
from .sheets import Sheet

_MIN_ROWS = 2
_MAX_SHARE = 0.25
"""A table may be misread if at least `_MIN_ROWS` rows, and more than this share of all rows, were not read."""


def check_have_rows(sheets: Sequence[Sheet], problems: list[str]) -> None:
    """Raise `MenuError` for an empty file or allergen sheet, which would leave every dish with no allergen data."""
    files = {sheet.file for sheet in sheets if sheet.unhidden or _has_words(sheet)}
    for sheet in (sheet for sheet in sheets if not (sheet.hidden or sheet.unhidden)):
        if sheet.file not in files or _is_only_a_title(sheet):
            raise MenuError(f"{sheet.place} is empty. Put its rows back, or list it under skip in menu.toml.")
        if sheet.rows and sheet.rows[0].number:
            _check_below_header(sheet, problems)


def _has_words(sheet: Sheet) -> bool:
    """Return whether the sheet has any text. Row 0 doesn't count: it is the header that we add to a text menu."""
    return any(any(map(str.isalnum, "".join(row.cells))) for row in sheet.rows if row.number)


def _is_only_a_title(sheet: Sheet) -> bool:
    """Return whether a file or sheet with a name like "Allergens" holds nothing but a title.

    Markdown files are left out, since the text around their tables is a sheet of its own.
    """
    text = " ".join(cell for row in sheet.rows[:3] if row.number for cell in row.filled)
    is_explicit = says(sheet.title or sheet.place, "declaration") and not sheet.file.lower().endswith(".md")
    return is_explicit and len(sheet.rows) < 3 and len(text.split()) < 3 and not named_in(text) and "=" not in text


def _check_below_header(sheet: Sheet, problems: list[str]) -> None:
    wide = [at for at, row in enumerate(sheet.rows[:HEADER_SEARCH_ROWS]) if len(row.filled) > 1]
    at = next((at for at in wide if is_header(sheet.rows[at], first=True)), None)
    if at is None or at != wide[0]:
        return
    roles = [column_for(heading).role for heading in sheet.rows[at].cells]
    below = sheet.rows[at + 1 :]
    allergen_columns = [index for index, role in enumerate(roles) if role in ALLERGEN_ROLES]
    if (
        allergen_columns
        and "price" not in roles
        and {"name", "id"}.intersection(roles)
        and all(len(row.filled) < 2 for row in below)
    ):
        if not any(row.cells[index] for row in below for index in allergen_columns):
            raise MenuError(
                f"{sheet.place}: has an allergen header but no allergens below it. Put its rows back, or list it "
                "under skip in menu.toml."
            )
    elif not below:
        problems.append(f"{sheet.place}: has a header and no rows.")


def doubts_about(
    place: str, table: MenuTable, columns: Sequence[Column], entries: Sequence[RawEntry], skipped: int
) -> Iterator[str]:
    # Names in the first column need no heading: a chart's corner is often blank.
    roles = {column.role for column in columns[1:] if column.role in ("name", "price")}
    if not any(table.headings):
        yield f"{place}: has no header, so its columns were guessed from their cells."
    elif guessed := roles - {column.role for column in columns if column.is_explicit}:
        yield f"{place}: no heading says which column holds each {' and '.join(sorted(guessed))}, so that was guessed."
    if _are_many(skipped, len(entries) + skipped):
        yield f"{place}: {skipped:,} of {len(entries) + skipped:,} rows were not read as dishes."
    unpriced = sum(not (e.prices or e.attributes.sold_out or e.is_priced_on_request) for e in entries if not e.hidden)
    if any(column.role == "price" for column in columns) and _are_many(unpriced, len(entries)):
        yield f"{place}: {unpriced:,} of {len(entries):,} dishes have no price that could be read."


def doubts_about_unread(place: str, table: MenuTable, columns: Sequence[Column]) -> Iterator[str]:
    """Warn about a table that has prices but gave no dishes, unless it is for bookkeeping or add-ons."""
    is_something_else = any(column.is_known and column.role in ("extras", "ignore", "id") for column in columns)
    if not is_something_else and sum(looks_like_a_dish(" ".join(row.filled)) for row in table.rows[:200]) > _MIN_ROWS:
        yield f"{place}: has rows with prices, but none of them was read as a dish."


def _are_many(count: int, total: int) -> bool:
    return count >= _MIN_ROWS and count > _MAX_SHARE * total


def unknown_allergens(entries: Sequence[RawEntry]) -> Iterator[str]:
    entries_by_word: dict[str, list[RawEntry]] = defaultdict(list)
    for entry in entries:
        for word in dict.fromkeys(entry.attributes.unknown):
            entries_by_word[word].append(entry)
    for word, (first, *others) in entries_by_word.items():
        dishes = quoted(first.names[0] if first.names else first.id) + and_more(len(others))
        if word == "?":
            yield (
                f"{first.place}: because of a ?, no guest with an allergy is offered {dishes}. Delete the ? once the "
                "list is complete."
            )
            continue
        yield (
            f"{first.place}: {quoted(word)} is not a known allergen, so no guest with an allergy is offered "
            f"{dishes}. Write the allergen's name in its place, or say what it means in menu.toml: under [legend] for "
            "a cell, or [columns] for a heading."
        )
