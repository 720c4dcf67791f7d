"""Reads PDFs, where only the size and position of text show paragraphs, headings, tables, headers and footers."""

from .layout import blocks_in_picture, read
from .opening import page_pictures

__all__ = ["blocks_in_picture", "page_pictures", "read"]
