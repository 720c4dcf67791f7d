"""PDF, where only the size and place of the text show paragraphs, headings, tables and running headers."""

from .layout import read

__all__ = ["read"]
