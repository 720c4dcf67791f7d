"""Decides the role of each column: by menu.toml, then by its heading, then by its cells."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby, islice
from typing import cast

from ..allergens.foods import is_major
from .attributes import Legend, named_in
from .column_inference import infer_roles
from .column_sample import SAMPLED_ROWS, ColumnSample
from .headings import Column, Role, column_for, is_language
from .layout import MenuTable
from .options import COLUMN_ROLES
from .phrases import heading_words, is_heading_word, mark_key, mark_kind, name_key, says, spaced
from .unknown_words import unknown_in

_FLAGS = ("vegan", "vegetarian", "spicy")
_CODE_LIST = re.compile(r"\w{1,2}(?:, ?\w{1,2})+")


def resolve_columns(table: MenuTable, named: Mapping[str, str], legend: Legend) -> list[Column]:
    """Return the table's columns with their roles.

    `named` has the roles from menu.toml. Its keys are the `name_key` of a heading, or "#1" for the first column.
    """
    rows = [row.cells for row in table.rows if len(row.filled) > 1] or [row.cells for row in table.rows]
    columns, contents, fixed = [], [], set()
    for index, heading in enumerate(table.headings):
        sample = islice(filter(None, (cells[index] for cells in rows)), SAMPLED_ROWS)
        contents.append(ColumnSample(list(sample), min(len(rows), SAMPLED_ROWS)))
        if role := named.get(name_key(heading)) or named.get(f"#{index + 1}"):
            columns.append(_with_given_role(column_for(heading), role))
            fixed.add(index)
        else:
            columns.append(_by_heading(heading, contents[-1], legend))
    given = [column.role if column.role != "cost" else "price" for column in columns]
    columns = _nuts_apart_from_peanuts(infer_roles(columns, contents, fixed, legend))
    for at, column in enumerate(columns):
        columns[at] = replace(column, is_explicit=column.role == given[at] or is_language(column.heading))
    return _with_unknown_allergens(columns, contents, fixed)


def _with_unknown_allergens(columns: list[Column], contents: list[ColumnSample], fixed: set[int]) -> list[Column]:
    """Treat a column of marks next to allergen columns as an allergen too, even if its heading is unknown."""

    def has_marks(at: int) -> bool:
        cells = contents[at]
        are_marks = not cells.texts or cells.share(lambda text: mark_kind(text) or len(text) == 1) > 0.5
        return columns[at].role in ("allergen", "without") or (columns[at].role in ("unknown", *_FLAGS) and are_marks)

    def is_unknown(at: int) -> bool:
        heading = columns[at].heading
        has_no_role = columns[at].role == "unknown" and at not in fixed
        return has_no_role and bool(unknown_in(heading)) and not heading_words("flags").find(spaced(heading))

    for run in (list(run) for is_chart, run in groupby(range(len(columns)), key=has_marks) if is_chart):
        # With fewer allergens than this, it is a table of ingredients.
        if 3 * sum(columns[at].is_known and any(map(is_major, columns[at].allergens)) for at in run) >= len(run):
            for at in filter(is_unknown, run):
                columns[at] = replace(columns[at], is_unknown_allergen=True)
    return columns


def _with_given_role(column: Column, role: str) -> Column:
    if role not in COLUMN_ROLES:
        return Column(column.heading, "allergen", is_known=True, allergens=named_in(role))
    return Column(column.heading, cast(Role, role), is_known=column.is_known or role != "price", label=column.label)


def _by_heading(heading: str, cells: ColumnSample, legend: Legend) -> Column:
    """Return the column with the role that its heading gives, unless the cells contradict it."""
    column = column_for(heading)
    if not column.is_known and named_in(meaning := legend.get(mark_key(heading), "")):
        return replace(column_for(meaning), heading=heading)
    if is_heading_word(heading, "foods_or_amounts") and cells.share(named_in) > 0.3:
        return replace(column, role="description")
    return _by_cells(column, heading, cells, legend)


def _by_cells(column: Column, heading: str, cells: ColumnSample, legend: Legend) -> Column:
    match column.role:
        case "allergen" | "without" if cells.share(mark_kind) < 0.3 and cells.are_prices:
            return Column(heading, "price", label=heading)  # "Chicken | Beef | Prawn" above prices
        case "price" if column.label and cells.texts and not cells.have_prices:
            return Column(heading)
        case "name" | "category" | "description" | "id" if cells.are_files_or_links:
            return Column(heading, "ignore")
        case "ignore" | "id" if _hold_allergens(heading, cells):
            return Column(heading, "allergens")
        case "name" if cells.are_prices:
            return Column(heading, "id" if cells.count_up else "unknown")
        case "category" if cells.share(_is_a_row_type) == 1:
            return replace(column, role="ignore")
        case "category" | "description" if cells.share(str.isdigit) > 0.9 and not legend:
            return Column(heading)
    return column


def _is_a_row_type(text: str) -> bool:
    return is_heading_word(text, "modifiers") or is_heading_word(text, "plain_items")


def _hold_allergens(heading: str, cells: ColumnSample) -> bool:
    """Return whether the cells list allergens, under a heading such as "Codes" that would be ignored."""
    are_named = says(heading, "declaration") and cells.share(named_in) > 0.3 and not cells.are_files_or_links
    return are_named or cells.share(_CODE_LIST.fullmatch) > 0.3


def _nuts_apart_from_peanuts(columns: list[Column]) -> list[Column]:
    """Make "Nuts" mean only tree nuts, if the chart has its own column for peanuts."""
    roles = {column.role for column in columns if column.allergens == {"peanut"}}
    return [
        replace(column, allergens=frozenset({"tree_nut"}))
        if column.allergens == {"peanut", "tree_nut"}
        and column.role in roles
        and "peanut" not in column.heading.lower()
        else column
        for column in columns
    ]
