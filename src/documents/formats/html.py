"""Web pages, without their menus, scripts and hidden parts."""

from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...errors import DocumentError
from ..blocks import MINOR_HEADING, Block
from ..limits import MAX_CELLS
from ..tables import table_blocks
from ..wrapping import ends_sentence
from .text import text_of

DEEPEST = 300
_NOT_CONTENT = "script, style, noscript, template, svg, iframe, select, nav, [role=navigation], [hidden], rt"
_INLINE = set(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark q ruby s samp small span strong "
    "sub sup time tt u var wbr".split()
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}


def read(path: Path) -> Iterator[Block]:
    return html_blocks(text_of(path))


def html_blocks(html: str) -> Iterator[Block]:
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
        raise DocumentError(f"its elements are nested more than {DEEPEST} deep.")
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            yield node.text_content or ""
        elif node.tag in _INLINE:
            yield from _flow(node, depth + 1)
        elif node.tag in _HEADINGS:
            yield Block(_text(node, depth), level=_HEADINGS[node.tag])
        elif node.tag == "table" and len(node.css("table, h1, h2, h3")) == 1:  # Any more, and it lays out the page.
            yield from _table(node, depth)
        elif node.tag == "pre":
            yield from map(Block, node.text().splitlines())
        elif node.tag == "p" and _is_bold_title(node):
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
    grid: list[dict[int, str]] = [{} for _ in rows]
    filled = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row.css("th, td"):
            while column in grid[number]:
                column += 1
            spanned = dict.fromkeys(range(column, column + _span(cell, "colspan")), _text(cell, depth))
            for cells in grid[number : number + _span(cell, "rowspan")]:
                cells |= spanned
                filled += len(spanned)
            if filled > MAX_CELLS:
                raise DocumentError(f"a table is too large: the limit is {MAX_CELLS:,} cells.")
    headed = bool(rows) and not rows[0].css("td")
    yield from table_blocks(([row.get(n, "") for n in range(max(row, default=0) + 1)] for row in grid), headed=headed)


def _span(cell: LexborNode, name: str) -> int:
    stated = (cell.attributes.get(name) or "").strip()
    return max(int(stated), 1) if stated.isdecimal() and len(stated) <= 3 else 1
