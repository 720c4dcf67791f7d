"""Questions as a CSV file."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import tzinfo

from .listing import QuestionGroup

COLUMNS = ("time", "assistant", "section", "problem", "rating", "times_asked", "question", "reply", "thread")
FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_of(groups: Iterable[QuestionGroup], names: Mapping[str, str], zone: tzinfo) -> bytes:
    """`names` maps assistants' ids to names. Without the BOM, Korean Excel would read CP949. This call blocks."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for group in groups:
        for asked in group.asked:
            cells = {
                **dict(asked),
                "time": f"{asked.at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
                "assistant": names.get(asked.assistant, asked.assistant),
                "section": group.section,
                "times_asked": len(group.asked),
            }
            writer.writerow(as_text(str(cells[column] or "")) for column in COLUMNS)
    return text.getvalue().encode("utf-8-sig", "replace")


def as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet might run as a formula, even after invisible characters."""
    seen = (letter for letter in unicodedata.normalize("NFKC", cell) if unicodedata.category(letter)[0] not in "CZ")
    return f"'{cell}" if next(seen, "") in FORMULA_SIGNS else cell
