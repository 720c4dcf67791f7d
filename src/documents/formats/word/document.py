"""Reads a Word document as it looks with tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element

from ...block_builder import ONLY_PICTURES, PAGE_NUMBER, BlockBuilder, embedded_object_warnings, header_footer_blocks
from ...blocks import MINOR_HEADING, Block, Unread
from ...equations import office_math
from ...merged_cells import TableCell, cell_blocks
from ...numbering import format_number
from ...outline import detect_typed_headings
from ...text_styles import TextStyle, check_box, decode_symbol_font
from ...wrapping import ends_sentence
from ..containers import checked_bytes, parsing
from ..drawings import graphic_blocks
from ..package import Package, attribute, is_on
from .styles import Lists, Properties, Styles, properties, text_style_of

_SKIPPED_TAGS = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_NOTE_STYLES = {"footnote": "decimal", "endnote": "lowerRoman"}


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    with parsing("a Word document"):
        document = _Document(Package(data))
        body = _Story(document, document.name).blocks(document.body)
        headers_footers = [
            block
            for name in document.headers_and_footers()
            for block in _Story(document, name, is_header_footer=True).blocks(document.package.part(name))
        ]
    yield from header_footer_blocks(headers_footers)
    yield from detect_typed_headings(body)
    yield from embedded_object_warnings(document.objects)
    if not body and any(each.tag in ("blip", "imagedata") for each in document.body.iter()):
        yield ONLY_PICTURES


class _Document:
    """Holds what the body, the notes, the headers and the footers share."""

    def __init__(self, package: Package) -> None:
        self.package, self.name = package, package.linked("", "officeDocument")
        [self.body] = package.part(self.name).findall("body")
        self.styles = Styles(package.linked_part(self.name, "styles"))
        self.lists = Lists(package.linked_part(self.name, "numbering"), self.styles)
        self.objects = 0
        self._options = package.linked_part(self.name, "settings")
        self._sections = [*self.body.iterfind(".//pPr/sectPr"), *self.body.findall("sectPr")]
        self._section = 0
        self._counts: Counter[str] = Counter()
        self._notes = {
            (kind, note.get("id")): note for kind in _NOTE_STYLES for note in package.linked_part(self.name, f"{kind}s")
        }

    def headers_and_footers(self) -> list[str]:
        """Return the parts that are shown. Word also stores those that are switched off."""
        has_even = is_on(properties(self._options, ".").get("evenAndOddHeaders"))
        latest: dict[tuple[str, str], str] = {}
        shown = []
        for section in self._sections:
            for each in (*section.findall("headerReference"), *section.findall("footerReference")):
                latest[each.tag, each.get("type", "")] = self.package.linked(self.name, each.get("r:id", ""))
            used = {"even": has_even, "first": is_on(properties(section, ".").get("titlePg"))}
            shown += [name for (_, pages), name in latest.items() if name and used.get(pages, True)]
        return list(dict.fromkeys(shown))

    def end_section(self) -> None:
        self._section += 1
        for kind in _NOTE_STYLES:
            if self._note_properties(kind).get("numRestart") == "eachSect":
                del self._counts[kind]

    def next_mark(self, kind: str) -> str:
        stated = self._note_properties(kind)
        self._counts[kind] += 1
        return format_number(
            int(stated.get("numStart", 1)) + self._counts[kind] - 1, stated.get("numFmt", _NOTE_STYLES[kind])
        )

    def note(self, kind: str, number: str | None) -> list[Block]:
        note = self._notes.pop((kind, number), Element(""))
        return _Story(self, self.package.linked(self.name, f"{kind}s")).blocks(note)

    def _note_properties(self, kind: str) -> Properties:
        places = [self._options, *self._sections[self._section : self._section + 1]]
        return {name: value for place in places for name, value in properties(place, f"{kind}Pr").items()}


@dataclass
class _Field:
    """Text that Word fills in. The file holds a code, and then its last result."""

    code: str = ""
    hides: bool = True


class _Story:
    """Reads the text of one part of the file."""

    def __init__(self, document: _Document, name: str, is_header_footer: bool = False) -> None:
        self._document, self._name, self._is_header_footer = document, name, is_header_footer
        self._fields = [_Field(hides=False)]

    def blocks(self, parent: Element) -> list[Block]:
        builder = BlockBuilder()
        self._read(parent, builder, {})
        builder.end()
        return builder.blocks

    def _read(self, parent: Element, builder: BlockBuilder, paragraph: Properties) -> None:
        styles = self._document.styles
        for child in _visible_children(parent):
            if child.tag == "p":
                self._paragraph(child, builder)
            elif child.tag == "tbl":
                builder.attach(self._table(child))
                builder.end()
            elif child.tag == "r":
                self._run(child, builder, text_style_of(styles.run(child, paragraph)))
            elif child.tag in ("oMath", "oMathPara"):
                builder.add(office_math(child, lambda run: text_style_of(styles.run(run, paragraph)).removed))
            elif child.tag == "fldSimple" and self._is_page_number(child.get("instr", "")):
                builder.add(PAGE_NUMBER)
            elif child.tag == "altChunk":
                self._document.objects += 1
            elif child.find("sdtPr/checkbox") is not None and child.find("sdtContent/r") is not None:
                text_style = text_style_of(styles.run(child, paragraph, "sdtContent/r/rPr"))
                builder.add(check_box(is_on(attribute(child, "sdtPr/checkbox/checked"))), text_style._replace(font=""))
            elif not _is_placeholder(child):
                self._read(child, builder, paragraph)

    def _paragraph(self, paragraph: Element, builder: BlockBuilder) -> None:
        stated = self._document.styles.paragraph(paragraph)
        self._read(paragraph, builder, stated)
        while self._fields[-1].hides:  # A field that is never closed must not hide the rest of the document.
            self._fields.pop()
        if "sectPr" in stated:
            self._document.end_section()
        ending = self._document.styles.run(paragraph, stated, "pPr/rPr")
        if "del" in ending or "moveFrom" in ending:  # What is left of it joins the next paragraph.
            return
        text = builder.text
        if not text and is_on(ending.get("vanish")):
            builder.end()
            return
        level = (int(stated.get("outlineLvl", 9)) + 1) % 10  # Level 9 is body text.
        if text and not level and builder.is_bold and not ends_sentence(text):
            level = MINOR_HEADING
        builder.end_numbered(self._document.lists.next_label(stated), level)

    def _run(self, run: Element, builder: BlockBuilder, text_style: TextStyle) -> None:
        for child in _visible_children(run):
            if child.tag == "fldChar":
                self._field_mark(child, builder, text_style)
            elif child.tag == "instrText":
                self._fields[-1].code += (child.text or "")[:20]
            elif self._fields[-1].hides:
                continue
            elif child.tag == "t" or child.tag in _CHARACTERS:
                builder.add(_CHARACTERS.get(child.tag) or child.text or "", text_style)
            elif child.tag in ("sym", "symEx"):
                symbol = decode_symbol_font(chr(int(child.get("char", "20"), 16)), child.get("font", ""))
                builder.add(symbol, text_style._replace(font=""))
            elif child.tag in ("footnoteReference", "endnoteReference"):
                self._note(child, run, builder, text_style)
            elif child.tag in ("AlternateContent", "Choice", "ruby", "rubyBase", "r"):
                self._run(child, builder, text_style)
            elif not text_style.removed:
                self._drawing(child, builder)

    def _note(self, reference: Element, run: Element, builder: BlockBuilder, text_style: TextStyle) -> None:
        kind, is_typed = reference.tag.removesuffix("Reference"), is_on(reference.get("customMarkFollows"))
        mark = run.findtext("t", "") if is_typed else self._document.next_mark(kind)
        if not text_style.removed:
            builder.add_note(mark, self._document.note(kind, reference.get("id")), marked=is_typed)

    def _field_mark(self, mark: Element, builder: BlockBuilder, text_style: TextStyle) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            builder.add(_form_value(mark), TextStyle(text_style.removed or self._fields[-1].hides))
            self._fields.append(_Field())
        elif len(self._fields) > 1:
            field, outer = self._fields[-1], self._fields[-2]
            is_page_number = self._is_page_number(field.code)
            field.hides = outer.hides or is_page_number or "FORMDROPDOWN" in field.code
            if kind == "end":
                self._fields.pop()
                if is_page_number and not outer.hides:
                    builder.add(PAGE_NUMBER)

    def _is_page_number(self, code: str) -> bool:
        return self._is_header_footer and code.upper().strip().partition(" ")[0] in _PAGE_FIELDS

    def _drawing(self, element: Element, builder: BlockBuilder) -> None:
        marks = (attribute(element, path, "hidden") for path in ("docPr", "cNvPr"))
        if any(map(is_on, marks)) or "visibility:hidden" in element.get("style", "").replace(" ", ""):
            return
        if element.tag == "txbxContent":
            builder.attach(_Story(self._document, self._name, self._is_header_footer).blocks(element))
        elif element.tag == "textpath":
            builder.attach(map(Block, element.get("string", "").splitlines()))
        elif element.tag in ("OLEObject", "objectEmbed", "control"):
            self._document.objects += 1
        elif element.tag == "graphicData" and any(child.tag in ("chart", "relIds") for child in element):
            builder.attach(blocks := graphic_blocks(element, self._document.package, self._name))
            self._document.objects += not blocks
        else:
            for child in element:
                self._drawing(child, builder)

    def _table(self, table: Element) -> Iterator[Block]:
        cells: list[TableCell] = []
        above: dict[int, int] = {}
        rows = [row for row in _within(table, "tr") if row.find("trPr/del") is None]
        for number, row in enumerate(rows):
            column = int(attribute(row, "trPr/gridBefore", default="0"))
            for cell in _within(row, "tc"):
                stated = properties(cell, "tcPr")
                width = int(stated.get("gridSpan", 1))
                if stated.get("vMerge", "restart") != "restart" and column in above:
                    first = cells[above[column]]
                    cells[above[column]] = replace(first, rows=number - first.row + 1)
                elif stated.get("hMerge", "restart") != "restart" and cells:
                    cells[-1] = replace(cells[-1], columns=cells[-1].columns + width)
                elif "cellDel" not in stated:
                    above[column] = len(cells)
                    cells.append(TableCell(self.blocks(cell), number, column, 1, width))
                column += width
        return cell_blocks(cells, has_header=len(rows) > 1 and self._has_header(table, rows[0], rows[1]))

    def _has_header(self, table: Element, first: Element, second: Element) -> bool:
        """Whether the first row is marked as a header, or looks like one."""
        styles = self._document.styles
        looks = table.find("tblPr/tblLook")
        uses_style = looks is None or is_on(looks.get("firstRow")) or bool(int(looks.get("val", "0"), 16) & 0x20)
        if uses_style and "firstRow" in styles.of(attribute(table, "tblPr/tblStyle")):
            return True

        def stands_out(cell: Element) -> bool:
            runs = [styles.run(run, styles.paragraph(p)) for p in cell.iterfind("p") for run in p.iterfind("r[t]")]
            is_shaded = attribute(cell, "tcPr/shd", "fill", "auto").lower() not in ("auto", "ffffff")
            return is_shaded or all(is_on(run.get("b")) for run in runs)

        if is_on(properties(first, "trPr").get("tblHeader")):
            return True
        return all(map(stands_out, _within(first, "tc"))) and not all(map(stands_out, _within(second, "tc")))


def _visible_children(parent: Element) -> list[Element]:
    return [child for child in parent if child.tag not in _SKIPPED_TAGS]


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Yield the rows or cells of the parent, including those inside content controls."""
    for child in _visible_children(parent):
        if child.tag == tag:
            yield child
        elif _is_placeholder(child) and tag == "tc":
            yield Element(tag)
        else:
            yield from _within(child, tag)


def _is_placeholder(control: Element) -> bool:
    return control.tag == "sdt" and is_on(properties(control, "sdtPr").get("showingPlcHdr"))


def _form_value(mark: Element) -> str:
    """Return the value of a check box or drop-down list. It is stored in the field's properties, not in the text."""
    if box := properties(mark, "ffData/checkBox"):
        return check_box(is_on(box.get("checked", box.get("default"))))
    entries = [entry.get("val", "") for entry in mark.iterfind("ffData/ddList/listEntry")]
    stated = properties(mark, "ffData/ddList")
    chosen = int(stated.get("result", stated.get("default", 0)))
    return entries[chosen] if 0 <= chosen < len(entries) else ""
