"""Checks shared by the office formats. Each is a zip archive or an OLE file, which a library parses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import DocumentError
from ..archives import check_archive
from ..limits import MAX_UNPACKED_BYTES

ENCRYPTED = "it is encrypted. Save a copy with no password."
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def checked_bytes(path: Path) -> bytes:
    data = path.read_bytes()
    check_container(data, MAX_UNPACKED_BYTES)
    return data


def check_container(data: bytes, most_unpacked: int) -> None:
    # Office wraps a file with a password in an OLE container, under this stream name.
    if data.startswith(OLE_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise DocumentError(ENCRYPTED)
    try:
        check_archive(data, most_unpacked)
    except ValueError as error:
        raise DocumentError(f"{error}.") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn any parser error into `DocumentError`. Damaged input can cause any error, and must not stop other files."""
    try:
        yield
    except DocumentError:
        raise
    except Exception as error:
        raise DocumentError(f"it is corrupt, or not {kind}. Save or download it again.") from error
