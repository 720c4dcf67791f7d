"""Office files are zip archives, and a small one can unpack to more than the machine holds."""

import io
import re
import zipfile
import zlib

MAX_MEMBERS = 20_000
_CHUNK = 1 << 20


def check_archive(data: bytes, limit: int) -> None:
    """Raises `ValueError` for a zip archive that is damaged or unpacks to over `limit` bytes. Other data passes."""
    if not data.startswith(b"PK\x03\x04") and not zipfile.is_zipfile(io.BytesIO(data)):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise ValueError(f"it holds {len(members):,} parts, and the limit is {MAX_MEMBERS:,}")
            if sum(member.file_size for member in members) > limit:
                raise ValueError(f"it unpacks to more than the limit of {limit / 1e6:,.0f} MB")
            for member in members:
                _check_stated_size(archive, member)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError("it is damaged, cut short or locked with a password") from error


def _check_stated_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    # An archive can understate a size. zipfile stops at the stated one and other readers don't, so look past it.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed in a way that office programs don't use")
    left = member.file_size
    member.file_size += _CHUNK
    with archive.open(member) as part:
        while chunk := part.read(_CHUNK):
            left -= len(chunk)
            if left < 0:
                raise ValueError("it unpacks to more than it says it does")


def check_span(data: bytes, limit: int) -> None:
    """Raises `ValueError` for an xlsx or ods sheet that spans over `limit` cells. Call `check_archive` first.

    Calamine lays out every cell between the filled ones, so two far corners would take gigabytes.
    """
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            span_of = _ods_span if name == "content.xml" else _xlsx_span
            if name.endswith(".xml") and span_of(archive.read(name)) > limit:
                raise ValueError(f"its cells, with the empty ones between them, are past the limit of {limit:,}")


def _xlsx_span(xml: bytes) -> int:
    places = re.findall(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', xml)
    letters = max({column for column, _ in places}, key=lambda column: (len(column), column), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in places), default=0)


def _ods_span(xml: bytes) -> int:
    span = row = column = height = width = 0
    for kind, attributes in re.findall(rb"<table:(?:covered-)?table(-row|-cell|)((?: [^<>]*)?)/?>", xml):
        repeated = re.search(rb'-repeated="(\d{1,12})"', attributes)
        count = int(repeated[1]) if repeated else 1
        if not kind:
            span, row, height, width = span + height * width, 0, 0, 0
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                height, width = row, max(width, column)
    return span + height * width
