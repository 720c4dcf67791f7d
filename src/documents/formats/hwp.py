"""HWP 5, the Hangul word processor's binary format.

hwp-hwpx-parser opens the file and splits it into records. Its own text output shifts the cells beside a merged one
and lets the bytes of control codes through as characters, so paragraphs and tables are taken from the records.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hwp_hwpx_parser import HWP5Reader

from ...errors import DocumentError
from ..blocks import Block
from ..limits import MAX_UNPACKED_BYTES
from ..merged_cells import Cell, cell_blocks
from ..outline import outlined
from . import hwpx
from .containers import ENCRYPTED, OLE_SIGNATURE, checked_bytes, parsing

_TEXT, _CONTROL, _LIST, _TABLE = 67, 71, 72, 77
_COMPRESSED, _PASSWORD, _FOR_DISTRIBUTION, _DRM = 1, 2, 4, 16
_NOT_BODY = (b"head", b"foot", b"tcmt")  # Running headers and footers, and hidden comments.
_WIDE_CONTROL = re.compile(r"([\x01-\x09\x0b\x0c\x0e-\x17]).{3,6}\1", re.DOTALL)
_SPECIAL = {0x18: "-", 0x1E: " ", 0x1F: " "}


@dataclass
class _Record:
    tag: int
    data: bytes
    children: list["_Record"] = field(default_factory=list)


def read(path: Path) -> Iterator[Block]:
    if not checked_bytes(path).startswith(OLE_SIGNATURE):
        yield from hwpx.read(path)  # People rename one kind to the other.
        return
    with parsing("an HWP 5 document"), HWP5Reader(str(path)) as document:
        for section in _sections(document):
            yield from outlined(_blocks(_tree(document._parse_records(section))))


def _sections(document: HWP5Reader) -> Iterator[bytes]:
    streams = document._open()
    flags = streams.openstream("FileHeader").read()[36]
    if flags & (_PASSWORD | _DRM):
        raise DocumentError(ENCRYPTED)
    if flags & _FOR_DISTRIBUTION:
        raise DocumentError(
            "it was saved for distribution (배포용), which encrypts its text. Use the original or a PDF."
        )
    room = MAX_UNPACKED_BYTES
    for number in document._iter_sections():
        data = streams.openstream(f"BodyText/Section{number}").read()
        if flags & _COMPRESSED:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, room + 1)
        room -= len(data)
        if room < 0:
            raise DocumentError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:.0f} MB.")
        yield data


def _tree(records: Iterator[tuple[int, int, bytes]]) -> list[_Record]:
    path = [_Record(0, b"")]
    for tag, level, data in records:
        del path[level + 1 :]
        path[-1].children.append(record := _Record(tag, data))
        path.append(record)
    return path[0].children


def _blocks(records: list[_Record]) -> Iterator[Block]:
    for record in records:
        control = record.data[:4][::-1] if record.tag == _CONTROL else None
        if record.tag == _TEXT:
            text = _WIDE_CONTROL.sub(lambda code: " " * (code[1] == "\t"), record.data.decode("utf-16-le", "replace"))
            yield from map(Block, text.translate(_SPECIAL).splitlines())
        elif control == b"tbl ":
            yield from _table(record.children)
        elif control not in _NOT_BODY:
            yield from _blocks(record.children)


def _table(records: list[_Record]) -> Iterator[Block]:
    """First any caption, then the table's own record, then each cell's place followed by its paragraphs."""
    start = [record.tag for record in records].index(_TABLE)
    yield from _blocks(records[:start])
    cells: list[Cell] = []
    for record in records[start + 1 :]:
        if record.tag == _LIST:
            column, row, columns, rows = struct.unpack_from("<4H", record.data, 8)
            cells.append(Cell([], row, column, rows, columns))
        elif cells:
            cells[-1].blocks.extend(_blocks([record]))
    yield from cell_blocks(cells)
