"""A table's allergen and diet columns, read row by row."""

import re
from collections.abc import Sequence
from typing import cast

from ... import words
from ...errors import MenuError
from ...text.korean import HANGUL
from ..allergens import ALLERGENS, KOREAN_LABEL
from ..model import Level
from .chart import Chart, answer, leading_answer
from .claims import (
    CODE,
    Claims,
    Legend,
    declared_in,
    free_of,
    level_in,
    looked_up,
    read_claims,
    read_list,
    says_nothing_is_in_it,
)
from .entries import quoted
from .headings import ALLERGEN_ROLES, Column
from .legend import meaning_of, numbering
from .names import closing_codes
from .notes import says_sold_out, without_future_selling_out
from .phrases import mark_kind, may_say, says, says_only
from .sheets import Row
from .unknown_words import unknown_in

_CODES = re.compile(rf"(?:{CODE})(?:[ ,./]+(?:{CODE}))*\.?")
_WORDS = ("description", "unknown", "detail", "price")
_FLAGS = ("without", "vegetarian", "vegan", "non_vegetarian", "spicy", "sold_out", "available")


class AllergenCells:
    def __init__(self, place: str, columns: Sequence[Column], rows: Sequence[Row], legend: Legend) -> None:
        self._place, self._korean = place, _is_korean(columns, rows)
        roles = (*ALLERGEN_ROLES, "tags", *_FLAGS, *_WORDS)
        self._columns = [
            (at, column) for at, column in enumerate(columns) if column.role in roles and column.role != "allergen"
        ]
        self._level_columns = [index for index, column in enumerate(columns) if column.role == "level"]
        self._categories = [index for index, column in enumerate(columns) if column.role == "category"]
        self._names = [index for index, column in enumerate(columns) if column.role == "name"]
        self._legend = self._stated = legend
        self.problems: list[str] = []
        self._chart_columns = [(index, column) for index, column in enumerate(columns) if column.role == "allergen"]
        marks = [
            row.cells[index] for row in rows for index, column in self._chart_columns if column.level == "contains"
        ]
        self._chart = Chart(place, marks, legend)
        for mark in sorted(self._chart.unexplained):
            self.problems.append(f'{place}: no legend explains the mark {quoted(mark)}, so it counts as "may contain".')
        self._unknown_headings = [(index, column.heading) for index, column in enumerate(columns) if column.is_unknown]
        self._ticked = {
            index
            for index, column in self._columns
            if column.role in _FLAGS and any(mark_kind(row.cells[index]) in ("yes", "ticks", "circles") for row in rows)
        }
        self._lists: dict[str, Claims] = {}
        self._listing: list[Claims] = []
        self._in_fryer: list[Claims] = []

    def read(self, row: Row, numbers: str = "") -> Claims:
        """`numbers` are allergen numbers that followed the dish's name."""
        claims = Claims()
        if self._chart_columns:
            self._read_chart(row, claims)
        claims.unknown += (heading for at, heading in self._unknown_headings if self._chart.may_mark(row.cells[at]))
        for cell in (row.cells[index] for index in self._categories):
            if any(says_only(cell, diet) for diet in ("vegan", "vegetarian", "non_vegetarian")):
                claims.add(read_claims(cell, {}))
        for index in self._names:
            if "(" in (name := row.cells[index]):
                claims.unknown += declared_in(name[name.index("(") :], self._legend).unknown
        if numbers:
            self._read_list(numbers, row, claims)
        for index, column in self._columns:
            if cell := row.cells[index]:
                self._read_cell(cell, column, row, claims, index in self._ticked)
        return claims

    def finish(self, covers: frozenset[str]) -> None:
        """Adds what only the whole table shows: what its lists cover, and what goes into a shared fryer."""
        listed = {allergen for claims in self._lists.values() for allergen in claims.levels if allergen in ALLERGENS}
        common = set(words.load("menu_marks")["standards"]["us"]) - {"sesame"}
        if self._korean:
            listed |= KOREAN_LABEL
        elif len({ALLERGENS[allergen] or allergen for allergen in listed} & (common | {"gluten"})) > 4:
            listed |= common  # a list this thorough follows the US's or the EU's law, and both have these
        listed |= covers
        for claims in self._listing:
            claims.covers |= listed
        fried = {name for claims in self._in_fryer for name, level in claims.levels.items() if level != "may_contain"}
        for claims in self._in_fryer:
            claims.mark(fried, "may_contain")

    def _read_chart(self, row: Row, claims: Claims) -> None:
        # A row with no mark at all may just not be filled in yet.
        filled = any(row.cells[index] for index, column in self._chart_columns if column.level == "contains")
        for index, column in self._chart_columns:
            cell = row.cells[index]
            if cell and self._chart.is_unknown(cell):
                claims.unknown.append(cell)
            if column.level == "may_contain":
                if cell and answer(cell, column, crosses_mean_no=False) is not False:
                    claims.mark(column.allergens, "may_contain")
                continue
            meaning = "none" if _denies(cell, column) else self._chart.meaning(cell)
            if meaning not in ("none", "unknown"):
                claims.mark(column.allergens, cast(Level, meaning))
            if meaning != "unknown" and filled:
                claims.covers |= column.allergens

    def _read_cell(self, cell: str, column: Column, row: Row, claims: Claims, ticked: bool) -> None:
        if column.role == "allergens":
            self._read_list(cell, row, claims)
        elif column.role == "may_contain" and mark_kind(cell) in ("yes", "ticks", "circles", "crosses"):
            if answer(cell, column, ticked):
                self._in_fryer.append(claims)
        elif column.role == "may_contain":
            claims.mark((listed := self._listed(cell, row)).levels, "may_contain")
            claims.unknown += listed.unknown
        elif column.role == "free_from":
            claims.covers |= read_claims(cell, self._legend).levels.keys()
        elif column.role == "tags":
            claims.add(tags := read_claims(cell, self._legend))
            self.problems += [
                f"{self._place}: no legend explains {quoted(tag)} under {quoted(column.heading)}. If it stands for an "
                "allergen, say which under [legend] in menu.toml."
                for tag in tags.unread
                if len(tag) < 3 and tag.isupper()
            ]
        elif column.role in _FLAGS:
            _read_flag(cell, column, answer(cell, column, ticked), claims)
            claims.add(declared_in(cell, self._legend))
        elif column.role == "description" and len(cell) < 40 and _CODES.fullmatch(cell):
            claims.add(read_claims(cell, self._legend))
        else:
            self._read_words(cell, column, row, claims)

    def _read_closing_codes(self, description: str, row: Row, claims: Claims) -> None:
        """ "Leek and potato (1, 7, 9)". One code alone may be a count, so it adds its allergen and covers nothing."""
        if not (codes := closing_codes(description)):
            return
        are_explained = all(looked_up(code, self._stated) != code for code in codes)
        are_numbers = all(code.isdecimal() and 0 < int(code) < 20 for code in codes)
        if len(codes) > 1 and (are_explained or (are_numbers and (len(codes) > 2 or self._korean))):
            self._read_list(", ".join(codes), row, claims)
        elif are_explained:
            claims.add(read_claims(codes[0], self._legend))

    def _read_words(self, cell: str, column: Column, row: Row, claims: Claims) -> None:
        """A description, a note or a price may also declare something, or be only tags: "V, GF", "sold out"."""
        if column.role == "description" and not cell[-1].isalpha():
            self._read_closing_codes(cell, row, claims)
        claims.sold_out |= says_sold_out(cell)
        if not may_say(cell, "declaration", "sold_out", "tags"):
            return
        claims.add(declared_in(cell, self._legend))
        is_aside = len(cell) < 20 or cell[0] in "([" or cell[-1] in ")]" or column.role == "price"
        if is_aside and (column.role == "price" or not may_say(cell, "add_on")):
            claims.sold_out |= bool(may_say(without_future_selling_out(cell), "sold_out"))
        if column.role == "description" and len(cell) < 40 and not (tags := read_claims(cell, self._legend)).unread:
            claims.add(_without_marks(tags))

    def _read_list(self, cell: str, row: Row, claims: Claims) -> None:
        if mark_kind(cell) == "unknown":
            claims.unknown += filter(None, [unknown_in(cell)])
            return
        listed = self._listed(cell, row)
        if level := next((row.cells[index] for index in self._level_columns), ""):
            # A row for each dish and allergen: "Cake | Peanut | May contain".
            absent = mark_kind(level) == "no" or meaning_of(level) == "none"
            claims.mark(() if absent else listed.levels, level_in(level) or "contains")
            claims.covers |= listed.levels.keys()
            claims.unknown += () if absent else listed.unknown
            return
        claims.add(listed)
        if (listed.levels and not (listed.unread or listed.unknown)) or says_nothing_is_in_it(cell):
            self._listing.append(claims)

    def _listed(self, cell: str, row: Row) -> Claims:
        if cell not in self._lists:
            self._lists[cell] = self._parsed(cell, f"{self._place}, row {row.number}")
        return self._lists[cell]

    def _parsed(self, cell: str, place: str) -> Claims:
        if says_nothing_is_in_it(cell) and not (cell.lower() in self._legend and cell not in "-0"):
            return Claims()
        if mark_kind(cell) == "crosses" and self._korean and cell.lower() not in self._legend:
            return Claims()
        if mark_kind(cell) in ("yes", "ticks", "circles") and cell != "1" and cell.lower() not in self._legend:
            return Claims(unknown=[cell])  # it has some, and doesn't say which
        if any(map(str.isdigit, cell)) and "1" not in self._legend and self._korean:
            self._legend = {**numbering("korea"), **self._legend}
            self.problems.append(f"{self._place}: with no legend, allergen numbers are read as in Korean school meals.")
        # A spreadsheet takes "5.10" for a number, and drops its last digit.
        claims = read_list(f"{cell}, 10" if re.fullmatch(r"[2-9]\.1", cell) else cell, self._legend)
        for item in claims.unread:
            is_code = item.isascii() and item[0].isalnum() and mark_kind(item) != "unknown"
            if is_code and re.fullmatch(rf"{CODE}|[A-Z]{{3}}|[\d :-]+", item):
                fix = 'numbering = "eu" or "korea", or ' if item.isdigit() and "1" not in self._legend else ""
                raise MenuError(
                    f"{place}: no legend says which allergen {quoted(item)} is. In menu.toml, give {fix}"
                    f'its meaning under [legend], as in {quoted(item)} = "gluten".'
                )
        if says(cell, "tell_us") and not (claims.has_allergen_data or says(cell, "none")):
            claims.unknown.append(cell)  # in place of a list
        return claims


def _is_korean(columns: Sequence[Column], rows: Sequence[Row]) -> bool:
    """By its lists and headings, or with no list by its names."""

    def under(role: str) -> list[str]:
        return [row.cells[at] for row in rows[:50] for at, column in enumerate(columns) if column.role == role]

    listed = under("allergens")
    return any(map(HANGUL.search, [*listed, *(column.heading for column in columns)] if any(listed) else under("name")))


def _denies(cell: str, column: Column) -> bool:
    """ "Nut free" under Nuts. "Lactose free" under Milk is still milk."""
    return len(cell) > 3 and free_of(cell) >= column.allergens and not says(cell, "in_part")


def _without_marks(claims: Claims) -> Claims:
    return Claims(diets=claims.diets, unsuited_diets=claims.unsuited_diets, covers=claims.covers, spicy=claims.spicy)


def _read_flag(cell: str, column: Column, yes: bool | None, claims: Claims) -> None:
    if column.role == "without":
        _read_absence(cell, column, yes, claims)
    elif column.role == "spicy":
        level = re.match(r"\d+", cell)
        claims.spicy = yes if yes is not None else bool(int(level[0][:3])) if level else not says(cell, "mild")
        claims.spicy = None if mark_kind(cell) == "unknown" else claims.spicy
    elif column.role == "sold_out":
        claims.sold_out |= bool(yes) or _is_gone(cell)
    elif column.role == "available":
        claims.sold_out |= _is_gone(cell) or (yes is False and cell not in "-–—")
    elif yes is None or says_only(cell, "non_vegetarian") or cell.lower() == "v":
        claims.add(_without_marks(read_claims(column.role if cell.lower() == "v" else cell, {})))
    elif yes == (column.role != "non_vegetarian"):
        claims.diets |= {"vegetarian", "vegan"} if column.role == "vegan" else {"vegetarian"}
    else:
        claims.unsuited_diets |= {"vegan"} if column.role == "vegan" else {"vegetarian", "vegan"}


def _is_gone(cell: str) -> bool:
    return says(without_future_selling_out(cell), "sold_out") or says_sold_out(cell)


def _read_absence(cell: str, column: Column, yes: bool | None, claims: Claims) -> None:
    """A cell under a heading such as "Gluten free"."""
    # "Yes (without the bread)" is not a yes for the dish as it is served.
    if says(cell, "removable") or (yes is None and mark_kind(leading_answer(cell)) == "yes"):
        claims.mark(column.allergens, "removable")
    elif yes is False:
        claims.mark(column.allergens, "contains")
    if (yes is not None and mark_kind(cell) != "crosses") or read_claims(cell, {}).covers >= column.allergens:
        claims.covers |= column.allergens
