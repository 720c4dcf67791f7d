"""Converts text, CSV and Markdown files to sheets, so that the same rules apply to every kind of file."""

import re
from itertools import groupby

from ...documents.spreadsheets import separator_of
from ...errors import MenuError
from .headings import is_header
from .line_grouping import sheet_from_lines
from .prices import is_price
from .sheets import MAX_ROWS, Sheet, delimited_sheet, rows_from, tidy

_STRUCK_NAME_AND_PRICE = re.compile(r"~~([^~|\d]{0,200}?)([^\w~|]{0,20}\d[^~|]{0,200})~~")
_TABLE_DIVIDER = re.compile(r"\|? ?:?-+:? ?(?:\| ?:?-+:? ?)+\|?|\| ?:?-+:? ?\|")


def text_sheets(name: str, text: str, is_csv: bool) -> list[Sheet]:
    lines = list(map(_with_only_names_struck, text.splitlines()))
    # Excel may save a million rows of commas, so a CSV's rows are counted as they are read.
    if not is_csv and len(lines) > MAX_ROWS:
        raise MenuError(f"{name} is past the limit of {MAX_ROWS:,} rows.")
    if any(_TABLE_DIVIDER.fullmatch(line.strip()) for line in lines if "|" in line and len(line) < 5000):
        return _markdown_sheets(name, lines)
    separator, share = separator_of(text)
    if separator == "," and not is_csv:
        _, share = separator_of(re.sub(r"(?<=\d),(?=\d{2,3}\b)", "", text))
    if share > (0 if is_csv else 0.5):
        sheet = delimited_sheet(name, text, separator)
        if is_csv or _is_table(sheet):
            return [sheet]
    aligned = [(number, re.split(r" {2,}|\t", line.strip())) for number, line in enumerate(lines, 1)]
    widths = [len(cells) for _, cells in aligned if len(cells) > 1]
    # Spaces can't show where an empty cell is, so they make columns only if every row is full.
    if len(widths) > 1 and len(set(widths)) == 1 and _has_header(sheet := Sheet(name, rows_from(name, aligned))):
        return [sheet]
    return [sheet_from_lines(name, list(enumerate(lines, 1)))]


def _with_only_names_struck(line: str) -> str:
    """In a line that is fully struck out, keep only the name struck out.

    The line then still reads as a dish, which is sold out, and the lines below it don't join another dish.
    """
    if "~~" not in line or re.search(r"\w", "".join(line.split("~~")[::2])):
        return line
    return _STRUCK_NAME_AND_PRICE.sub(lambda found: f"~~{found[1]}~~{found[2]}" if found[1] else found[2], line)


def _has_header(sheet: Sheet) -> bool:
    return any(is_header(row, first=True) and ":" not in row.filled[0].rstrip(":") for row in sheet.rows[:5])


def _is_table(sheet: Sheet) -> bool:
    if _has_header(sheet):
        return True
    rows = [row.cells for row in sheet.rows[:200] if len(row.filled) > 1]
    bulleted = sum(cells[0].startswith(("- ", "* ", "• ")) or ": " in cells[0] for cells in rows)
    return (
        len(rows) > 1
        and not bulleted
        and any(sum(map(is_price, cells)) > 0.7 * len(rows) for cells in list(zip(*rows, strict=True))[1:])
    )


def _markdown_sheets(name: str, lines: list[str]) -> list[Sheet]:
    sheets = []
    outside_tables: list[tuple[int, str]] = []
    title = ""
    for has_bars, run in groupby(enumerate(lines, 1), key=lambda numbered: "|" in numbered[1]):
        block = list(run)
        if has_bars and any(_TABLE_DIVIDER.fullmatch(line.strip()) for _, line in block):
            rows = [(number, _cells(line)) for number, line in block if not _TABLE_DIVIDER.fullmatch(line.strip())]
            sheets.append(Sheet(name, rows_from(name, rows), title))
        else:
            outside_tables += block
            title = next(
                (tidy(line.strip("#* ")) for _, line in reversed(block) if line.startswith(("#", "**"))), title
            )
    return [*sheets, sheet_from_lines(name, outside_tables)]


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [re.sub(r"\*\*|__|`", "", cell).replace("\\|", "|") for cell in cells]
