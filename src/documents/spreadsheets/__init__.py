"""Reads workbooks and CSV files as rows of text, for both documents and menus."""

from .delimited import delimited_rows, separator_of
from .workbooks import is_workbook, worksheets
from .worksheet import Cell, Worksheet

__all__ = ["Cell", "Worksheet", "delimited_rows", "is_workbook", "separator_of", "worksheets"]
