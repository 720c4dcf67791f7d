"""Users' bytes to text."""

import chardet

from .language import normalized

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252"]


def decoded(data: bytes) -> str:
    """Raises `UnicodeDecodeError` for bytes that are not text."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    return normalized(data.decode(encoding or "utf-8"))
