"""Reads a CSV or TSV file as one table."""

from collections.abc import Iterator
from pathlib import Path

from ..blocks import Block
from ..spreadsheets import delimited_rows, separator_of
from ..tables import table_blocks
from .text import text_of


def read(path: Path) -> Iterator[Block]:
    text = text_of(path)
    return table_blocks(delimited_rows(text, separator_of(text)[0]), has_header=True, merges=False)
