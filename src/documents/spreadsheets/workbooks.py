"""Opens a workbook. Its content decides the format, not its file name."""

from collections.abc import Iterator

from ...errors import DocumentError
from ..formats.containers import OLE_SIGNATURE, check_container, parsing
from ..formats.package import Package
from ..limits import MAX_CELLS, MAX_UNPACKED_BYTES
from . import ods, xls, xlsx
from .worksheet import Worksheet


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", OLE_SIGNATURE))


def worksheets(data: bytes, most_unpacked: int = MAX_UNPACKED_BYTES) -> list[Worksheet]:
    """Return the sheets of an xlsx, xls or ods file, including hidden ones, or raise `DocumentError`."""
    check_container(data, most_unpacked)
    sheets: list[Worksheet] = []
    cells = 0
    with parsing("a workbook"):
        for sheet in _read(data):
            sheets.append(sheet)
            if (cells := cells + sheet.size) > 2 * MAX_CELLS:
                raise DocumentError(f"its sheets together are past the limit of {2 * MAX_CELLS:,} cells. Split it.")
    return sheets


def _read(data: bytes) -> Iterator[Worksheet]:
    if data.startswith(OLE_SIGNATURE):
        yield from xls.read(data)
        return
    package = Package(data)
    yield from (ods if "content.xml" in package.names else xlsx).read(package)
