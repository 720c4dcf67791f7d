"""CSV and its kin, with whichever separator the file was saved with."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ...errors import DocumentError
from ..blocks import Block
from ..tables import table_blocks
from .text import text_of

SEPARATORS = "\t;|,"
SAMPLED_ROWS = 200


def read(path: Path) -> Iterator[Block]:
    text = text_of(path)
    if text[:4].lower() == "sep=":  # Excel's own hint
        text = text.partition("\n")[2]
    separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    rows = _rows(text, separator)
    try:
        yield from table_blocks(rows, headed=True)
    except csv.Error as error:
        raise DocumentError(f"it is not valid CSV ({error}). Look for a quotation mark left open.") from error


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells. `csv.Sniffer` fails on a title row."""
    try:
        widths = Counter(len(row) for row in islice(_rows(text, separator), SAMPLED_ROWS) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)
