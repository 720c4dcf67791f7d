"""Reads HWP 5, the Hangul word processor's binary format, by converting it to HWPX elements."""

import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from olefile import OleFileIO

from ....errors import DocumentError
from ...blocks import Block, Unread
from ...limits import MAX_UNPACKED_BYTES
from ..containers import ENCRYPTED, OLE_SIGNATURE, checked_bytes, parsing
from . import hwpx, records

_COMPRESSED, _PASSWORD, _FOR_DISTRIBUTION, _DRM = 1, 2, 4, 16


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    if not data.startswith(OLE_SIGNATURE):
        yield from hwpx.read(path)  # People rename one kind to the other.
        return
    with parsing("an HWP 5 document"), OleFileIO(io.BytesIO(data)) as file:
        styles, *sections = _streams(file)
        yield from hwpx.HwpxReader(records.head(styles)).read(map(records.section, sections))


def _streams(file: "OleFileIO[str]") -> Iterator[bytes]:
    """Yield the styles, and then each section. `BodyText` has the text with tracked changes accepted."""
    flags = file.openstream("FileHeader").read()[36]
    if flags & (_PASSWORD | _DRM):
        raise DocumentError(ENCRYPTED)
    if flags & _FOR_DISTRIBUTION:
        raise DocumentError(
            "it was saved for distribution (배포용), which encrypts its text. Use the original or a PDF."
        )
    sections = [name for name in map("/".join, file.listdir()) if re.fullmatch(r"BodyText/Section\d+", name)]
    room = MAX_UNPACKED_BYTES
    for name in ["DocInfo", *sorted(sections, key=lambda name: (len(name), name))]:
        data = file.openstream(name).read() if file.exists(name) else b""
        if flags & _COMPRESSED:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, room + 1)
        room -= len(data)
        if room < 0:
            raise DocumentError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:.0f} MB.")
        yield data
