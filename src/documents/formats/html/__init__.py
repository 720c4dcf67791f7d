"""Reads web pages, without navigation, scripts, or text that a visitor can't see or open."""

from .page import html_blocks, read

__all__ = ["html_blocks", "read"]
