"""What the office formats share: each is a zip archive or an OLE file, opened by another project's parser."""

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
    """A parser may raise anything at damaged input, and one bad file must not stop the others."""
    try:
        yield
    except DocumentError:
        raise
    except Exception as error:
        raise DocumentError(f"it is corrupt, or not {kind}. Save or download it again.") from error
