"""HWPX, the Hangul word processor's XML format.

hwp-hwpx-parser opens the file. Its own text output drops what follows a tab or a line break, and runs a cell's
paragraphs together, so paragraphs and tables are taken from the XML.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from hwp_hwpx_parser import HWPXReader

from ...errors import DocumentError
from ..blocks import Block
from ..merged_cells import Cell, cell_blocks
from ..outline import outlined
from .containers import ENCRYPTED, checked_bytes, parsing

_NOT_BODY = ("header", "footer", "hiddenComment", "fieldBegin")
_SPECIAL = {"tab": " ", "nbSpace": " ", "fwSpace": " ", "hyphen": "-", "lineBreak": "\n"}


def read(path: Path) -> Iterator[Block]:
    checked_bytes(path)
    with parsing("an HWP 5 or HWPX document"), HWPXReader(str(path)) as document:
        if document.is_encrypted():
            raise DocumentError(ENCRYPTED)
        for name in sorted(document._get_section_files(), key=len):  # So that section10 comes after section9.
            yield from outlined(_blocks(fromstring(document._open().read(name))))


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _blocks(parent: Element) -> Iterator[Block]:
    for element in parent:
        if _name(element) == "p":
            yield from map(Block, "".join(map(_text, element.iterfind("{*}run/{*}t"))).splitlines())
        if _name(element) == "tbl":
            yield from (block for caption in element.iterfind("{*}caption") for block in _blocks(caption))
            yield from cell_blocks(map(_cell, element.iterfind("{*}tr/{*}tc")))
        elif _name(element) not in _NOT_BODY:
            yield from _blocks(element)


def _text(run: Element) -> str:
    return (run.text or "") + "".join(_SPECIAL.get(_name(mark), "") + (mark.tail or "") for mark in run)


def _cell(element: Element) -> Cell:
    place = {
        name: int(value) for part in element if _name(part) in ("cellAddr", "cellSpan") for name, value in part.items()
    }
    return Cell(list(_blocks(element)), place["rowAddr"], place["colAddr"], place["rowSpan"], place["colSpan"])
