"""Word documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import anydoc

from ...errors import DocumentError
from ..blocks import MINOR_HEADING, Block, Unread
from ..merged_cells import Cell, cell_blocks
from ..outline import outlined
from ..wrapping import ends_sentence
from .containers import checked_bytes, parsing


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    with parsing("a Word document"):
        try:
            document = anydoc.to_document(data, "docx")
        except anydoc.ResourceLimitError as error:
            raise DocumentError(f"it is too large or too deeply nested ({error.limit}). Split it.") from error
    blocks = [*_blocks(document.blocks), *_blocks(block for note in document.notes for block in note.blocks)]
    if document.assets and not any(block.text.strip() for block in blocks):
        yield Unread("it holds only pictures, such as scanned pages. Run OCR on it.")
    yield from outlined(blocks)


def _blocks(parts: Iterable[anydoc.Block]) -> Iterator[Block]:
    for part in parts:
        if part.table:
            yield from _table(part.table)
        elif part.list:
            yield from _blocks(block for item in part.list.items for block in item.blocks)
        elif part.blocks:
            yield from _blocks(part.blocks)
        else:
            text = part.text or _text(part.content or [])
            level = part.level or (MINOR_HEADING if _is_bold(part) and not ends_sentence(text) else 0)
            yield from [Block(text, level=level)] if level else map(Block, text.splitlines())


def _text(inlines: Iterable[anydoc.Inline]) -> str:
    return "".join("\n" if part.kind == "line_break" else part.text or _text(part.content or []) for part in inlines)


def _is_bold(paragraph: anydoc.Block) -> bool:
    return all(part.style and part.style.bold for part in paragraph.content or [] if (part.text or "").strip())


def _table(table: anydoc.Table) -> Iterator[Block]:
    cells = (
        Cell(list(_blocks(cell.blocks)), row, column, cell.row_span, cell.col_span)
        for row, slots in enumerate(table.grid)
        for column, slot in enumerate(slots)
        if (cell := slot.cell)
    )
    return cell_blocks(cells, headed=table.header_rows > 0)
