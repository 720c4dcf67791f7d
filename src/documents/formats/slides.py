"""PowerPoint decks. A slide is a page."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from ..blocks import Block, Unread
from ..merged_cells import Cell, cell_blocks
from ..tables import table_blocks
from .containers import checked_bytes, parsing


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    pictures_only: list[int] = []
    with parsing("a PowerPoint deck"):
        for number, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
            title = slide.shapes.title
            blocks = list(_shapes((shape for shape in slide.shapes if shape != title), number))
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                blocks += [Block(line, number) for line in notes.text.splitlines()]
            heading = Block(title.text if title else "", number, level=1)
            if not any(block.text.strip() for block in [heading, *blocks]):
                pictures_only += [number] * any(isinstance(shape, Picture) for shape in slide.shapes)
            yield from [heading, *blocks]
    if pictures_only:
        yield Unread.pictures("slide", pictures_only)


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, page)
        elif shape.has_text_frame:
            yield from (Block(paragraph.text, page) for paragraph in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield from cell_blocks(_cells(shape.table, page), page, headed=shape.table.first_row)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart, page)


def _cells(table: Any, page: int) -> Iterator[Cell]:
    for number, row in enumerate(table.rows):
        for column, cell in enumerate(row.cells):
            if not cell.is_spanned:
                yield Cell([Block(cell.text, page)], number, column, cell.span_height, cell.span_width)


def _chart(chart: Any, page: int) -> Iterator[Block]:
    if chart.has_title:
        yield Block(chart.chart_title.text_frame.text, page)
    try:
        plots = list(chart.plots)
    except ValueError:  # python-pptx doesn't know 3-D, stock and surface charts.
        return
    for plot in plots:
        columns = [["", *plot.categories]]
        columns += [[s.name, *("" if value is None else f"{value:.15g}" for value in s.values)] for s in plot.series]
        yield from table_blocks(zip(*columns, strict=False), page, headed=True)
