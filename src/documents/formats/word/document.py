"""Word documents, as they look with tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element

from ...block_builder import ONLY_PICTURES, PAGE_NUMBER, PLAIN, Flow, Look, embedded, running_text
from ...blocks import MINOR_HEADING, Block, Unread
from ...equations import office_math
from ...merged_cells import Cell, cell_blocks
from ...numbering import written
from ...outline import outlined
from ...text_styles import check_box, in_font
from ...wrapping import ends_sentence
from ..containers import checked_bytes, parsing
from ..drawings import graphic_blocks
from ..package import Package, attribute, is_on
from .styles import Lists, Settings, Styles, look_of, settings

_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_NOTE_STYLES = {"footnote": "decimal", "endnote": "lowerRoman"}


def read(path: Path) -> Iterator[Block | Unread]:
    data = checked_bytes(path)
    with parsing("a Word document"):
        document = _Document(Package(data))
        body = _Story(document, document.name).blocks(document.body)
        running = [
            block
            for name in document.headers_and_footers()
            for block in _Story(document, name, is_running=True).blocks(document.package.part(name))
        ]
    yield from running_text(running)
    yield from outlined(body)
    yield from embedded(document.objects)
    if not body and any(each.tag in ("blip", "imagedata") for each in document.body.iter()):
        yield ONLY_PICTURES


class _Document:
    """What the body, the notes, the headers and the footers share."""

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
        """Word keeps those of first and even pages when they are switched off."""
        has_even = is_on(settings(self._options, ".").get("evenAndOddHeaders"))
        latest: dict[tuple[str, str], str] = {}
        shown = []
        for section in self._sections:
            for each in (*section.findall("headerReference"), *section.findall("footerReference")):
                latest[each.tag, each.get("type", "")] = self.package.linked(self.name, each.get("r:id", ""))
            used = {"even": has_even, "first": is_on(settings(section, ".").get("titlePg"))}
            shown += [name for (_, pages), name in latest.items() if name and used.get(pages, True)]
        return list(dict.fromkeys(shown))

    def end_section(self) -> None:
        self._section += 1
        for kind in _NOTE_STYLES:
            if self._note_settings(kind).get("numRestart") == "eachSect":
                del self._counts[kind]

    def next_mark(self, kind: str) -> str:
        stated = self._note_settings(kind)
        self._counts[kind] += 1
        return written(
            int(stated.get("numStart", 1)) + self._counts[kind] - 1, stated.get("numFmt", _NOTE_STYLES[kind])
        )

    def note(self, kind: str, number: str | None) -> list[Block]:
        note = self._notes.pop((kind, number), Element(""))
        return _Story(self, self.package.linked(self.name, f"{kind}s")).blocks(note)

    def _note_settings(self, kind: str) -> Settings:
        places = [self._options, *self._sections[self._section : self._section + 1]]
        return {name: value for place in places for name, value in settings(place, f"{kind}Pr").items()}


@dataclass
class _Field:
    """Text that Word fills in: a code, and then the result that it last gave."""

    code: str = ""
    hides: bool = True


class _Story:
    """Reads the text of one part of the file."""

    def __init__(self, document: _Document, name: str, is_running: bool = False) -> None:
        self._document, self._name, self._is_running = document, name, is_running
        self._fields = [_Field(hides=False)]

    def blocks(self, parent: Element) -> list[Block]:
        flow = Flow()
        self._read(parent, flow, {})
        flow.end()
        return flow.blocks

    def _read(self, parent: Element, flow: Flow, paragraph: Settings) -> None:
        styles = self._document.styles
        for child in _seen(parent):
            if child.tag == "p":
                self._paragraph(child, flow)
            elif child.tag == "tbl":
                flow.attach(self._table(child))
                flow.end()
            elif child.tag == "r":
                self._run(child, flow, look_of(styles.run(child, paragraph)))
            elif child.tag in ("oMath", "oMathPara"):
                flow.add(office_math(child, lambda run: look_of(styles.run(run, paragraph)).removed))
            elif child.tag == "fldSimple" and self._is_page_number(child.get("instr", "")):
                flow.add(PAGE_NUMBER)
            elif child.tag == "altChunk":
                self._document.objects += 1
            elif child.find("sdtPr/checkbox") is not None and child.find("sdtContent/r") is not None:
                look = look_of(styles.run(child, paragraph, "sdtContent/r/rPr"))
                flow.add(check_box(is_on(attribute(child, "sdtPr/checkbox/checked"))), replace(look, font=""))
            elif not _is_placeholder(child):
                self._read(child, flow, paragraph)

    def _paragraph(self, paragraph: Element, flow: Flow) -> None:
        stated = self._document.styles.paragraph(paragraph)
        self._read(paragraph, flow, stated)
        while self._fields[-1].hides:  # A field that is never closed must not hide the rest of the document.
            self._fields.pop()
        if "sectPr" in stated:
            self._document.end_section()
        ending = self._document.styles.run(paragraph, stated, "pPr/rPr")
        if "del" in ending or "moveFrom" in ending:  # What is left of it joins the next paragraph.
            return
        text = flow.text
        if not text and is_on(ending.get("vanish")):
            flow.end()
            return
        level = (int(stated.get("outlineLvl", 9)) + 1) % 10  # Level 9 is body text.
        if text and not level and flow.is_bold and not ends_sentence(text):
            level = MINOR_HEADING
        flow.end_numbered(self._document.lists.next_label(stated), level)

    def _run(self, run: Element, flow: Flow, look: Look) -> None:
        for child in _seen(run):
            if child.tag == "fldChar":
                self._field_mark(child, flow, look)
            elif child.tag == "instrText":
                self._fields[-1].code += (child.text or "")[:20]
            elif self._fields[-1].hides:
                continue
            elif child.tag == "t" or child.tag in _CHARACTERS:
                flow.add(_CHARACTERS.get(child.tag) or child.text or "", look)
            elif child.tag in ("sym", "symEx"):
                symbol = in_font(chr(int(child.get("char", "20"), 16)), child.get("font", ""))
                flow.add(symbol, replace(look, font=""))
            elif child.tag in ("footnoteReference", "endnoteReference"):
                self._note(child, run, flow, look)
            elif child.tag in ("AlternateContent", "Choice", "ruby", "rubyBase", "r"):
                self._run(child, flow, look)
            elif not look.removed:
                self._drawing(child, flow)

    def _note(self, reference: Element, run: Element, flow: Flow, look: Look) -> None:
        kind, is_typed = reference.tag.removesuffix("Reference"), is_on(reference.get("customMarkFollows"))
        mark = run.findtext("t", "") if is_typed else self._document.next_mark(kind)
        if not look.removed:
            flow.add_note(mark, self._document.note(kind, reference.get("id")), marked=is_typed)

    def _field_mark(self, mark: Element, flow: Flow, look: Look) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            flow.add(_form_value(mark), Look(look.removed or self._fields[-1].hides))
            self._fields.append(_Field())
        elif len(self._fields) > 1:
            field, outer = self._fields[-1], self._fields[-2]
            is_page_number = self._is_page_number(field.code)
            field.hides = outer.hides or is_page_number or "FORMDROPDOWN" in field.code
            if kind == "end":
                self._fields.pop()
                flow.add(PAGE_NUMBER * (is_page_number and not outer.hides), PLAIN)

    def _is_page_number(self, code: str) -> bool:
        return self._is_running and code.upper().strip().partition(" ")[0] in _PAGE_FIELDS

    def _drawing(self, element: Element, flow: Flow) -> None:
        marks = (attribute(element, path, "hidden") for path in ("docPr", "cNvPr"))
        if any(map(is_on, marks)) or "visibility:hidden" in element.get("style", "").replace(" ", ""):
            return
        if element.tag == "txbxContent":
            flow.attach(_Story(self._document, self._name, self._is_running).blocks(element))
        elif element.tag == "textpath":
            flow.attach(map(Block, element.get("string", "").splitlines()))
        elif element.tag in ("OLEObject", "objectEmbed", "control"):
            self._document.objects += 1
        elif element.tag == "graphicData" and any(child.tag in ("chart", "relIds") for child in element):
            flow.attach(blocks := graphic_blocks(element, self._document.package, self._name))
            self._document.objects += not blocks
        else:
            for child in element:
                self._drawing(child, flow)

    def _table(self, table: Element) -> Iterator[Block]:
        cells: list[Cell] = []
        above: dict[int, int] = {}
        rows = [row for row in _within(table, "tr") if row.find("trPr/del") is None]
        for number, row in enumerate(rows):
            column = int(attribute(row, "trPr/gridBefore", default="0"))
            for cell in _within(row, "tc"):
                stated = settings(cell, "tcPr")
                width = int(stated.get("gridSpan", 1))
                if stated.get("vMerge", "restart") != "restart" and column in above:
                    first = cells[above[column]]
                    cells[above[column]] = replace(first, rows=number - first.row + 1)
                elif stated.get("hMerge", "restart") != "restart" and cells:
                    cells[-1] = replace(cells[-1], columns=cells[-1].columns + width)
                elif "cellDel" not in stated:
                    above[column] = len(cells)
                    cells.append(Cell(self.blocks(cell), number, column, 1, width))
                column += width
        return cell_blocks(cells, headed=len(rows) > 1 and self._is_headed(table, rows[0], rows[1]))

    def _is_headed(self, table: Element, first: Element, second: Element) -> bool:
        """The first row is declared a header, or stands out as one."""
        styles = self._document.styles
        looks = table.find("tblPr/tblLook")
        uses_style = looks is None or is_on(looks.get("firstRow")) or bool(int(looks.get("val", "0"), 16) & 0x20)
        if uses_style and "firstRow" in styles.of(attribute(table, "tblPr/tblStyle")):
            return True

        def stands_out(cell: Element) -> bool:
            runs = [styles.run(run, styles.paragraph(p)) for p in cell.iterfind("p") for run in p.iterfind("r[t]")]
            is_shaded = attribute(cell, "tcPr/shd", "fill", "auto").lower() not in ("auto", "ffffff")
            return is_shaded or all(is_on(run.get("b")) for run in runs)

        is_declared = is_on(settings(first, "trPr").get("tblHeader"))
        return is_declared or [all(map(stands_out, _within(row, "tc"))) for row in (first, second)] == [True, False]


def _seen(parent: Element) -> list[Element]:
    return [child for child in parent if child.tag not in _UNSEEN]


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in _seen(parent):
        if child.tag == tag:
            yield child
        elif _is_placeholder(child) and tag == "tc":
            yield Element(tag)
        else:
            yield from _within(child, tag)


def _is_placeholder(control: Element) -> bool:
    return control.tag == "sdt" and is_on(settings(control, "sdtPr").get("showingPlcHdr"))


def _form_value(mark: Element) -> str:
    """A form's check box or drop-down list keeps its value in its settings, and not in the text."""
    if box := settings(mark, "ffData/checkBox"):
        return check_box(is_on(box.get("checked", box.get("default"))))
    entries = [entry.get("val", "") for entry in mark.iterfind("ffData/ddList/listEntry")]
    chosen = settings(mark, "ffData/ddList")
    return "".join(entries[int(chosen.get("result", chosen.get("default", 0))) :][:1])
