"""The largest, smallest, sum and average of a table's columns, worked out from all its rows."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import takewhile

from .. import words
from ..documents.sentences import CELL_SEPARATOR
from ..documents.text_styles import SUPERSCRIPT_DIGITS
from ..text.language import Language
from .results import Hit, Searchable
from .stores.protocol import number_of
from .terms import terms

MOST_PASSAGES = 2700
"""The limit on each side of the hit. A longer table gets no totals, since those of a part would be wrong."""
MOST_COLUMNS, MOST_TIES, LONGEST_NAME = 6, 3, 60

Row = dict[str, str]
_YEAR = re.compile(r"(?:19|20)\d\d년?")
_AMOUNT = re.compile(
    r"(?P<minus>[-−(]?)(?P<sign>[$€£₩¥]?) ?(?P<number>(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,9})?)"
    r" ?(?P<unit>[^\d()]{0,12})\)?"
)


def totals(collection: Searchable, hit: Hit, question: str, language: Language) -> Hit | None:
    """A passage with a line for each column of numbers in the hit's table, if it has one."""
    columns = max(map(_row, hit["text"].splitlines()), key=len)
    rows = _table(_section(collection, hit), set(columns)) if columns else []
    asked = set(terms(question))
    numeric = [name for name in dict.fromkeys(name for row in rows for name in row) if _amounts(rows, name)]
    numeric = sorted(numeric, key=lambda name: -len(asked.intersection(terms(name))))[:MOST_COLUMNS]
    lines = [
        _line(chosen, column, among, language)
        for among, chosen in [*_groups(rows, asked, language), ("", rows)]
        for column in numeric
        if _amounts(chosen, column)
    ]
    if not lines:
        return None
    computed = hit.copy()
    computed.update({"id": f"{hit['id']}-totals", "text": "\n".join(lines), "language": language, "computed": True})
    computed["column"] = numeric[0]
    return computed


def _section(collection: Searchable, hit: Hit) -> list[Hit]:
    """The passages around the hit that have its heading. Empty if there are too many."""
    before = _neighbours(collection, hit, -1)
    if before is None:
        return []
    after = _neighbours(collection, hit, 1)
    return [] if after is None else [*reversed(before), hit, *after]


def _neighbours(collection: Searchable, hit: Hit, step: int) -> list[Hit] | None:
    """The section's passages before (-1) or after (1) the hit, nearest first. `None` if there are too many."""
    found: list[Hit] = []
    at, size = number_of(hit["id"]), 2
    while len(found) <= MOST_PASSAGES:
        batch = collection.read(hit["source"], [at + step * (len(found) + n + 1) for n in range(size)])
        batch.sort(key=lambda passage: abs(number_of(passage["id"]) - at))
        run = list(takewhile(lambda passage: passage["heading"] == hit["heading"], batch))
        found += run
        if len(run) < size:
            return found
        size *= 4
    return None


def _table(section: list[Hit], columns: set[str]) -> list[Row]:
    """Return the rows with these columns, without the table's own totals, or no rows if it is unclear which belong."""
    lines = [line for passage in section for line in passage["text"].splitlines()]
    rows = {
        at: row
        for at, row in enumerate(map(_row, lines))
        if 2 * len(columns & row.keys()) > min(len(columns), len(row))
    }
    if not rows:
        return []
    # A line between rows may begin another table, or be part of a row. A lead-in is only repeated.
    above = set(lines[: min(rows)])
    if any(at not in rows and lines[at] not in above for at in range(min(rows), max(rows))):
        return []
    totals_words = set(words.load("documents")["total_rows"])
    labelled = [(_label_words(row), row) for row in rows.values()]
    *earlier_labels, last_label = (label for label, _ in labelled)
    # People often add up the columns in a last row, and give it no name.
    if earlier_labels and all(earlier_labels) and not last_label:
        return []
    data = [(label, row) for label, row in labelled if "".join(label) not in totals_words]
    # "Total revenue" may be a total, and "Total Care" a product.
    return [] if any(totals_words.intersection(label) for label, _ in data) else [row for _, row in data]


def _row(line: str) -> Row:
    """Parse a line such as `Region: Asia | Meals: 60,000`. A line that is not a row gives an empty dictionary."""
    cells = (cell.partition(": ") for cell in line.split(CELL_SEPARATOR))
    row = {name if value else "": value or name for name, _, value in cells}
    return row if CELL_SEPARATOR in line and row.keys() - {""} else {}


def _label_words(row: Row) -> list[str]:
    """Return the words that name the row, without punctuation or footnote marks."""
    label = next(filter(_is_label, row.values()), "")
    return re.sub(rf"[^\w-]|[{SUPERSCRIPT_DIGITS}]", " ", label).casefold().split()


def _is_label(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell)) or not _AMOUNT.fullmatch(cell)


def _amounts(rows: list[Row], column: str) -> list[tuple[Decimal, Row]]:
    """Return the column's numbers with their rows, but only if all its values are numbers in one unit."""
    filled = [row for row in rows if row.get(column, "-").casefold() not in words.load("documents")["empty_cells"]]
    found = [match for row in filled if (match := _AMOUNT.fullmatch(row[column]))]
    if not column or len(found) < max(len(filled), 2) or len({(one["sign"], one["unit"]) for one in found}) > 1:
        return []
    return [
        (Decimal(one["number"].replace(",", "")) * (-1 if one["minus"] else 1), row)
        for one, row in zip(found, filled, strict=True)
    ]


def _groups(rows: list[Row], asked: set[str], language: Language) -> Iterator[tuple[str, list[Row]]]:
    """The rows that share a value which the question names, such as a region."""
    shared = Counter(cell for row in rows for cell in row.items() if cell[0] and _is_label(cell[1]))
    named = [
        (column, value)
        for (column, value), count in shared.items()
        if 1 < count < len(rows) and terms(value) and asked.issuperset(terms(value))
    ]
    for column, value in named[:2]:
        among = words.load("citations")["among"][language].format(column=column, value=value)
        yield among, [row for row in rows if row.get(column) == value]


def _line(rows: list[Row], column: str, among: str, language: Language) -> str:
    amounts = _amounts(rows, column)
    values = [value for value, _ in amounts]
    written = _AMOUNT.fullmatch(amounts[0][1][column])
    assert written

    def shown(value: Decimal) -> str:
        return f"{'-' if value < 0 else ''}{written['sign']}{abs(value):,f}{written['unit']}"

    def with_rows(value: Decimal) -> str:
        tied = [row for amount, row in amounts if amount == value]
        names = [_name(row, column) for row in tied[:MOST_TIES]]
        if len(tied) > MOST_TIES:
            names.append("…")
        return f"{tied[0][column]} ({' / '.join(names)})"

    phrases, total = words.load("citations"), sum(values, Decimal())
    extremes = {"largest": with_rows(max(values)), "smallest": with_rows(min(values))}
    line: str = phrases["extremes"][language].format(column=column, count=len(values), among=among, **extremes)
    average = (total / len(values)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    if not all(_YEAR.fullmatch(row[column]) for _, row in amounts):
        line += phrases["sums"][language].format(sum=shown(total), average=shown(average))
    return f"{line}."


def _name(row: Row, column: str) -> str:
    """Name a row by its first cell and its first cell with no digits, since the first may be only a number."""
    others = [cell for name, cell in row.items() if name != column]
    worded = [cell for cell in others if not any(map(str.isdigit, cell))]
    return ", ".join(dict.fromkeys(others[:1] + worded[:1]))[:LONGEST_NAME]
