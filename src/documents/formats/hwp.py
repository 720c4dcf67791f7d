"""Hangul word processor files, HWP 5 and HWPX."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hwp_hwpx_parser import ExtractOptions, HWP5Reader, HWPXReader, ImageMarkerStyle

from ...errors import DocumentError
from ..blocks import Block
from ..tables import table_blocks
from .containers import ENCRYPTED, OLE_SIGNATURE, checked_bytes, parsing

_NOTE_MARK = re.compile(r"\[(?:\^e?|MEMO:)\d+\]")
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def read(path: Path) -> Iterator[Block]:
    reader = HWP5Reader if checked_bytes(path).startswith(OLE_SIGNATURE) else HWPXReader
    with parsing("an HWP 5 or HWPX document"), reader(str(path)) as document:
        if document.is_encrypted():
            raise DocumentError(ENCRYPTED)
        found = document.extract_text_with_notes(ExtractOptions(image_marker=ImageMarkerStyle.NONE))
    for is_table, lines in groupby(_NOTE_MARK.sub("", found.text).split("\n"), lambda line: line.startswith("| ")):
        yield from _table(list(lines)) if is_table else map(Block, lines)
    yield from (Block(note.text) for note in found.notes)


def _table(lines: list[str]) -> Iterator[Block]:
    """The parser writes a table as Markdown."""
    rows = [[cell.replace("\\|", "|") for cell in _CELL_EDGE.split(line)[1:-1]] for line in lines]
    return table_blocks(row for row in rows if set(row) != {" --- "})
