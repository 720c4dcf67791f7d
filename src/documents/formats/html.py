"""Web pages, without their menus, scripts and hidden parts."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...errors import DocumentError
from ..blocks import MINOR_HEADING, Block
from ..merged_cells import Cell, cell_blocks
from ..wrapping import ends_sentence
from .text import text_of

DEEPEST = 200
TOO_DEEP = f"its elements are nested more than {DEEPEST} deep."
_CONTAINER = re.compile(r"<(/?)(?:div|span|section|article|blockquote|[uod]l)\b", re.IGNORECASE)
_NOT_CONTENT = "script, style, noscript, template, svg, iframe, select, nav, [role=navigation], [hidden], rt"
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|q|ruby|s|samp|small|span|strong|su[bp]"
    "|time|tt|u|var|wbr"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}


def read(path: Path) -> Iterator[Block]:
    return html_blocks(text_of(path))


def html_blocks(html: str) -> Iterator[Block]:
    # The parser takes quadratic time over deep nesting, so look before it starts.
    if max(accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(html)), default=0) > 10 * DEEPEST:
        raise DocumentError(TOO_DEEP)
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_NOT_CONTENT)):
        node.decompose()
    if (title := page.css_first("head > title")) and not page.css_first("h1"):
        yield Block(title.text(), level=1)
    if page.body:
        yield from _blocks(page.body, 0)


def _blocks(parent: LexborNode, depth: int) -> Iterator[Block]:
    line = ""
    for part in _flow(parent, depth):
        if isinstance(part, str):
            line += part
        else:
            yield from (Block(line), part)
            line = ""
    yield Block(line)


def _flow(parent: LexborNode, depth: int) -> Iterator[str | Block]:
    """Running text as strings, and whatever stands on lines of its own as blocks."""
    if depth > DEEPEST:
        raise DocumentError(TOO_DEEP)
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            yield node.text_content or ""
        elif _INLINE.fullmatch(node.tag or ""):
            yield from _flow(node, depth + 1)
        elif node.tag in _HEADINGS:
            yield Block(_text(node, depth), level=_HEADINGS[node.tag])
        elif node.tag == "table" and len(node.css("table, h1, h2, h3")) == 1:  # Any more, and it lays out the page.
            yield from _table(node, depth)
        elif node.tag == "pre":
            yield from map(Block, node.text().splitlines())
        elif node.tag == "dt" or (node.tag == "p" and _is_bold_title(node)):
            yield Block(node.text(), level=MINOR_HEADING)
        elif node.is_element_node:
            yield from _blocks(node, depth + 1)


def _text(node: LexborNode, depth: int) -> str:
    return " ".join(block.text for block in _blocks(node, depth + 1))


def _is_bold_title(paragraph: LexborNode) -> bool:
    bold, text = paragraph.css_first("strong, b"), paragraph.text().strip()
    return bold is not None and bold.text().strip() == text and not ends_sentence(text.rstrip(":"))


def _table(table: LexborNode, depth: int) -> Iterator[Block]:
    yield Block(" ".join(caption.text() for caption in table.css("caption")))
    rows = table.css("tr")
    cells = (
        Cell(list(_blocks(cell, depth + 1)), number, rows=_span(cell, "rowspan"), columns=_span(cell, "colspan"))
        for number, row in enumerate(rows)
        for cell in row.css("th, td")
    )
    yield from cell_blocks(cells, headed=bool(rows) and not rows[0].css("td"))


def _span(cell: LexborNode, name: str) -> int:
    stated = (cell.attributes.get(name) or "").strip()
    return max(int(stated), 1) if stated.isdecimal() and len(stated) <= 3 else 1
