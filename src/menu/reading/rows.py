"""A table's rows to entries: telling dishes from section titles and notes."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from ...text.korean import HANGUL
from ..allergens.fryer import shared_fryer_in
from ..note_patterns import hints_at
from .allergen_cells import AllergenCells
from .claims import declared_in
from .entries import Entry, Findings, quoted
from .headings import Column, column_for
from .layout import Table
from .modifiers import hide_modifiers
from .names import Name, are_numbered, read_name
from .note_rows import looks_like_a_dish, reads_as_note
from .notes import hours_in
from .options import Options
from .page import Page, is_sentence, is_styled_as_title, title_in
from .phrases import is_heading_word, mark_kind, may_say, says
from .price_cells import PriceCells
from .prices import is_price
from .sheets import Row


class RowReader:
    def __init__(
        self, page: Page, table: Table, columns: Sequence[Column], options: Options, findings: Findings
    ) -> None:
        self._page, self._rows, self._columns, self._options, self._findings = (
            page,
            table.rows,
            columns,
            options,
            findings,
        )
        self._id = len(findings.entries)
        self._names, self._categories = self._with("name"), self._with("category")
        self._descriptions, self._details = self._with("description"), self._with("detail")
        self._extras, self._ids = self._with("extras"), self._with("id")
        self._lists = [*self._with("allergens"), *self._with("may_contain"), *self._with("tags")]
        names = [row.cells[index] for row in self._rows for index in self._names]
        self._numbered = are_numbered(names, page.legend)
        self._in_capitals = sum(map(str.isupper, names)) > len(names) / 2
        lone_rows = [row for row in self._rows if len(row.filled) == 1]
        lone = [row.filled[0] for row in lone_rows]
        self._set_apart = _set_apart(self._rows)
        self._titles_are_styled = sum(map(self._is_styled, lone_rows)) > len(lone) / 2
        place, above = page.sheet.place, " ".join(cell for row in table.above for cell in row.filled)
        self._prices = PriceCells(place, columns, self._rows, f"{above} {' '.join(lone)}", options)
        self._priced = sum(any(row.cells[i] for i in self._prices.labels) for row in self._rows) > len(self._rows) / 3
        self._allergens = AllergenCells(place, columns, self._rows, page.legend)
        self._carried = {index: "" for index in self._categories if self._is_written_once(index)}
        self._last: Entry | None = None
        self._flagged: list[Entry] = []
        self._unflagged: list[Entry] = []
        self._flags = [at for at, column in enumerate(columns) if is_heading_word(column.heading, "modifier_flags")]
        self._kinds = [at for at, column in enumerate(columns) if column.role in ("category", "unknown", "ignore")]

    def _with(self, role: str) -> list[int]:
        """Korean and English columns come first."""
        indexes = [index for index, column in enumerate(self._columns) if column.role == role]
        return sorted(indexes, key=lambda index: self._columns[index].foreign)

    def _is_written_once(self, index: int) -> bool:
        """Whether a category stands only on the first row that it applies to."""
        return all(not cell or len(list(run)) == 1 for cell, run in groupby(row.cells[index] for row in self._rows))

    def _is_styled(self, row: Row) -> bool:
        text = row.filled[0]
        shouts = text.isupper() and len(text) > 3 and not HANGUL.search(text) and not self._in_capitals
        return shouts or row.spans or row.number in self._set_apart or is_styled_as_title(text)

    def read(self) -> None:
        for position, row in enumerate(self._rows):
            for index in self._carried:
                self._carried[index] = row.cells[index] or self._carried[index]
            if not any(map(str.isalnum, "".join(row.cells))) and not any(map(mark_kind, row.cells[1:])):
                continue  # a rule, such as "-----"
            if self._prices.takes_labels_from(row):
                self._page.sections = self._page.sections[-1:] and [self._page.sections[0]]
                self._page.sections += [title_in(row.cells[index]) for index in self._names if row.cells[index]]
            elif len(set(row.filled)) > 1 or not self._is_heading_or_note(row, self._rows[position + 1 : position + 3]):
                self._read_dishes(row)
        self._allergens.finish(self._options.covers)
        self._findings.problems += self._prices.problems + self._allergens.problems
        self._findings.problems += hide_modifiers(self._page.sheet.place, self._flagged, self._unflagged)

    def _is_heading_or_note(self, row: Row, following: Sequence[Row]) -> bool:
        """Deals with a row that has one text, unless it is a dish or a part of one."""
        text = row.filled[0]
        index = row.cells.index(text)
        if index in self._ids and not self._names:
            return False  # a dish's number, with nothing filled in yet
        if self._numbered and read_name(text.split("\n")[0], self._page.legend, True).numbers:
            return False
        if self._columns[index].role not in ("name", "category", "id", "unknown", "ignore") and self._last and index:
            return False
        if len(row.filled) > 1 and self._columns[row.cells.index(text, index + 1)].role not in ("name", "category"):
            return False  # 우유 | 우유
        if is_sentence(text) or declared_in(text, self._page.legend).levels:
            if self._last and index in self._names and self._describes_last(text, following):
                self._last.descriptions.append(text)
                self._last.claims.add(declared_in(text, self._page.legend))
            elif (
                index in self._names
                and not is_sentence(text)
                and read_name(text, self._page.legend, False).text != text
            ):
                return False
            else:
                self._page.note(row, self._findings)
            return True
        if self._priced and self._is_short_note(text, following):
            self._page.note(row, self._findings)
            return True
        heads_rows = any(len(later.filled) > 1 for later in following)
        unstyled = self._priced and heads_rows and not self._titles_are_styled and not self._categories
        if index in self._names and not (self._is_styled(row) or unstyled):
            return False
        self._page.passed_over += looks_like_a_dish(text)
        self._page.sections, self._last = [title_in(text)], None
        return True

    def _is_short_note(self, text: str, following: Sequence[Row]) -> bool:
        # Between two dishes, "Weekends only" is the title of those below.
        is_between_dishes = self._last and following and len(following[0].filled) > 1
        if text[0] not in "*(-" and (is_styled_as_title(text) or (is_between_dishes and hours_in(text).periods)):
            return False
        return reads_as_note(text)

    def _describes_last(self, text: str, following: Sequence[Row]) -> bool:
        """Some menus put a dish's description on the row below it."""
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
        place = f"{self._page.sheet.place}, row {row.number}"
        cells = [
            row.cells[index]
            for index in self._names
            if row.cells[index] and mark_kind(row.cells[index]) not in ("no", "unknown")
        ]
        first = next(filter(None, row.cells))
        if is_heading_word(cells[0] if cells else first, "not_dishes"):
            self._page.note(row, self._findings)
        elif first.endswith(":") and column_for(first).role == "ignore":
            self._page.note(row, self._findings)  # "Reviewed on: | 1 May"
        elif not cells:
            self._read_nameless(row, place)
        elif self._numbered and not self._priced and "\n" in cells[0]:
            for line in cells[0].split("\n"):
                self._add(row, place, [read_name(line, self._page.legend, True)])
        else:
            self._add(row, place, [read_name(cell, self._page.legend, self._numbered) for cell in cells])

    def _read_nameless(self, row: Row, place: str) -> None:
        """A row with no name goes on with the dish above, or belongs to the one with its number."""
        has_id = any(row.cells[index] for index in self._ids)
        if not self._names and has_id:
            self._add(row, place, [])
        elif self._last and not has_id and not any(row.cells[i] for i in self._categories if i in self._carried):
            self._findings.problems.append(
                f"{place}: has no name, so it is read as more of {quoted(self._last.names[0])}."
            )
            above = self._last
            entry = self._add(row, place, [Name(name) for name in above.names])
            entry.hidden |= above.hidden
            entry.claims.sold_out |= above.is_struck
        else:
            self._page.passed_over += 1
            self._findings.problems.append(f"{place}: skipped {quoted(' '.join(row.filled))}, which has no name.")

    def _add(self, row: Row, place: str, names: Sequence[Name]) -> Entry:
        cells = row.cells
        entry = Entry(place, [name.text for name in names] + [alias for name in names for alias in name.aliases])
        entry.table, entry.hidden = self._id, self._page.sheet.hides(row)
        entry.is_struck = any(cells[index].startswith("~~") for index in self._names)
        (self._flagged if self._is_flagged_as_modifier(row) else self._unflagged).append(entry)
        entry.id = next((cells[index] for index in self._ids), "")
        own = [cells[index] or self._carried.get(index, "") for index in self._categories]
        entry.categories = [title_in(text) for text in own if text and not mark_kind(text)] or list(self._page.sections)
        for text in (cells[index] for index in self._descriptions):
            if text and not mark_kind(text) and text not in entry.names and not text.startswith("~~"):
                (entry.extras if _is_add_on(text) else entry.descriptions).append(_unwrapped(text))
        entry.descriptions += filter(None, (shared_fryer_in(cells[index]) for index in self._lists))
        entry.extras += self._extras_in(cells)
        entry.details = [
            (self._columns[i].heading, cells[i]) for i in self._details if cells[i] and len(cells[i]) < 200
        ]
        self._prices.read(row, entry)
        entry.claims = self._allergens.read(row, ", ".join(name.numbers for name in names if name.numbers))
        for name in names:
            for claims in name.claims:
                entry.claims.add(claims)
            if name.strange_codes:
                self._findings.problems.append(
                    f"{place}: no legend explains {quoted(name.strange_codes)} after the name. If it stands for "
                    "allergens, say which under [legend] in menu.toml."
                )
        self._findings.add(entry)
        self._page.entries.append(entry)
        self._last = entry if names else None
        return entry

    def _is_flagged_as_modifier(self, row: Row) -> bool:
        """A till lists "No onions" among its items, and flags it by a yes, a type or the name of its sheet."""
        kinds = (self._page.sheet.title, *(row.cells[index] for index in self._kinds))
        return any(is_heading_word(kind, "modifiers") for kind in kinds if kind) or any(
            mark_kind(row.cells[index]) in ("yes", "ticks", "circles") for index in self._flags
        )

    def _extras_in(self, cells: Sequence[str]) -> list[str]:
        """An add-on's price goes with its name in the column before, or else with its own heading."""
        extras: dict[int, str] = {}
        for index in (index for index in self._extras if cells[index] and not mark_kind(cells[index])):
            name = extras.pop(index - 1, self._columns[index].heading) if is_price(cells[index]) else ""
            extras[index] = f"{name} {cells[index]}".strip()
        return list(extras.values())


def _set_apart(rows: Sequence[Row]) -> set[int]:
    """The rows of one cell that follow an empty row, in a table whose dishes don't; with the first, if it is alike."""
    after_gap = [row for before, row in pairwise(rows) if row.number > before.number + 1]
    lone = {row.number for row in after_gap if len(row.filled) == 1}
    if len(lone) * 2 <= len(after_gap):
        return set()
    return lone | {row.number for row in rows[:1] if len(row.filled) == 1}


def _unwrapped(text: str) -> str:
    """A line break is only wrapping, unless it may set off a note."""
    has_note = "\n" in text and any(hints_at(topic, text) for topic in ("add_ons", "minimum", "hours", "sold_out"))
    return text if has_note else text.replace("\n", " ")


def _is_add_on(text: str) -> bool:
    """ "(Add cheese 1.50)" or "치즈 추가 1,000원", with nothing else that could be in the dish as served."""
    found = may_say(text, "add_on") if len(text) < 80 else None
    if not found or not any(map(str.isdigit, text)) or ". " in text.replace("Rs. ", ""):
        return False
    if HANGUL.search(found.meanings[0]):
        return len(text[: found.start].split()) < 3 and "," not in text[: found.start]
    return found.meanings[0].startswith("add") and found.start < 2
