"""Groups the lines of a text menu into dishes.

The lines around a plain line decide whether it is a name, a section title or a description.
"""

from collections.abc import Sequence
from itertools import chain

from .attributes import allergen_names, declared_in, level_in
from .headings import ALLERGEN_ROLES, column_for
from .legend import find_legend
from .lines import Fields, MenuLine, name_and_description, parse_lines
from .phrases import name_key, says, says_only, unbracketed
from .prices import is_price_on_request
from .sheet_context import is_sentence, is_styled_as_title
from .sheets import MAX_CELL_LENGTH, Sheet, rows_from


def sheet_from_lines(place: str, numbered: Sequence[tuple[int, str]]) -> Sheet:
    """Return a sheet with a row for each dish, each note and each line of a legend."""
    plain_rows = rows_from(place, ((number, [text.replace("**", "").strip(" -#>")]) for number, text in numbered))
    _, in_legend = find_legend(plain_rows)
    records = _LineGrouper(
        parse_lines((number, "" if number in in_legend else text) for number, text in numbered)
    ).records
    if not _are_a_menu([record for _, record in records if "Category" in record]):
        records = [(row.number, {"Name": f"※ {row.cells[0]}"}) for row in plain_rows if row.number not in in_legend]
    headings = list(dict.fromkeys(["Name", "Category", "Price", *(key for _, record in records for key in record)]))
    rows = ((number, [record.get(heading, "") for heading in headings]) for number, record in records)
    legend = ((row.number, row.cells) for row in plain_rows if row.number in in_legend)
    return Sheet(place, rows_from(place, chain([(0, headings)], rows, legend)))


def _are_a_menu(dishes: Sequence[dict[str, str]]) -> bool:
    """Return whether the items have prices or allergens. Other documents have lists too, but without those."""
    if any(column_for(key).role in ALLERGEN_ROLES for dish in dishes for key in dish):
        return True
    if any(declared_in(text, {}).levels for dish in dishes if "Price" not in dish for text in dish.values()):
        return True
    return sum("Price" in dish for dish in dishes) * 2 >= len(dishes)


class _LineGrouper:
    def __init__(self, lines: Sequence[MenuLine]) -> None:
        self.records: list[tuple[int, dict[str, str]]] = []
        self._section = ""
        self._dish: dict[str, str] = {}
        """The dish that lines are being added to. It is empty after a title."""
        self._first_line: MenuLine | None = None
        self._names: set[str] = set()
        self._name_distance = 0
        """How many lines the last dish's name was above its first field."""
        pending: list[MenuLine] = []
        for line in lines:
            if line.kind != "fields":
                pending.append(line)
                continue
            self._add_plain_lines(pending, line)
            self._add_field_line(line)
            pending = []
        self._add_plain_lines(pending, None)

    def _add_field_line(self, line: MenuLine) -> None:
        fields = dict(line.fields)
        if "Name" in fields:
            self._begin_dish(line, line.fields)
        elif list(fields) == ["Category"] and (line.after_gap or not self._dish):
            self._section, self._dish = fields["Category"], {}
        elif self._dish:
            self._add(line.fields)
        else:
            self._add_note(line)

    def _begin_dish(self, line: MenuLine, fields: Fields) -> None:
        self._dish, self._first_line = {"Category": self._section}, line
        self.records.append((line.number, self._dish))
        self._add(fields)
        self._names.add(name_key(self._dish["Name"]))

    def _add(self, fields: Fields) -> None:
        for key, value in fields:
            earlier = "" if key == "Category" else self._dish.get(key, "")
            if len(earlier) <= MAX_CELL_LENGTH:  # A longer cell is refused later, so stop growing it.
                self._dish[key] = (" / " if key == "Price" else "\n").join(filter(None, [earlier, value]))

    def _add_note(self, line: MenuLine) -> None:
        self.records.append((line.number, {"Name": f"※ {line.text}"}))

    def _add_plain_lines(self, pending: Sequence[MenuLine], following: MenuLine | None) -> None:
        name = self._name_among(pending, following)
        if name is not None:
            self._name_distance = len(pending) - name
        for position, line in enumerate(pending):
            in_block = name is not None and position > name
            if line.kind == "note":
                self._add_note(line)
            elif position == name or (not in_block and self._is_listed_dish(line)):
                (_, text), (_, rest) = name_and_description(line.text)
                self._begin_dish(
                    line, [("Name", text), ("Allergens" if _lists_allergens(rest) else "Description", rest)]
                )
            elif not in_block and self._is_title(line, is_last=following is None and line is pending[-1]):
                self._section, self._dish = "" if says_only(line.text, "contains") else line.text, {}
            elif in_block or self._goes_with_dish(line):
                is_list = level_in(line.text) and allergen_names(line.text)
                self._add([("Allergens" if is_list else "Description", line.text)])
            else:
                self._add_note(line)

    def _name_among(self, pending: Sequence[MenuLine], following: MenuLine | None) -> int | None:
        """Return the index of the line that names the dish of the `following` fields.

        Return None if those fields belong to the current dish.
        """
        if following is None or "Name" in dict(following.fields):
            return None
        key = following.fields[0][0]
        if key == "Category" and following.after_gap:
            return None
        short = [at for at, line in enumerate(pending) if _could_be_a_name(line)]
        short = [at for at in short if at == short[-1] or not is_styled_as_title(pending[at].text)]
        marked = max((at for at in short if pending[at].marked), default=-1)
        below = [at for at in short if at > marked]
        # Below a heading, a word or two is the name and the heading its section.
        is_section = any(len(pending[at].text.split()) < 4 and "," not in pending[at].text for at in below)
        if marked >= 0 and not (pending[marked].heading and is_section):
            return marked
        opening = [at for at in below if pending[at].after_gap or (at and is_styled_as_title(pending[at - 1].text))]
        if opening:
            return opening[-1]
        if self._dish and key not in self._dish and marked < 0:
            return None
        expected = len(pending) - self._name_distance
        return expected if expected in below else next(iter(below), None)

    def _is_listed_dish(self, line: MenuLine) -> bool:
        """Return whether the line is a dish with no price: "- Soup (contains milk)", "김치찌개: 돼지고기, 대두"."""
        (_, name), (_, rest) = name_and_description(line.text)
        if line.heading or is_sentence(unbracketed(name)) or level_in(unbracketed(name)) or says(name, "everything"):
            return False
        if _lists_allergens(rest) and name_key(name) in self._names:
            return True
        if self._dish and (peer := self._first_line):
            if (line.bullet, line.marked, line.indent) != (peer.bullet, peer.marked, peer.indent):
                return False
            if "Price" in self._dish and not (line.bullet or line.marked):
                return is_price_on_request(rest)
        return line.bullet or _lists_allergens(rest) or (line.marked and bool(rest))

    def _is_title(self, line: MenuLine, is_last: bool) -> bool:
        if declared_in(line.text, {}).levels or (is_sentence(line.text) and not line.heading):
            return False
        if line.heading or is_styled_as_title(line.text):
            return True
        if is_last or line.bullet or (self._dish and self._first_line and self._first_line.heading):
            return False
        return line.after_gap or line.marked or not self._dish or (line.text.isupper() and "," not in line.text)

    def _goes_with_dish(self, line: MenuLine) -> bool:
        if not (self._dish and self._first_line) or line.text.startswith("※"):
            return False
        if says(line.text, "everything") and (line.after_gap or declared_in(line.text, {}).levels):
            return False
        # After a gap, a warning may be about this dish or about all. As a note it counts for all.
        is_indented = line.indent > self._first_line.indent
        return not line.after_gap or is_indented or self._first_line.heading


def _could_be_a_name(line: MenuLine) -> bool:
    return line.kind == "plain" and (line.marked or not is_sentence(name_and_description(line.text)[0][1]))


def _lists_allergens(text: str) -> bool:
    return bool(allergen_names(text)) or says_only(text, "none")
