"""Turns a table's rows into entries, and tells dishes from section titles and notes."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from ...text.korean import HANGUL
from ..allergens.fryer import shared_fryer_in
from ..note_patterns import hints_at
from .allergen_cells import AllergenCells
from .attributes import declared_in
from .entries import RawEntry, ReadResults, quoted
from .headings import Column, column_for
from .layout import MenuTable
from .modifiers import hide_modifiers
from .names import ParsedName, are_numbered, parse_name
from .note_rows import looks_like_a_dish, looks_like_a_note
from .notes import hours_in
from .options import Options
from .phrases import YES_MARKS, is_heading_word, mark_kind, may_say, says
from .price_cells import PriceCells
from .prices import is_price
from .sheet_context import SheetContext, is_sentence, is_styled_as_title, title_in
from .sheets import Row


class RowReader:
    def __init__(
        self, context: SheetContext, table: MenuTable, columns: Sequence[Column], options: Options, results: ReadResults
    ) -> None:
        self._context, self._options, self._results = context, options, results
        self._rows, self._columns = table.rows, columns
        self._table_id = len(results.entries)
        self._names, self._categories = self._columns_with("name"), self._columns_with("category")
        self._descriptions, self._details = self._columns_with("description"), self._columns_with("detail")
        self._extras, self._ids = self._columns_with("extras"), self._columns_with("id")
        self._lists = [
            *self._columns_with("allergens"),
            *self._columns_with("may_contain"),
            *self._columns_with("tags"),
        ]
        names = [row.cells[index] for row in self._rows for index in self._names]
        self._numbered = are_numbered(names, context.legend)
        self._in_capitals = sum(map(str.isupper, names)) > len(names) / 2
        single_cell_rows = [row for row in self._rows if len(row.filled) == 1]
        single_texts = [row.filled[0] for row in single_cell_rows]
        self._rows_after_gaps = _rows_after_gaps(self._rows)
        self._titles_are_styled = sum(map(self._is_styled, single_cell_rows)) > len(single_texts) / 2
        place, above = context.sheet.place, " ".join(cell for row in table.above for cell in row.filled)
        self._prices = PriceCells(place, columns, self._rows, f"{above} {' '.join(single_texts)}", options)
        self._priced = sum(any(row.cells[i] for i in self._prices.labels) for row in self._rows) > len(self._rows) / 3
        self._allergens = AllergenCells(place, columns, self._rows, context.legend)
        self._last_categories = {index: "" for index in self._categories if self._is_written_once(index)}
        self._last: RawEntry | None = None
        self._modifiers: list[RawEntry] = []
        self._non_modifiers: list[RawEntry] = []
        self._flags = [at for at, column in enumerate(columns) if is_heading_word(column.heading, "modifier_flags")]
        self._kinds = [at for at, column in enumerate(columns) if column.role in ("category", "unknown", "ignore")]

    def _columns_with(self, role: str) -> list[int]:
        """Return the indexes of the columns with this role, Korean and English ones first."""
        indexes = [index for index, column in enumerate(self._columns) if column.role == role]
        return sorted(indexes, key=lambda index: self._columns[index].foreign)

    def _is_written_once(self, index: int) -> bool:
        """Return whether each category is written only on the first row that it applies to."""
        return all(not cell or len(list(run)) == 1 for cell, run in groupby(row.cells[index] for row in self._rows))

    def _is_styled(self, row: Row) -> bool:
        text = row.filled[0]
        is_capitals = text.isupper() and len(text) > 3 and not HANGUL.search(text) and not self._in_capitals
        return is_capitals or row.has_merged_cell or row.number in self._rows_after_gaps or is_styled_as_title(text)

    def read(self) -> None:
        for position, row in enumerate(self._rows):
            following = self._rows[position + 1 : position + 3]
            for index in self._last_categories:
                self._last_categories[index] = row.cells[index] or self._last_categories[index]
            if not any(map(str.isalnum, "".join(row.cells))) and not any(map(mark_kind, row.cells[1:])):
                continue  # a divider, such as "-----"
            if self._prices.takes_labels_from(row):
                titles = [title_in(row.cells[index]) for index in self._names if row.cells[index]]
                self._context.sections = self._context.sections[:1] + titles
            elif len(set(row.filled)) > 1 or not self._handle_title_or_note(row, following):
                self._read_dishes(row)
        self._allergens.finish(self._options.covers)
        self._results.problems += self._prices.problems + self._allergens.problems
        self._results.problems += hide_modifiers(self._context.sheet.place, self._modifiers, self._non_modifiers)

    def _handle_title_or_note(self, row: Row, following: Sequence[Row]) -> bool:
        """Handle a row that has a single text. Return False if it must be read as a dish."""
        text = row.filled[0]
        index = row.cells.index(text)
        if index in self._ids and not self._names:
            return False  # a dish's number, with nothing filled in yet
        if self._numbered and parse_name(text.split("\n")[0], self._context.legend, True).numbers:
            return False
        if self._columns[index].role not in ("name", "category", "id", "unknown", "ignore") and self._last and index:
            return False
        if len(row.filled) > 1 and self._columns[row.cells.index(text, index + 1)].role not in ("name", "category"):
            return False  # a dish named after its allergen: 우유 | 우유
        if is_sentence(text) or declared_in(text, self._context.legend).levels:
            if self._last and index in self._names and self._describes_last(text, following):
                self._last.descriptions.append(text)
                self._last.attributes.add(declared_in(text, self._context.legend))
            elif (
                index in self._names
                and not is_sentence(text)
                and parse_name(text, self._context.legend, False).text != text
            ):
                return False
            else:
                self._context.note(row, self._results)
            return True
        if self._priced and self._is_short_note(text, following):
            self._context.note(row, self._results)
            return True
        heads_rows = any(len(later.filled) > 1 for later in following)
        unstyled = self._priced and heads_rows and not self._titles_are_styled and not self._categories
        if index in self._names and not (self._is_styled(row) or unstyled):
            return False
        self._context.skipped_rows += looks_like_a_dish(text)
        self._context.sections, self._last = [title_in(text)], None
        return True

    def _is_short_note(self, text: str, following: Sequence[Row]) -> bool:
        # Between two dishes, "Weekends only" is the title of those below.
        is_between_dishes = self._last and following and len(following[0].filled) > 1
        if text[0] not in "*(-" and (is_styled_as_title(text) or (is_between_dishes and hours_in(text).periods)):
            return False
        return looks_like_a_note(text)

    def _describes_last(self, text: str, following: Sequence[Row]) -> bool:
        """Return whether the text describes the dish on the row above it."""
        if says(text, "everything") or text[0] in "*※":
            return False
        if column_for(text.partition(":")[0]).role in ("allergens", "may_contain") and following:
            return True
        if self._descriptions:
            return False
        return sum(len(row.filled) == 1 and is_sentence(row.filled[0]) for row in self._rows[:40]) > 1 and (
            not following or len(following[0].filled) > 1 or not is_sentence(following[0].filled[0])
        )

    def _read_dishes(self, row: Row) -> None:
        place = f"{self._context.sheet.place}, row {row.number}"
        cells = [
            row.cells[index]
            for index in self._names
            if row.cells[index] and mark_kind(row.cells[index]) not in ("no", "unknown")
        ]
        first = next(filter(None, row.cells))
        if is_heading_word(cells[0] if cells else first, "not_dishes"):
            self._context.note(row, self._results)
        elif first.endswith(":") and column_for(first).role == "ignore":
            self._context.note(row, self._results)  # "Reviewed on: | 1 May"
        elif not cells:
            self._read_nameless(row, place)
        elif self._numbered and not self._priced and "\n" in cells[0]:
            for line in cells[0].split("\n"):
                self._add(row, place, [parse_name(line, self._context.legend, True)])
        else:
            self._add(row, place, [parse_name(cell, self._context.legend, self._numbered) for cell in cells])

    def _read_nameless(self, row: Row, place: str) -> None:
        """Read a row with no name. It continues the dish above, or belongs to the dish with its number."""
        has_id = any(row.cells[index] for index in self._ids)
        if not self._names and has_id:
            self._add(row, place, [])
        elif (
            self._last and not has_id and not any(row.cells[i] for i in self._categories if i in self._last_categories)
        ):
            self._results.problems.append(
                f"{place}: has no name, so it is read as part of {quoted(self._last.names[0])}."
            )
            above = self._last
            entry = self._add(row, place, [ParsedName(name) for name in above.names])
            entry.hidden |= above.hidden
            entry.attributes.sold_out |= above.is_struck
        else:
            self._context.skipped_rows += 1
            self._results.problems.append(f"{place}: skipped {quoted(' '.join(row.filled))}, which has no name.")

    def _add(self, row: Row, place: str, names: Sequence[ParsedName]) -> RawEntry:
        cells = row.cells
        entry = RawEntry(place, [name.text for name in names] + [alias for name in names for alias in name.aliases])
        entry.table, entry.hidden = self._table_id, self._context.sheet.hides(row)
        entry.is_struck = any(cells[index].startswith("~~") for index in self._names)
        (self._modifiers if self._is_flagged_as_modifier(row) else self._non_modifiers).append(entry)
        entry.id = next((cells[index] for index in self._ids), "")
        own = [cells[index] or self._last_categories.get(index, "") for index in self._categories]
        entry.categories = [title_in(text) for text in own if text and not mark_kind(text)] or list(
            self._context.sections
        )
        for text in (cells[index] for index in self._descriptions):
            if text and not mark_kind(text) and text not in entry.names and not text.startswith("~~"):
                (entry.extras if _is_add_on(text) else entry.descriptions).append(_unwrapped(text))
        entry.descriptions += filter(None, (shared_fryer_in(cells[index]) for index in self._lists))
        entry.extras += self._extras_in(cells)
        entry.details = [
            (self._columns[i].heading, cells[i]) for i in self._details if cells[i] and len(cells[i]) < 200
        ]
        self._prices.read(row, entry)
        entry.attributes = self._allergens.read(row, ", ".join(name.numbers for name in names if name.numbers))
        for name in names:
            for attributes in name.attributes:
                entry.attributes.add(attributes)
            if name.unknown_codes:
                self._results.problems.append(
                    f"{place}: no legend explains {quoted(name.unknown_codes)} after the name. If it stands for "
                    "allergens, say which under [legend] in menu.toml."
                )
        self._results.add(entry)
        self._context.entries.append(entry)
        self._last = entry if names else None
        return entry

    def _is_flagged_as_modifier(self, row: Row) -> bool:
        """Return whether a point-of-sale export marks the row as a modifier, such as "No onions".

        The mark is a yes in a column, the row's type, or the name of the sheet.
        """
        kinds = (self._context.sheet.title, *(row.cells[index] for index in self._kinds))
        return any(is_heading_word(kind, "modifiers") for kind in kinds if kind) or any(
            mark_kind(row.cells[index]) in YES_MARKS for index in self._flags
        )

    def _extras_in(self, cells: Sequence[str]) -> list[str]:
        """Return the row's add-ons. A price takes its name from the column before it, or else from its heading."""
        extras: dict[int, str] = {}
        for index in (index for index in self._extras if cells[index] and not mark_kind(cells[index])):
            name = extras.pop(index - 1, self._columns[index].heading) if is_price(cells[index]) else ""
            extras[index] = f"{name} {cells[index]}".strip()
        return list(extras.values())


def _rows_after_gaps(rows: Sequence[Row]) -> set[int]:
    """Return the numbers of the one-cell rows that follow an empty row, which are likely titles.

    There are none if dishes follow empty rows just as often. The first row counts as following an empty one.
    """
    after_gap = [row for before, row in pairwise(rows) if row.number > before.number + 1]
    single_texts = {row.number for row in after_gap if len(row.filled) == 1}
    if len(single_texts) * 2 <= len(after_gap):
        return set()
    return single_texts | {row.number for row in rows[:1] if len(row.filled) == 1}


def _unwrapped(text: str) -> str:
    """Replace line breaks with spaces, unless one of the lines may be a note."""
    has_note = "\n" in text and any(hints_at(topic, text) for topic in ("add_ons", "minimum", "hours", "sold_out"))
    return text if has_note else text.replace("\n", " ")


def _is_add_on(text: str) -> bool:
    """Return whether the text is only an add-on, such as "(Add cheese 1.50)" or "치즈 추가 1,000원"."""
    found = may_say(text, "add_on") if len(text) < 80 and any(map(str.isdigit, text)) else None
    if not found or ". " in text.replace("Rs. ", ""):
        return False
    if HANGUL.search(found.meanings[0]):
        return len(text[: found.start].split()) < 3 and "," not in text[: found.start]
    return found.meanings[0].startswith("add") and found.start < 2
