"""Reads a workbook. Each sheet becomes a table, with the sheet's name as its heading."""

from collections.abc import Iterator
from pathlib import Path

from ..blocks import Block, Unread
from ..spreadsheets import Worksheet, worksheets
from ..tables import table_blocks
from .containers import parsing
from .drawings import graphic_blocks, text_blocks
from .package import Package, attribute, is_on


def read(path: Path) -> Iterator[Block | Unread]:
    data = path.read_bytes()
    for sheet in worksheets(data):
        if sheet.hidden:
            continue
        sheet.spread_merged(across=True)
        blocks = [*table_blocks(_grid(sheet), has_header=True), *map(Block, filter(str.strip, sheet.captions))]
        if sheet.drawing:
            with parsing("a workbook"):
                blocks += _drawing_blocks(Package(data), sheet.drawing)
        if blocks:
            yield Block(sheet.name, level=1)
            yield from blocks
        if warning := sheet.unsaved_warning():
            yield Unread(f'sheet "{sheet.name}" has {warning}')
        if parts := sheet.hidden_parts():
            yield Unread(f'sheet "{sheet.name}": left out {parts}, hidden or filtered out.')


def _grid(sheet: Worksheet) -> Iterator[list[str]]:
    for index, cells in sheet.rows():
        if index - 1 not in sheet.cells:
            yield []  # An empty row may separate two tables.
        yield [cell.text for cell in cells]


def _drawing_blocks(package: Package, part: str) -> Iterator[Block]:
    """Read text boxes and SmartArt. Charts are skipped, because they only repeat the cells."""
    for element in package.part(part).iter():
        if element.tag == "sp" and not is_on(attribute(element, "nvSpPr/cNvPr", "hidden")):
            yield from (block for body in element.iterfind("txBody") for block in text_blocks(body, None))
        elif element.tag == "graphicData" and element.find("relIds") is not None:
            yield from graphic_blocks(element, package, part)
