"""Guards against zip bombs. Office files are zip archives, and a small one can unpack to a huge size."""

import io
import zipfile
import zlib

MAX_MEMBERS = 20_000
_CHUNK = 1 << 20


def check_archive(data: bytes, limit: int) -> None:
    """Raise `ValueError` if a zip archive is damaged or unpacks to over `limit` bytes. Other data is accepted."""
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
    # An archive can state too small a size. zipfile stops there but other libraries don't, so read past it.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed in a way that office programs don't use")
    left = member.file_size
    member.file_size += _CHUNK
    with archive.open(member) as part:
        while chunk := part.read(_CHUNK):
            left -= len(chunk)
            if left < 0:
                raise ValueError("it unpacks to more than it says it does")
