"""Converts the records of an HWP 5 file to the matching HWPX elements."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from struct import iter_unpack, unpack_from
from xml.etree.ElementTree import Element, SubElement

from ....errors import DocumentError
from ..package import DEEPEST, MOST_ELEMENTS, TOO_DEEP, TOO_LARGE

_COUNTS, _FONT, _CHARACTER_SHAPE, _NUMBERING, _BULLET, _PARAGRAPH_SHAPE = 17, 19, 21, 23, 24, 25
_PARAGRAPH, _TEXT, _SHAPE_CHANGES, _CONTROL, _LIST, _TABLE = 66, 67, 68, 71, 72, 77
_OLE, _PICTURE, _EQUATION, _TEXT_ART, _FORM, _MEMOS = 84, 85, 88, 90, 91, 93

_CODE = re.compile(r"[\x01-\x09\x0b\x0c\x0e-\x17].{7}|[\0-\x1f]", re.DOTALL)
_CODES_WITH_A_RECORD = {1, 2, 3, 11, 12, 14, 15, 16, 17, 18, 21, 22, 23}
_CODES = {4: "fieldEnd", 9: "tab", 10: "lineBreak", 24: "hyphen", 30: "nbSpace", 31: "fwSpace"}
_CONTAINERS = {b"head": "header", b"foot": "footer", b"fn  ": "footNote", b"en  ": "endNote", b"tcmt": "hiddenComment"}
_FORMS = {b"+cbt": "checkBtn", b"+rbt": "radioBtn", b"+edt": "edit", b"+cob": "comboBox"}
_NUMBER_KINDS = dict(enumerate(["PAGE", "FOOTNOTE", "ENDNOTE", "PICTURE", "TABLE", "EQUATION", "TOTAL_PAGE"]))
_NUMBER_STYLES = {0x80: "SYMBOL", 0x81: "USER_CHAR"} | dict(
    enumerate(
        re.findall(
            r"\w+",
            """DIGIT CIRCLED_DIGIT ROMAN_CAPITAL ROMAN_SMALL LATIN_CAPITAL LATIN_SMALL CIRCLED_LATIN_CAPITAL
            CIRCLED_LATIN_SMALL HANGUL_SYLLABLE CIRCLED_HANGUL_SYLLABLE HANGUL_JAMO CIRCLED_HANGUL_JAMO HANGUL_PHONETIC
            IDEOGRAPH CIRCLED_IDEOGRAPH DECAGON_CIRCLE DECAGON_CIRCLE_HANJA""",
        )
    )
)


@dataclass
class _Record:
    tag: int
    data: bytes
    children: list["_Record"] = field(default_factory=list)

    def number(self, at: int, size: int = 2) -> int:
        return int.from_bytes(self.data[at : at + size], "little")

    def characters(self, at: int, count: int) -> str:
        return self.data[at : at + 2 * count].decode("utf-16-le", "replace").strip("\0")

    def string(self, at: int) -> str:
        return self.characters(at + 2, self.number(at))

    def setting(self, name: str) -> str:
        """Return one setting of a field or form. They are stored as text, like `Caption:wstring:3:Yes Value:int:1`."""
        at = self.data.find(f"{name}:".encode("utf-16-le"))
        text = self.characters(at, len(self.data)) if at >= 0 else ""
        found = re.match(r"\w+:(wstring|int):(\d+):?", text)
        if not found:
            return ""
        return found[2] if found[1] == "int" else text[found.end() :][: int(found[2])]


def _records(data: bytes) -> Iterator[tuple[int, _Record]]:
    at = 0
    for _ in range(MOST_ELEMENTS):
        if at + 4 > len(data):
            return
        [header] = unpack_from("<I", data, at)
        at, size = at + 4, header >> 20
        if size == 0xFFF:
            at, [size] = at + 4, unpack_from("<I", data, at)
        yield header >> 10 & 0x3FF, _Record(header & 0x3FF, data[at : at + size])
        at += size
    raise DocumentError(TOO_LARGE)


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    element = SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    element.text = text
    return element


def head(data: bytes) -> Element:
    """Convert the styles. Their order gives their ids: shapes count from 0, and lists from 1."""
    records = defaultdict(list)
    for _, record in _records(data):
        records[record.tag].append(record)
    root = Element("head")
    fonts = _add(root, "fontface", lang="LATIN")
    korean_fonts = sum(counts.number(4, 4) for counts in records[_COUNTS])
    for number, record in enumerate(records[_FONT][korean_fonts:]):
        _add(fonts, "font", id=number, face=record.string(1))
    for number, record in enumerate(records[_CHARACTER_SHAPE]):
        _character_shape(record, _add(root, "charPr", id=number))
    for number, record in enumerate(records[_PARAGRAPH_SHAPE]):
        flags = record.number(0, 4)
        kind = ("NONE", "OUTLINE", "NUMBER", "BULLET")[flags >> 23 & 3]
        level = max(flags >> 25 & 7, record.number(54, 4))
        _add(_add(root, "paraPr", id=number), "heading", type=kind, idRef=record.number(30), level=level)
    for number, record in enumerate(records[_NUMBERING], 1):
        _numbering(record, _add(root, "numbering", id=number))
    for number, record in enumerate(records[_BULLET], 1):
        _add(root, "bullet", id=number, char=record.characters(12, 1))
    return root


def _character_shape(record: _Record, shape: Element) -> None:
    flags = record.number(46, 4)
    _add(shape, "fontRef", latin=record.number(2))
    _add(shape, "offset", latin=int.from_bytes(record.data[36:37], signed=True))
    if flags >> 18 & 7:
        _add(shape, "strikeout", shape="SOLID" if flags >> 26 & 15 <= 12 else "3D")
    if flags >> 15 & 3:
        _add(shape, "supscript" if flags >> 15 & 1 else "subscript")


def _numbering(record: _Record, numbering: Element) -> None:
    """The record holds seven levels, the list's start, and each level's start. Later versions add three levels."""
    at = 0
    for levels in (range(1, 8), range(8, 11)):
        heads = []
        for level in levels:
            style = _NUMBER_STYLES.get(record.number(at) >> 5 & 31)
            heads.append(_add(numbering, "paraHead", record.string(at + 12), level=level, numFormat=style))
            at += 14 + 2 * record.number(at + 12)
        if 1 in levels:
            heads[0].set("start", str(record.number(at) or 1))
            at += 2
        for each in heads:
            if start := record.number(at, 4):
                each.set("start", str(start))
            at += 4


def section(data: bytes) -> Element:
    path = [_Record(0, b"")]
    for level, record in _records(data):
        del path[level + 1 :]
        path[-1].children.append(record)
        path.append(record)
    root = Element("sec")
    _contents(path[0].children, root, 0)
    return root


def _contents(records: list[_Record], parent: Element, depth: int) -> None:
    if depth > DEEPEST:
        raise DocumentError(TOO_DEEP)
    paragraphs = parent
    for record in records:
        if record.tag == _MEMOS:  # Comments in the margin, which come last.
            return
        if record.tag == _PARAGRAPH:
            _paragraph(record, _add(paragraphs, "p", paraPrIDRef=record.number(8)), depth + 3)
        elif record.tag == _LIST:
            paragraphs = _add(parent, "subList")
        elif record.tag in (_OLE, _PICTURE):
            _add(parent, "ole" if record.tag == _OLE else "pic")
        elif record.tag == _TEXT_ART:
            _add(parent, "textart", text=record.string(32))
        elif record.tag == _FORM:
            text, value = record.setting("Text"), "CHECKED" if record.setting("Value") == "1" else ""
            tag = _FORMS.get(record.data[:4][::-1], "btn")
            _add(_add(parent, tag, caption=record.setting("Caption"), value=value, selectedValue=text), "text", text)
        elif record.children:
            _contents(record.children, parent, depth + 1)


def _paragraph(record: _Record, paragraph: Element, depth: int) -> None:
    """Convert a paragraph. Codes in its text refer to the control records after it. Positions are UTF-16 units."""
    parts = {child.tag: child for child in record.children}
    data = parts[_TEXT].data if _TEXT in parts else b""
    units = "".join(map(chr, unpack_from(f"<{len(data) // 2}H", data)))
    shapes = dict(iter_unpack("<II", parts[_SHAPE_CHANGES].data)) if _SHAPE_CHANGES in parts else {}
    codes = {code.start(): code.end() for code in _CODE.finditer(units)}
    controls = [child for child in reversed(record.children) if child.tag == _CONTROL]
    run = _add(paragraph, "run")
    cuts = sorted(cut for cut in {0, len(units), *shapes, *codes, *codes.values()} if cut <= len(units))
    for start, end in pairwise(cuts):
        if start in shapes:
            run = _add(paragraph, "run", charPrIDRef=shapes[start])
        if start not in codes:
            _add(run, "t", data[2 * start : 2 * end].decode("utf-16-le", "replace"))
        elif (code := ord(units[start])) in _CODES:
            _add(run, _CODES[code])
        elif code in _CODES_WITH_A_RECORD and controls:
            _control(controls.pop(), run, depth)
    while controls:
        _control(controls.pop(), run, depth)
    # The last paragraph of a section carries the backgrounds of single pages.
    _contents(
        [child for child in record.children if child.tag in (_MEMOS, _LIST, _PARAGRAPH)], _add(run, "masterPage"), depth
    )


def _control(record: _Record, run: Element, depth: int) -> None:
    kind = record.data[:4][::-1]
    if kind.startswith(b"%"):
        start = _add(run, "fieldBegin", dirty=record.number(4, 4) >> 15 & 1)
        _add(_add(start, "parameters"), "stringParam", record.setting("Direction"), name="Direction")
    elif kind == b"tbl ":
        _table(record.children, _add(run, "tbl"), depth)
    elif kind == b"eqed":
        equation = _add(run, "equation")
        _add(equation, "script", "".join(child.string(4) for child in record.children if child.tag == _EQUATION))
        _contents(record.children, _add(equation, "caption"), depth)
    elif kind == b"atno":
        flags = record.number(4, 4)
        number = _add(run, "autoNum", num=record.number(8), numType=_NUMBER_KINDS.get(flags & 15))
        own, before, after = (record.characters(at, 1) for at in (10, 12, 14))
        style = _NUMBER_STYLES.get(flags >> 4 & 255)
        _add(number, "autoNumFormat", type=style, userChar=own, prefixChar=before, suffixChar=after)
    elif kind == b"tcps":
        _add(run, "compose", composeText=record.string(4))
    elif kind == b"tdut":
        _add(_add(run, "dutmal"), "mainText", record.string(4))
    elif kind == b"secd":
        _contents(record.children, _add(_add(run, "secPr", outlineShapeIDRef=record.number(18)), "masterPage"), depth)
    else:
        _contents(record.children, _add(run, _CONTAINERS.get(kind, "container")), depth)


def _table(records: list[_Record], table: Element, depth: int) -> None:
    """The records are the caption if any, the table itself, and then each cell's position and paragraphs."""
    start = [record.tag for record in records].index(_TABLE)
    _contents(records[:start], _add(table, "caption"), depth)
    row_of_all = cell = _add(table, "tr")
    for record in records[start + 1 :]:
        if record.tag == _LIST:
            column, row, columns, rows = unpack_from("<4H", record.data, 8)
            cell = _add(row_of_all, "tc")
            _add(cell, "cellAddr", colAddr=column, rowAddr=row)
            _add(cell, "cellSpan", colSpan=columns, rowSpan=rows)
        else:
            _contents([record], cell, depth + 3)
