"""Reads files and splits them into passages."""

from .reading import (
    PICTURE_SUFFIXES,
    READER_VERSION,
    SUFFIXES,
    TEXT_SUFFIXES,
    WITH_OCR,
    read_blocks,
    read_passages,
    reader_version,
)

__all__ = [
    "PICTURE_SUFFIXES",
    "READER_VERSION",
    "SUFFIXES",
    "TEXT_SUFFIXES",
    "WITH_OCR",
    "read_blocks",
    "read_passages",
    "reader_version",
]
