"""Reads files and splits them into passages."""

from .reading import PICTURE_SUFFIXES, SUFFIXES, TEXT_SUFFIXES, WITH_OCR, read_blocks, read_passages, reader_version

__all__ = [
    "PICTURE_SUFFIXES",
    "SUFFIXES",
    "TEXT_SUFFIXES",
    "WITH_OCR",
    "read_blocks",
    "read_passages",
    "reader_version",
]
