"""Reads a menu's files into dishes.

Each file becomes sheets (`workbooks`, `text`). Tables are found in each sheet (`layout`), and each column gets a role
(`columns`). Each row becomes an entry (`rows`), and the entries of one dish are merged (`merging`).

The words that the rules look for are in words/menu_*.toml.
"""

from .menu import read_menu

__all__ = ["read_menu"]
