"""Reads CSV and similar files, with any common separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from ...errors import DocumentError

SEPARATORS = "\t;|,"
_SAMPLED_CHARACTERS = 20_000
_HINT = re.compile(r'\A"?sep=(.)"?(?=\s)', re.IGNORECASE)  # Excel's way to declare the separator.


def separator_of(text: str) -> tuple[str, float]:
    """Return the separator that gives the most lines an equal number of cells, and the share of such lines.

    `csv.Sniffer` is not used, because it fails on a title row.
    """
    if declared := _HINT.match(text):
        return declared[1], 1.0
    shares = {}
    for separator in SEPARATORS:
        widths = [len(cells) for cells in _rows(text[:_SAMPLED_CHARACTERS], separator) if any(map(str.strip, cells))]
        counts = Counter(width for width in widths if width > 1)
        # Rows that leave off their empty cells count for half.
        shares[separator] = (max(counts.values(), default=0) + counts.total()) / (2 * len(widths) or 1)
    # Commas are also in prices and lists, so another separator wins if it does nearly as well.
    best = max(shares, key=lambda separator: shares[separator] * (0.75 if separator == "," else 1))
    return best, shares[best]


def delimited_rows(text: str, separator: str) -> Iterator[list[str]]:
    """Yield every row, including empty ones. Raise `DocumentError` rather than lose a part of the file."""
    text = _HINT.sub("", text)
    _check_quotes(text, separator)
    try:
        yield from _rows(text, separator)
    except csv.Error as error:
        raise DocumentError(f"it is not valid CSV ({error}). Look for a quote left open.") from error


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _check_quotes(text: str, separator: str) -> None:
    """Refuse a quote that is never closed. It would join the later rows into one cell, or the file is incomplete."""
    mark = re.escape(separator)
    cell = rf'(?:^|(?<=[{mark}\r])) *+"(?P<text>(?:[^"]|"")*+)(?:(?P<closed>" *+(?=[{mark}\r\n]|\Z))|(?P<last>\Z))?'
    for quoted in re.finditer(cell, text, re.MULTILINE):
        takes_more_lines = quoted["closed"] is None and re.search(r"[\r\n][^\S\r\n]*+\S", quoted["text"])
        if takes_more_lines or quoted["last"] is not None:
            line = len(text[: quoted.start("text")].splitlines())
            advice = (
                "so the lines after it become one cell. Close it."
                if takes_more_lines
                else "at the end of the file. Is it cut short?"
            )
            raise DocumentError(f"line {line}: a quote is left open, {advice}")
