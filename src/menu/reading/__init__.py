"""Menu files to dishes.

    files → sheets (workbooks, text, lines) → tables (layout) → columns → entries (rows) → dishes (joining)

The words that the rules look for are in words/menu_*.toml.
"""

from .menu import read_menu

__all__ = ["read_menu"]
