"""Decodes the bytes of a user's file."""

import re

import chardet

from .language import normalized

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252"]
_ASCII = bytes(range(128))


def decoded(data: bytes) -> str:
    """Returns the text. Raises `UnicodeDecodeError` for bytes that are not text."""
    # chardet takes CP949 for Western letters if it is rare among English words, or if a few characters repeat.
    # So it is shown one word for each distinct run of bytes outside ASCII.
    words = {word.translate(None, _ASCII): word for word in re.findall(rb"[\w\x80-\xff]+", data) if not word.isascii()}
    sample = data if b"\0" in data else b" ".join(words.values())  # UTF-16 can't be cut into words as bytes.
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) or 1)["encoding"]
    return normalized(data.decode(encoding or "utf-8"))
