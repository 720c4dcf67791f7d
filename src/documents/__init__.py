"""Files to passages."""

from .reading import READER_VERSION, SUFFIXES, read_passages

__all__ = ["READER_VERSION", "SUFFIXES", "read_passages"]
