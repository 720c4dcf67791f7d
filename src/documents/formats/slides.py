"""Reads PowerPoint files. Each slide is a page."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter
from pathlib import Path
from xml.etree.ElementTree import Element

from ..block_builder import PAGE_NUMBER, embedded_object_warnings, header_footer_blocks
from ..blocks import Block, Unread
from ..merged_cells import TableCell, cell_blocks
from .containers import checked_bytes, parsing
from .drawings import graphic_blocks, text_blocks
from .package import Package, attribute, is_on

SAME_ROW_DISTANCE = 91_440
"""A tenth of an inch, in PowerPoint's units."""
_SHAPES = ("sp", "grpSp", "graphicFrame", "pic", "cxnSp")
_PLACEHOLDER = "*/nvPr/ph"
_HEADER_FOOTER_KINDS = ("hdr", "ftr", "dt", "sldNum")


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    with parsing("a PowerPoint deck"):
        package = Package(data)
        deck = package.linked("", "officeDocument")
        names = [package.linked(deck, entry.get("r:id", "")) for entry in package.part(deck).iterfind("sldIdLst/*")]
        slides = [
            _Slide(package, name, number)
            for number, name in enumerate(dict.fromkeys(names), 1)
            if is_on(package.part(name).get("show", "1"))
        ]
    # A footer is given on the page that first shows it, and before the body if that is the first page.
    headers_footers = groupby(
        header_footer_blocks(block for slide in slides for block in slide.headers_footers), lambda block: block.page
    )
    footers = {page: list(blocks) for page, blocks in headers_footers}
    if slides:
        yield from footers.pop(slides[0].page, ())
    for slide in slides:
        yield Block(" ".join(block.text for block in slide.title), slide.page, level=1)
        yield from [*slide.body, *footers.get(slide.page, ())]
        yield from embedded_object_warnings(slide.objects, f"slide {slide.page}")
    if numbers := [slide.page for slide in slides if slide.is_picture]:
        yield Unread.pictures("slide", numbers)


class _Slide:
    def __init__(self, package: Package, name: str, page: int) -> None:
        self.page, self.objects = page, 0
        self.title: list[Block] = []
        self.body: list[Block] = []
        self.headers_footers: list[Block] = []
        self._package, self._name = package, name
        slide, layout = package.part(name), package.linked(name, "slideLayout")
        self._layout, self._master = (
            package.linked_part(name, "slideLayout"),
            package.linked_part(layout, "slideMaster"),
        )
        for tree in slide.iterfind("cSld/spTree"):
            self._read_group(tree)
        has_text = any(block.text.strip(f" {PAGE_NUMBER}") for block in [*self.title, *self.body])
        self.is_picture = not has_text and not self.objects and slide.find(".//blipFill") is not None
        for front, back in ((slide, self._layout), (self._layout, self._master)):
            if not is_on(front.get("showMasterSp", "1")):
                break
            self.headers_footers += self._text_of(back, "")
        self.body += self._text_of(package.linked_part(name, "notesSlide"), "body")

    def _text_of(self, sheet: Element, kind: str) -> list[Block]:
        shapes = (shape for tree in sheet.iterfind("cSld/spTree") for shape in _shown(tree) if _kind(shape) == kind)
        return [
            block for shape in shapes for body in shape.iterfind("txBody") for block in text_blocks(body, self.page)
        ]

    def _read_group(self, group: Element) -> None:
        for shape in self._in_reading_order(group):
            if shape.tag == "grpSp":
                self._read_group(shape)
            for graphic in shape.iterfind("graphic/graphicData"):
                self._read_graphic(graphic)
            for body in shape.iterfind("txBody"):
                kind = _kind(shape)
                styles = [
                    style
                    for inherited in self._inherited_shapes(shape)
                    for style in inherited.findall("txBody/lstStyle")
                ]
                styles += self._master.findall(f"txStyles/{kind}Style") if kind else []
                blocks = text_blocks(body, self.page, styles)
                if kind == "title" and not self.title:
                    self.title += blocks
                elif kind in _HEADER_FOOTER_KINDS:
                    self.headers_footers += blocks
                else:
                    self.body += blocks

    def _read_graphic(self, graphic: Element) -> None:
        if (table := graphic.find("tbl")) is not None:
            has_header = is_on(attribute(table, "tblPr", "firstRow"))
            self.body += cell_blocks(_cells(table, self.page), self.page, has_header)
        else:
            blocks = graphic_blocks(graphic, self._package, self._name, self.page)
            self.body += blocks
            self.objects += not blocks

    def _inherited_shapes(self, shape: Element) -> list[Element]:
        """Return the placeholders in the layout and master from which a shape inherits position and style."""
        if not (kind := _kind(shape)):
            return []
        index = attribute(shape, _PLACEHOLDER, "idx", "0")
        in_layout = self._layout.iterfind("cSld/spTree/sp")
        return [
            *(
                inherited
                for inherited in in_layout
                if _kind(inherited) and attribute(inherited, _PLACEHOLDER, "idx", "0") == index
            ),
            *(inherited for inherited in self._master.iterfind("cSld/spTree/sp") if _kind(inherited) == kind),
        ]

    def _in_reading_order(self, group: Element) -> list[Element]:
        """Sort shapes by row, then from the left. Boxes placed side by side are seldom exactly level."""
        places, row = {}, -inf
        for (top, left), shape in sorted(((self._position(each), each) for each in _shown(group)), key=itemgetter(0)):
            row = top if top - row > SAME_ROW_DISTANCE else row
            places[shape] = row, left
        return sorted(places, key=places.__getitem__)

    def _position(self, shape: Element) -> tuple[float, float]:
        for each in (shape, *self._inherited_shapes(shape)):
            for corner in (*each.iterfind("xfrm/off"), *each.iterfind("*/xfrm/off")):
                return float(corner.get("y", "0")), float(corner.get("x", "0"))
        return 0, 0


def _shown(group: Element) -> Iterator[Element]:
    for child in group:
        if child.tag in ("AlternateContent", "Choice"):
            yield from _shown(child)
        elif child.tag in _SHAPES and not is_on(attribute(child, "*/cNvPr", "hidden")):
            yield child


def _kind(shape: Element) -> str:
    """Return a placeholder's kind, as the master names it, or "" for another shape."""
    if (placeholder := shape.find(_PLACEHOLDER)) is None:
        return ""
    kind = placeholder.get("type", "")
    if kind in ("title", "ctrTitle"):
        return "title"
    return kind if kind in (*_HEADER_FOOTER_KINDS, "sldImg") else "body"


def _cells(table: Element, page: int) -> Iterator[TableCell]:
    for number, row in enumerate(table.iterfind("tr")):
        for column, cell in enumerate(row.iterfind("tc")):
            if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                text = " ".join(block.text for body in cell.iterfind("txBody") for block in text_blocks(body, page))
                yield TableCell(
                    [Block(text, page)], number, column, int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1))
                )
