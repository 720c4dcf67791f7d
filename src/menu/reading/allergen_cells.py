"""Reads a table's allergen and diet columns, row by row."""

import re
from collections.abc import Sequence
from typing import cast

from ... import words
from ...errors import MenuError
from ...text.korean import HANGUL
from ..allergens import ALLERGENS, KOREAN_LABEL
from ..model import Level
from .attributes import (
    CODE,
    DishAttributes,
    Legend,
    declared_in,
    free_of,
    level_in,
    looked_up,
    parse_allergen_list,
    parse_attributes,
    says_no_allergens,
)
from .chart import Chart, answer, leading_answer
from .entries import quoted
from .headings import ALLERGEN_ROLES, Column
from .legend import meaning_of, numbering
from .names import closing_codes
from .notes import says_sold_out, without_future_selling_out
from .phrases import YES_MARKS, mark_kind, may_say, says, says_only
from .sheets import Row
from .unknown_words import unknown_in

_CODES = re.compile(rf"(?:{CODE})(?:[ ,./]+(?:{CODE}))*\.?")
_TEXT_ROLES = ("description", "unknown", "detail", "price")
_YES_NO_ROLES = ("without", "vegetarian", "vegan", "non_vegetarian", "spicy", "sold_out", "available")


class AllergenCells:
    def __init__(self, place: str, columns: Sequence[Column], rows: Sequence[Row], legend: Legend) -> None:
        self._place, self._korean = place, _is_korean(columns, rows)
        roles = (*ALLERGEN_ROLES, "tags", *_YES_NO_ROLES, *_TEXT_ROLES)
        self._columns = [
            (at, column) for at, column in enumerate(columns) if column.role in roles and column.role != "allergen"
        ]
        self._level_columns = [index for index, column in enumerate(columns) if column.role == "level"]
        self._categories = [index for index, column in enumerate(columns) if column.role == "category"]
        self._names = [index for index, column in enumerate(columns) if column.role == "name"]
        self._legend = self._stated_legend = legend
        self.problems: list[str] = []
        self._chart_columns = [(index, column) for index, column in enumerate(columns) if column.role == "allergen"]
        marks = [
            row.cells[index] for row in rows for index, column in self._chart_columns if column.level == "contains"
        ]
        self._chart = Chart(place, marks, legend)
        for mark in sorted(self._chart.unexplained):
            self.problems.append(f'{place}: no legend explains the mark {quoted(mark)}, so it counts as "may contain".')
        self._unknown_headings = [
            (index, column.heading) for index, column in enumerate(columns) if column.is_unknown_allergen
        ]
        self._ticked = {
            index
            for index, column in self._columns
            if column.role in _YES_NO_ROLES and any(mark_kind(row.cells[index]) in YES_MARKS for row in rows)
        }
        self._lists: dict[str, DishAttributes] = {}
        self._with_complete_list: list[DishAttributes] = []
        self._in_fryer: list[DishAttributes] = []

    def read(self, row: Row, numbers: str = "") -> DishAttributes:
        """Return the row's allergens and diets. `numbers` are the allergen numbers after the dish's name."""
        attributes = DishAttributes()
        if self._chart_columns:
            self._read_chart(row, attributes)
        attributes.unknown += (heading for at, heading in self._unknown_headings if self._chart.may_mark(row.cells[at]))
        for cell in (row.cells[index] for index in self._categories):
            if any(says_only(cell, diet) for diet in ("vegan", "vegetarian", "non_vegetarian")):
                attributes.add(parse_attributes(cell, {}))
        for index in self._names:
            if "(" in (name := row.cells[index]):
                attributes.unknown += declared_in(name[name.index("(") :], self._legend).unknown
        if numbers:
            self._read_list(numbers, row, attributes)
        for index, column in self._columns:
            if cell := row.cells[index]:
                self._read_cell(cell, column, row, attributes, index in self._ticked)
        return attributes

    def finish(self, covers: frozenset[str]) -> None:
        """Add what depends on all rows: which allergens the lists cover, and which get into a shared fryer."""
        listed = {
            allergen for attributes in self._lists.values() for allergen in attributes.levels if allergen in ALLERGENS
        }
        common = set(words.load("menu_marks")["standards"]["us"]) - {"sesame"}
        if self._korean:
            listed |= KOREAN_LABEL
        elif len({ALLERGENS[allergen] or allergen for allergen in listed} & (common | {"gluten"})) > 4:
            listed |= common  # Such a thorough list follows US or EU law, and both laws include these.
        listed |= covers
        for attributes in self._with_complete_list:
            attributes.covers |= listed
        fried = {
            name for attributes in self._in_fryer for name, level in attributes.levels.items() if level != "may_contain"
        }
        for attributes in self._in_fryer:
            attributes.mark(fried, "may_contain")

    def _read_chart(self, row: Row, attributes: DishAttributes) -> None:
        # A row with no mark at all may just not be filled in yet.
        filled = any(row.cells[index] for index, column in self._chart_columns if column.level == "contains")
        for index, column in self._chart_columns:
            cell = row.cells[index]
            if cell and self._chart.is_unknown(cell):
                attributes.unknown.append(cell)
            if column.level == "may_contain":
                if cell and answer(cell, column, crosses_mean_no=False) is not False:
                    attributes.mark(column.allergens, "may_contain")
                continue
            meaning = "none" if _denies(cell, column) else self._chart.meaning(cell)
            if meaning not in ("none", "unknown"):
                attributes.mark(column.allergens, cast(Level, meaning))
            if meaning != "unknown" and filled:
                attributes.covers |= column.allergens

    def _read_cell(self, cell: str, column: Column, row: Row, attributes: DishAttributes, ticked: bool) -> None:
        if column.role == "allergens":
            self._read_list(cell, row, attributes)
        elif column.role == "may_contain" and mark_kind(cell) in (*YES_MARKS, "crosses"):
            if answer(cell, column, ticked):
                self._in_fryer.append(attributes)
        elif column.role == "may_contain":
            attributes.mark((listed := self._listed(cell, row)).levels, "may_contain")
            attributes.unknown += listed.unknown
        elif column.role == "free_from":
            attributes.covers |= parse_attributes(cell, self._legend).levels.keys()
        elif column.role == "tags":
            attributes.add(tags := parse_attributes(cell, self._legend))
            self.problems += [
                f"{self._place}: no legend explains {quoted(tag)} under {quoted(column.heading)}. If it stands for an "
                "allergen, say which under [legend] in menu.toml."
                for tag in tags.unparsed
                if len(tag) < 3 and tag.isupper()
            ]
        elif column.role in _YES_NO_ROLES:
            _read_flag(cell, column, answer(cell, column, ticked), attributes)
            attributes.add(declared_in(cell, self._legend))
        elif column.role == "description" and len(cell) < 40 and _CODES.fullmatch(cell):
            attributes.add(parse_attributes(cell, self._legend))
        else:
            self._read_text(cell, column, row, attributes)

    def _read_closing_codes(self, description: str, row: Row, attributes: DishAttributes) -> None:
        """Read the codes that end a description, as in "Leek and potato (1, 7, 9)".

        A single code may be a count. So it adds its allergen, but doesn't count as a complete list.
        """
        if not (codes := closing_codes(description)):
            return
        are_explained = all(looked_up(code, self._stated_legend) != code for code in codes)
        are_numbers = all(code.isdecimal() and 0 < int(code) < 20 for code in codes)
        if len(codes) > 1 and (are_explained or (are_numbers and (len(codes) > 2 or self._korean))):
            self._read_list(", ".join(codes), row, attributes)
        elif are_explained:
            attributes.add(parse_attributes(codes[0], self._legend))

    def _read_text(self, cell: str, column: Column, row: Row, attributes: DishAttributes) -> None:
        """Read a description, a note or a price, which may declare allergens or hold tags such as "V, GF"."""
        if column.role == "description" and not cell[-1].isalpha():
            self._read_closing_codes(cell, row, attributes)
        attributes.sold_out |= says_sold_out(cell)
        if not may_say(cell, "declaration", "sold_out", "tags"):
            return
        attributes.add(declared_in(cell, self._legend))
        is_aside = len(cell) < 20 or cell[0] in "([" or cell[-1] in ")]" or column.role == "price"
        if is_aside and (column.role == "price" or not may_say(cell, "add_on")):
            attributes.sold_out |= bool(may_say(without_future_selling_out(cell), "sold_out"))
        if (
            column.role == "description"
            and len(cell) < 40
            and not (tags := parse_attributes(cell, self._legend)).unparsed
        ):
            attributes.add(_without_allergens(tags))

    def _read_list(self, cell: str, row: Row, attributes: DishAttributes) -> None:
        if mark_kind(cell) == "unknown":
            attributes.unknown += filter(None, [unknown_in(cell)])
            return
        listed = self._listed(cell, row)
        if level := next((row.cells[index] for index in self._level_columns), ""):
            # A row for each dish and allergen: "Cake | Peanut | May contain".
            absent = mark_kind(level) == "no" or meaning_of(level) == "none"
            attributes.mark(() if absent else listed.levels, level_in(level) or "contains")
            attributes.covers |= listed.levels.keys()
            attributes.unknown += () if absent else listed.unknown
            return
        attributes.add(listed)
        if (listed.levels and not (listed.unparsed or listed.unknown)) or says_no_allergens(cell):
            self._with_complete_list.append(attributes)

    def _listed(self, cell: str, row: Row) -> DishAttributes:
        if cell not in self._lists:
            self._lists[cell] = self._parsed(cell, f"{self._place}, row {row.number}")
        return self._lists[cell]

    def _parsed(self, cell: str, place: str) -> DishAttributes:
        if says_no_allergens(cell) and not (cell.lower() in self._legend and cell not in "-0"):
            return DishAttributes()
        if mark_kind(cell) == "crosses" and self._korean and cell.lower() not in self._legend:
            return DishAttributes()
        if mark_kind(cell) in YES_MARKS and cell != "1" and cell.lower() not in self._legend:
            return DishAttributes(unknown=[cell])  # The dish has allergens, but the cell doesn't say which.
        if any(map(str.isdigit, cell)) and "1" not in self._legend and self._korean:
            self._legend = {**numbering("korea"), **self._legend}
            self.problems.append(f"{self._place}: with no legend, allergen numbers are read as in Korean school meals.")
        # A spreadsheet takes "5.10" for a number, and drops its last digit.
        attributes = parse_allergen_list(f"{cell}, 10" if re.fullmatch(r"[2-9]\.1", cell) else cell, self._legend)
        for item in attributes.unparsed:
            is_code = item.isascii() and item[0].isalnum() and mark_kind(item) != "unknown"
            if is_code and re.fullmatch(rf"{CODE}|[A-Z]{{3}}|[\d :-]+", item):
                fix = 'numbering = "eu" or "korea", or ' if item.isdigit() and "1" not in self._legend else ""
                raise MenuError(
                    f"{place}: no legend says which allergen {quoted(item)} is. In menu.toml, give {fix}"
                    f'its meaning under [legend], as in {quoted(item)} = "gluten".'
                )
        if says(cell, "tell_us") and not (attributes.has_allergen_data or says(cell, "none")):
            attributes.unknown.append(cell)  # "Ask our staff" is written in place of a list.
        return attributes


def _is_korean(columns: Sequence[Column], rows: Sequence[Row]) -> bool:
    """Return whether the table is Korean, judged by its allergen lists and headings, or else by its names."""

    def under(role: str) -> list[str]:
        return [row.cells[at] for row in rows[:50] for at, column in enumerate(columns) if column.role == role]

    listed = under("allergens")
    return any(map(HANGUL.search, [*listed, *(column.heading for column in columns)] if any(listed) else under("name")))


def _denies(cell: str, column: Column) -> bool:
    """Return whether a cell rules out the column's allergen. "Nut free" does, but "Lactose free" is still milk."""
    return len(cell) > 3 and free_of(cell) >= column.allergens and not says(cell, "in_part")


def _without_allergens(attributes: DishAttributes) -> DishAttributes:
    return DishAttributes(
        diets=attributes.diets,
        unsuited_diets=attributes.unsuited_diets,
        covers=attributes.covers,
        spicy=attributes.spicy,
    )


def _read_flag(cell: str, column: Column, yes: bool | None, attributes: DishAttributes) -> None:
    if column.role == "without":
        _read_absence(cell, column, yes, attributes)
    elif column.role == "spicy":
        attributes.spicy = _is_spicy(cell, yes)
    elif column.role == "sold_out":
        attributes.sold_out |= bool(yes) or _is_sold_out(cell)
    elif column.role == "available":
        attributes.sold_out |= _is_sold_out(cell) or (yes is False and cell not in "-–—")
    elif yes is None or says_only(cell, "non_vegetarian") or cell.lower() == "v":
        attributes.add(_without_allergens(parse_attributes(column.role if cell.lower() == "v" else cell, {})))
    elif yes == (column.role != "non_vegetarian"):
        attributes.diets |= {"vegetarian", "vegan"} if column.role == "vegan" else {"vegetarian"}
    else:
        attributes.unsuited_diets |= {"vegan"} if column.role == "vegan" else {"vegetarian", "vegan"}


def _is_spicy(cell: str, yes: bool | None) -> bool | None:
    if mark_kind(cell) == "unknown":
        return None
    if yes is not None:
        return yes
    level = re.match(r"\d{1,3}", cell)
    return int(level[0]) > 0 if level else not says(cell, "mild")


def _is_sold_out(cell: str) -> bool:
    return says(without_future_selling_out(cell), "sold_out") or says_sold_out(cell)


def _read_absence(cell: str, column: Column, yes: bool | None, attributes: DishAttributes) -> None:
    """Read a cell under a heading such as "Gluten free"."""
    # "Yes (without the bread)" is not a yes for the dish as it is served.
    if says(cell, "removable") or (yes is None and mark_kind(leading_answer(cell)) == "yes"):
        attributes.mark(column.allergens, "removable")
    elif yes is False:
        attributes.mark(column.allergens, "contains")
    if (yes is not None and mark_kind(cell) != "crosses") or parse_attributes(cell, {}).covers >= column.allergens:
        attributes.covers |= column.allergens
