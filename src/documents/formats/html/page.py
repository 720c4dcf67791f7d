"""Turns a page's elements into blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .... import words
from ....errors import DocumentError
from ...block_builder import GAP, ONLY_PICTURES, BlockBuilder, NoteBlock, embedded_object_warnings, header_footer_blocks
from ...blocks import MINOR_HEADING, Block, Unread
from ...equations import mathml
from ...merged_cells import TableCell, cell_blocks
from ...text_styles import PLAIN, TextStyle, check_box
from ...wrapping import ends_sentence
from ..package import DEEPEST, TOO_DEEP
from ..text import text_of
from .css import Style, StyleSheets, height_of
from .lists import ListState, int_attribute, list_of, next_label
from .panels import Panels

LONGEST_MARK = 6
_WORTH_A_WARNING = re.compile(r"\d|.{60}", re.DOTALL)
"""Hidden text with no digit and few characters is usually a form's message or a button's label."""

_CONTAINER = re.compile(r"<(/?)(?:div|span|section|article|blockquote|[uod]l)\b", re.IGNORECASE)
_NOT_CONTENT = re.compile(
    "script|style|noscript|template|nav|r[pt]|datalist|title|desc|defs|symbol|metadata|audio|video"
)
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|output|q|rb|ruby|s|samp|small|span"
    "|strike|strong|su[bp]|svg|path|use|time|tspan|tt|u|var|wbr"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SECTIONS = ("article", "section", "main", "aside", "blockquote", "figure", "li", "td")


def read(path: Path) -> Iterator[Block | Unread]:
    return html_blocks(text_of(path))


def html_blocks(html: str) -> Iterator[Block | Unread]:
    # The parser takes quadratic time over deep nesting, so look before it starts.
    if max(accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(html)), default=0) > 10 * DEEPEST:
        raise DocumentError(TOO_DEEP)
    try:
        yield from _Page(LexborHTMLParser(html)).read()
    except RecursionError as error:  # From the parser of style sheets, which has no limit of its own.
        raise DocumentError(TOO_DEEP) from error


@dataclass(frozen=True)
class _Context:
    """What an element inherits."""

    depth: int = 0
    text_style: TextStyle = PLAIN
    is_struck: bool = False
    is_invisible: bool = False
    keeps_lines: bool = False
    in_section: bool = False
    in_note: bool = False
    items: ListState | None = None
    has_boxes: bool = False
    """True if it is a flex or grid container."""


class _Page:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._page, self._styles = page, StyleSheets(page)
        self._panels = Panels(page, self._styles)
        self._targets = {node.id or node.attrs.get("name"): node for node in reversed(page.css("[id], a[name]"))}
        self._visited: set[int] = set()
        self._notes: dict[int, list[Block]] = {}
        self._noted_here: set[int] = set()
        self._footers: list[Block] = []
        self._objects = self._layout_parts = 0
        self._has_hidden_text = False

    def read(self) -> Iterator[Block | Unread]:
        page = self._page
        body = self._blocks(page.body, _Context()) if page.body else []
        titles = [block for block in body if block.level == 1]
        if body and not titles and (title := page.css_first("head > title")) and title.text(strip=True):
            titles = [Block(title.text(), level=1)]
            yield from titles
        # The footer applies to the whole page. It goes under the title, but last, since it is mostly links.
        footers = list(header_footer_blocks(self._footers))
        yield from [*body, titles[0], *footers] if titles and footers else [*footers, *body]
        yield from embedded_object_warnings(self._objects)
        if not body and self._panels.has_script:
            yield Unread("a script draws its text. Open it in a browser, and print it to a PDF.")
        elif not body and page.css_first("img"):
            yield ONLY_PICTURES
        if self._panels.has_script and self._has_hidden_text:
            yield Unread("it has hidden text, which is left out. If a click shows it, save the page with it shown.")

    def _blocks(self, parent: LexborNode, context: _Context) -> list[Block]:
        builder = BlockBuilder()
        self._read(parent, builder, context)
        builder.end()
        return builder.blocks

    def _read(self, parent: LexborNode, builder: BlockBuilder, context: _Context) -> None:
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                text = node.text_content or ""
                builder.add(text if context.keeps_lines else re.sub(r"\s+", " ", text), context.text_style)
            elif node.mem_id not in self._notes and (entered := self._enter(node, context)):
                style, inner = entered
                if (shown := self._inline_text(node, inner)) is not None:
                    builder.add(shown, inner.text_style)
                elif node.tag == "a" and self._link(node, builder, inner):
                    continue
                elif _is_inline(node, style):
                    is_box = context.has_boxes or "float" in style or style.get("display", "").startswith("inline-")
                    gap = GAP if is_box else ""
                    builder.add(gap, inner.text_style)
                    self._read(node, builder, inner)
                    builder.add(gap, inner.text_style)
                else:
                    builder.end()
                    self._block(node, builder, inner, style)

    def _enter(self, node: LexborNode, outer: _Context) -> tuple[Style, _Context] | None:
        """Return an element's style and what its children inherit, or `None` if it is left out."""
        tag = node.tag or ""
        if not node.is_element_node or _NOT_CONTENT.fullmatch(tag) or node.attrs.get("role") == "navigation":
            return None
        if outer.depth >= DEEPEST:
            raise DocumentError(TOO_DEEP)
        self._visited.add(node.mem_id)
        style = self._styles.of(node)
        is_closed = "hidden" in node.attrs or (tag == "dialog" and "open" not in node.attrs)
        if (is_closed or style.get("display") == "none") and not self._panels.opens(node):
            self._note_hidden(node)
            return None
        if node.attrs.get("class") == "katex-html":  # A formula's drawing, beside MathML that says the same.
            return None
        decoration = style.get("text-decoration", "line-through" if tag in ("s", "strike") else "")
        is_struck = outer.is_struck or tag == "del" or "line-through" in decoration
        is_invisible = outer.is_invisible
        if "visibility" in style:
            appears = style.get("animation", "none") != "none" or style["visibility"] not in ("hidden", "collapse")
            if is_invisible := not (appears or self._panels.opens(node)):
                self._note_hidden(node)
        font = style.get("font-family") or node.attrs.get("face") or outer.text_style.font
        height = (height_of(tag, style) or outer.text_style.height) if _is_inline(node, style) else 0
        text_style = TextStyle(is_struck or is_invisible, height, outer.text_style.bold or tag in ("b", "strong"), font)
        keeps_lines, in_section = outer.keeps_lines or tag in ("pre", "textarea"), outer.in_section or tag in _SECTIONS
        items = list_of(node, style) if tag in ("ol", "ul") else outer.items
        has_boxes = style.get("display", "").endswith(("flex", "grid"))
        return style, _Context(
            outer.depth + 1,
            text_style,
            is_struck,
            is_invisible,
            keeps_lines,
            in_section,
            outer.in_note,
            items,
            has_boxes,
        )

    def _note_hidden(self, node: LexborNode) -> None:
        self._has_hidden_text = self._has_hidden_text or bool(_WORTH_A_WARNING.search(node.text(strip=True)))

    def _inline_text(self, node: LexborNode, context: _Context) -> str | None:
        """Return the text of an inline element that needs special handling, such as a formula or an input."""
        match node.tag:
            case "br":
                return "\n"
            case "math":
                return _formula(node, context.depth)
            case "select":
                return "".join(f" {option.text()} " for option in node.css("option[selected]:not([disabled])"))
            case "input":
                kind = (node.attrs.get("type") or "").lower()
                if kind in ("checkbox", "radio"):
                    is_switch = node.attrs.get("role") == "button"  # It opens a menu, and isn't drawn.
                    return " " if is_switch else f" {check_box('checked' in node.attrs)} "
                is_value = kind not in ("hidden", "password", "submit", "reset", "button", "image", "file")
                return f" {node.attrs.get('value') or ''} " if is_value else ""
            case "iframe" | "embed" | "object":
                self._objects += node.attrs.get("width") not in ("0", "1")
                return " "
        return None

    def _link(self, link: LexborNode, builder: BlockBuilder, context: _Context) -> bool:
        """Read a link to a footnote or back from one. Return false if it is another kind of link."""
        address, patterns = link.attrs.get("href") or "", words.load("web_pages")
        if context.in_note and not any(map(str.isalnum, link.text())):
            return True
        note = self._targets.get(unquote(address[1:])) if address.startswith("#") else None
        if not note or len(mark := link.text(strip=True)) > LONGEST_MARK or re.search(patterns["citation"], address):
            return False
        if note.tag in ("a", "sup", "span") and len(note.text(strip=True)) <= LONGEST_MARK and not context.in_note:
            note = note.parent or note
        key = note.mem_id
        if key in self._visited and key not in self._notes:
            return context.in_note
        names = f"{link.attrs.get('class')} {link.attrs.get('role')} {address}"
        if not (context.text_style.height > 0 or link.css_first("sup") or re.search(patterns["footnote"], names)):
            return False
        if key in self._notes:  # Under another heading, its first paragraph is given again.
            blocks = [] if key in self._noted_here else self._notes[key][:1]
        elif note.css_first("h1, h2, h3, h4, h5, h6"):  # This is a section, not a footnote.
            del self._targets[unquote(address[1:])]
            return False
        else:
            self._notes[key] = []
            blocks = self._notes[key] = self._blocks(note, _Context(context.depth + 1, in_note=True))
        if not context.text_style.removed:
            self._noted_here.add(key)
            builder.add_note(mark, blocks)
        return True

    def _block(self, node: LexborNode, builder: BlockBuilder, context: _Context, style: Style) -> None:
        tag, level = node.tag or "", 0
        self._layout_parts += tag in ("table", "h1", "h2", "h3")
        if tag == "table":
            builder.attach(self._table(node, context))
        elif tag in _HEADINGS or tag == "dt":
            self._noted_here.clear()
            blocks = self._blocks(node, context)
            builder.add(" ".join(block.text for block in blocks if not isinstance(block, NoteBlock)))
            builder.attach(block for block in blocks if isinstance(block, NoteBlock))
            level = _HEADINGS.get(tag, MINOR_HEADING)
        elif not context.in_section and "footer" in (tag, node.id, node.attrs.get("class")):
            self._footers += self._blocks(node, replace(context, in_section=True))
        else:
            label = next_label(node, style, context.items) if tag == "li" and context.items else ""
            builder.label += label
            self._read(node, builder, context)
            if tag == "p" and builder.is_bold and not ends_sentence(builder.text.rstrip(":")):
                level = MINOR_HEADING
        builder.end(level)
        if tag == "li":
            builder.label = ""

    def _table(self, table: LexborNode, context: _Context) -> Iterator[Block]:
        captions: list[Block] = []
        cells: list[TableCell] = []
        parts_before, has_header = self._layout_parts, True
        for number, (row, in_row) in enumerate(self._rows(table, context)):
            if row.tag == "caption":
                captions += self._blocks(row, in_row)
                continue
            for cell in row.iter():
                if entered := self._enter(cell, in_row):
                    spans = (max(min(int_attribute(cell, name, 1), 1000), 1) for name in ("rowspan", "colspan"))
                    cells.append(TableCell(self._blocks(cell, entered[1]), number, 0, *spans))
                    has_header &= cell.tag == "th" or number > cells[0].row
        if self._layout_parts > parts_before:  # With headings or tables in it, it lays out the page.
            return chain(captions, *(cell.blocks for cell in cells))
        return chain(captions, cell_blocks(cells, has_header=has_header))

    def _rows(self, parent: LexborNode, context: _Context) -> Iterator[tuple[LexborNode, _Context]]:
        for node in parent.iter():
            if entered := self._enter(node, context):
                yield from [(node, entered[1])] if node.tag in ("tr", "caption") else self._rows(node, entered[1])


def _is_inline(node: LexborNode, style: Style) -> bool:
    return bool(_INLINE.fullmatch(node.tag or "")) and style.get("display") not in ("block", "flex", "grid")


def _formula(node: LexborNode, depth: int) -> str:
    if depth > DEEPEST:
        raise DocumentError(TOO_DEEP)
    parts = [_formula(child, depth + 1) for child in node.iter() if child.is_element_node]
    return mathml(node.tag or "", parts or [node.text()])
