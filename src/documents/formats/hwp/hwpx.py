"""Reads HWPX, the Hangul word processor's XML format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from .... import words
from ....errors import DocumentError
from ...block_builder import ONLY_PICTURES, PAGE_NUMBER, BlockBuilder, embedded_object_warnings, header_footer_blocks
from ...blocks import Block, Unread
from ...equations import hangul_script
from ...merged_cells import TableCell, cell_blocks
from ...numbering import ListCounter, ListLevel, bullet_label, format_number
from ...outline import detect_typed_headings
from ...text_styles import PLAIN, TextStyle, check_box, decode_private_use, script_height
from ...wrapping import ends_sentence
from ..containers import ENCRYPTED, checked_bytes, parsing
from ..drawings import chart_blocks
from ..package import Package, attribute, is_on

LEAST_RAISE = 25
"""The smallest shift that makes a superscript, as a percentage of text height. Smaller shifts only align text."""
HEADING_LEVELS = 3
"""Deeper levels of an outline are used as lists."""
_CHARACTERS = {"tab": " ", "nbSpace": " ", "fwSpace": " ", "hyphen": "-", "lineBreak": "\n"}
_NOTES = ("FOOTNOTE", "ENDNOTE")


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    with parsing("an HWP 5 or HWPX document"):
        package = Package(data)

        def parts(pattern: str) -> list[Element]:
            names = (name for name in package.names if re.fullmatch(pattern, name))
            return [package.part(name) for name in sorted(names, key=lambda name: (len(name), name))]

        if package.is_encrypted():
            raise DocumentError(ENCRYPTED)
        first, *rest = parts(r"contents/section\d+\.xml")
        head = next(iter(parts("contents/header.xml")), Element(""))
        masters = Element("")
        masters.extend(parts(r"contents/masterpage\d+\.xml"))
        yield from HwpxReader(head, package.part).read([first, *rest, masters])


class HwpxReader:
    """Reads sections of HWPX elements, given the head that holds their styles."""

    def __init__(self, head: Element, part: Callable[[str], Element] = Element) -> None:
        self._part = part
        fonts = {font.get("id"): font.get("face", "") for font in head.iterfind(".//fontface[@lang='LATIN']/font")}
        self._text_styles = {each.get("id"): _text_style(each, fonts) for each in head.iter("charPr")}
        self._headings = {each.get("id"): heading for each in head.iter("paraPr") for heading in each.iter("heading")}
        self._lists = {each.get("id"): dict(map(_level, each.iter("paraHead"))) for each in head.iter("numbering")}
        self._bullets = {each.get("id"): each.get("char", "") for each in head.iter("bullet")}
        self._counters: defaultdict[str | None, ListCounter] = defaultdict(ListCounter)
        self._headers_footers: list[Block] = []
        self._outline = self._prompt = ""
        self._is_deleted = False
        self._objects = self._pictures = self._notes = 0

    def read(self, sections: Iterable[Element]) -> Iterator[Block | Unread]:
        body: list[Block] = []
        for section in sections:
            self._outline = attribute(section, ".//secPr", "outlineShapeIDRef", self._outline)
            body += detect_typed_headings(self._blocks(section))
        yield from header_footer_blocks(self._headers_footers)
        yield from body
        yield from embedded_object_warnings(self._objects)
        if self._pictures and not body:
            yield ONLY_PICTURES

    def _blocks(self, parent: Iterable[Element]) -> list[Block]:
        builder = BlockBuilder()
        self._read(parent, builder, PLAIN)
        builder.end()
        return builder.blocks

    def _read(self, parent: Iterable[Element], builder: BlockBuilder, text_style: TextStyle) -> None:
        for element in parent:
            tag = element.tag
            if tag == "p":
                self._paragraph(element, builder)
            elif tag == "run":
                self._read(element, builder, self._text_styles.get(element.get("charPrIDRef"), PLAIN))
            elif tag == "t":
                self._text(element.text, builder, text_style)
                for mark in element:
                    self._read([mark], builder, text_style)
                    self._text(mark.tail, builder, text_style)
            elif tag in ("deleteBegin", "deleteEnd"):
                self._is_deleted = tag == "deleteBegin"
            elif tag in ("fieldBegin", "fieldEnd"):
                # A field that nobody has filled in holds its prompt as text.
                prompt = element.findtext("parameters/*[@name='Direction']", "")
                self._prompt = "" if is_on(element.get("dirty")) else prompt
            elif (text := _inline_text(element)) is not None:
                self._text(text, builder, text_style)
                builder.attach(self._blocks(element.findall("caption")))
            elif tag != "hiddenComment":
                self._object(element, builder, text_style)

    def _text(self, text: str | None, builder: BlockBuilder, text_style: TextStyle) -> None:
        if text and text != self._prompt:
            builder.add(
                _symbols(text, text_style.font), text_style._replace(removed=True) if self._is_deleted else text_style
            )

    def _paragraph(self, paragraph: Element, builder: BlockBuilder) -> None:
        self._read(paragraph, builder, PLAIN)
        heading = self._headings.get(paragraph.get("paraPrIDRef"), Element(""))
        kind, depth, text = heading.get("type"), int(heading.get("level", "0")), builder.text
        ends_deleted = self._is_deleted or paragraph.find("run/t/deleteEnd[@paraend='1']") is not None
        if ends_deleted and not text:
            builder.end()
        elif kind in ("OUTLINE", "NUMBER"):
            key = self._outline if kind == "OUTLINE" else heading.get("idRef")
            is_title = kind == "OUTLINE" and depth < HEADING_LEVELS and not (ends_sentence(text) or ":" in text)
            label = self._counters[key].next_label(self._lists.get(key, {}), depth)
            builder.end_numbered(label, depth + 1 if is_title else 0)
        else:
            bullet = self._bullets.get(heading.get("idRef"), "") if kind == "BULLET" else ""
            builder.end_numbered(bullet_label(_symbols(bullet)))

    def _object(self, element: Element, builder: BlockBuilder, text_style: TextStyle) -> None:
        tag = element.tag
        if self._is_deleted or (text_style.removed and tag in ("footNote", "endNote")):
            self._blocks(element)  # The deletion may end inside it.
        elif tag in ("header", "footer", "masterPage"):
            self._headers_footers += self._blocks(element)
        elif tag in ("footNote", "endNote"):
            self._notes += 1
            number = element.find("subList/p/run//autoNum")
            mark = element.get("number", str(self._notes)) if number is None else _number(number)
            builder.add_note(mark, self._blocks(element))
        elif tag == "tbl":
            builder.attach(self._blocks(element.findall("caption")))
            builder.attach(cell_blocks([self._cell(cell) for cell in element.iterfind("tr/tc")]))
        elif tag == "subList":
            builder.attach(self._blocks(element))
        else:
            if tag == "chart":
                builder.attach(chart_blocks(self._part(element.get("chartIDRef", ""))))
            elif tag == "textart":
                builder.attach(map(Block, element.get("text", "").replace("␍␊", "\n").splitlines()))
            self._objects += tag == "ole"
            self._pictures += tag == "pic"
            self._read(element, builder, text_style)

    def _cell(self, cell: Element) -> TableCell:
        place = {
            name: int(value) for part in cell if part.tag in ("cellAddr", "cellSpan") for name, value in part.items()
        }
        return TableCell(self._blocks(cell), place["rowAddr"], place["colAddr"], place["rowSpan"], place["colSpan"])


def _inline_text(element: Element) -> str | None:
    """Return the text of an inline element that needs special handling, such as an equation or a check box."""
    match element.tag:
        case "equation":
            return f" {hangul_script(element.findtext('script', ''))} "
        case "autoNum":
            kind = element.get("numType", "")
            if kind.endswith("PAGE"):
                return PAGE_NUMBER
            return "" if kind in _NOTES else _number(element)
        case "checkBtn" | "radioBtn":
            return f" {check_box(element.get('value') == 'CHECKED')} {element.get('caption', '')} "
        case "edit":
            return "" if element.get("passwordChar") else f" {element.findtext('text', '')} "
        case "comboBox":
            return f" {element.get('selectedValue', '')} "
        case "compose":  # Characters drawn over each other, mostly to put a number in a circle.
            text = _symbols(element.get("composeText", ""))
            return f"({text})" if text.isdecimal() else text
        case "dutmal":
            return element.findtext("mainText", "")
    return _CHARACTERS.get(element.tag)


def _number(number: Element) -> str:
    stated = {name: value for each in number.iterfind("autoNumFormat") for name, value in each.items()}
    style = stated.get("type", "")
    text = stated.get("userChar", "") if style == "USER_CHAR" else format_number(int(number.get("num", "1")), style)
    return stated.get("prefixChar", "") + text + stated.get("suffixChar", "")


def _symbols(text: str, font: str = "") -> str:
    """Decode private-use characters. The program shows them as Wingdings, unless the text has another symbol font."""
    text = decode_private_use(decode_private_use(text, font), "Wingdings")
    return re.sub("[\U000f0000-\U000f0fff]", _hancom_character, text)


def _hancom_character(code: re.Match[str]) -> str:
    for start, characters in words.load("symbols")["hangul"].items():
        if 0 <= (at := ord(code[0]) - int(start, 16)) < len(characters):
            return str(characters[at])
    return code[0]


def _text_style(shape: Element, fonts: dict[str | None, str]) -> TextStyle:
    # Some versions write a 3-D line, which is never drawn, for text that isn't struck out.
    line = attribute(shape, "strikeout", "shape", "NONE")
    drop = int(attribute(shape, "offset", "latin", "0"))
    is_raised = shape.find("supscript") is not None or drop <= -LEAST_RAISE
    is_lowered = shape.find("subscript") is not None or drop >= LEAST_RAISE
    font = fonts.get(attribute(shape, "fontRef", "latin"), "")
    return TextStyle(line != "NONE" and "3D" not in line, script_height(is_raised, is_lowered), font=font)


def _level(head: Element) -> tuple[int, ListLevel]:
    """Parse a list level. `^2` is the second level's number, `^n` is all numbers, and `^N` adds a dot."""
    number, template = int(head.get("level", "1")), head.text or ""
    path = ".".join(f"^{each}" for each in range(1, min(number, 10) + 1))
    text = template.replace("^n", path).replace("^N", f"{path}.").replace("^", "%")
    return number - 1, ListLevel(
        text, head.get("numFormat", ""), int(head.get("start", "1")), all_digits="^n" in template.lower()
    )
