"""Reads OpenDocument workbooks, which store each cell's text as it is shown."""

from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse

from ...errors import DocumentError
from ..formats.containers import ENCRYPTED
from ..formats.package import DEEPEST, TOO_DEEP, Package, local_name
from ..text_styles import TextStyle
from .worksheet import LAST_COLUMN, Cell, CellRange, Worksheet, text_cell

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}

Attributes = dict[str, str]


def read(package: Package) -> Iterator[Worksheet]:
    if package.is_encrypted():
        raise DocumentError(ENCRYPTED)
    reader = _OdsReader()
    for style in package.part("styles.xml").iter("style") if "styles.xml" in package.names else ():
        reader.add_style(style)
    with package.open("content.xml") as file:
        for event, element in iterparse(file, ("start", "end")):
            name = local_name(element)
            if event == "start":
                if name == "table":
                    reader.begin_sheet(_attributes(element))
            elif name == "style":
                reader.add_style(element)
            elif name == "table-column":
                reader.add_columns(_attributes(element))
            elif name == "table-row":
                reader.add_rows(element)
                element.clear()
            elif name == "table":
                yield reader.sheet


class _OdsReader:
    def __init__(self) -> None:
        self._styles: dict[str, Attributes] = {}
        self.sheet, self._row = Worksheet(""), 0
        self._column_styles: list[str] = []

    def add_style(self, style: Element) -> None:
        own = _attributes(style)
        inherited = self._styles.get(own.get("parent-style-name", ""), {})
        self._styles[own.get("name", "")] = inherited | {k: v for part in style for k, v in _attributes(part).items()}

    def add_columns(self, about: Attributes) -> None:
        first = len(self._column_styles)
        count = min(int(about.get("number-columns-repeated", 1)), LAST_COLUMN - first)
        self._column_styles += [about.get("default-cell-style-name", "")] * count
        if about.get("visibility", "visible") != "visible":
            self.sheet.hidden_columns.update(range(first, first + count))

    def add_rows(self, element: Element) -> None:
        about, sheet, column = _attributes(element), self.sheet, 0
        rows = range(self._row, self._row + int(about.get("number-rows-repeated", 1)))
        for source in element:
            own = _attributes(source)
            columns = range(column, column + int(own.get("number-columns-repeated", 1)))
            style = own.get("style-name") or "".join(self._column_styles[column : column + 1])
            if local_name(source) == "table-cell" and (cell := self._cell(source, own, style)) != Cell():
                sheet.check_size(sheet.size + len(rows) * len(columns))
                for place in product(rows, columns):
                    sheet.put(*place, cell)
                height, width = (int(own.get(f"number-{unit}-spanned", 1)) for unit in ("rows", "columns"))
                if height * width > 1:
                    sheet.merged.append(CellRange(rows[0], column, rows[0] + height - 1, column + width - 1))
            column = columns.stop
        if about.get("visibility", "visible") != "visible" and rows.start in sheet.cells:
            sheet.hidden_rows.update(rows)
        self._row = rows.stop

    def begin_sheet(self, about: Attributes) -> None:
        hidden = self._styles.get(about.get("style-name", ""), {}).get("display") == "false"
        self.sheet, self._row, self._column_styles = Worksheet(about.get("name", ""), hidden), 0, []

    def _cell(self, source: Element, own: Attributes, style: str) -> Cell:
        paragraphs, properties = source.findall("{*}p"), self._styles.get(style, {})
        if not paragraphs and "formula" in own and "value-type" not in own:
            return Cell(unsaved=True)
        runs: list[tuple[str, TextStyle]] = []
        for paragraph in paragraphs:
            self._add_runs(runs, paragraph, properties, 0)
            runs.append(("\n", TextStyle()))
        if "date-value" in own:
            runs = [(own["date-value"].removesuffix("T00:00:00").replace("T", " "), _text_style(properties))]
        cell = text_cell(runs or [(own.get("value", own.get("string-value", "")), _text_style(properties))])
        return cell._replace(number=float(own["value"])) if cell.text and "value" in own else cell

    def _add_runs(self, runs: list[tuple[str, TextStyle]], element: Element, inherited: Attributes, depth: int) -> None:
        if depth > DEEPEST:
            raise DocumentError(TOO_DEEP)
        properties = inherited | self._styles.get(_attributes(element).get("style-name", ""), {})
        runs.append((element.text or _SPACES.get(local_name(element), ""), _text_style(properties)))
        for part in element:
            self._add_runs(runs, part, properties, depth + 1)
            runs.append((part.tail or "", _text_style(properties)))


def _text_style(properties: Attributes) -> TextStyle:
    position = properties.get("text-position", "0%")
    return TextStyle(
        font=properties.get("font-name", ""),
        removed=properties.get("text-line-through-type", properties.get("text-line-through-style", "none")) != "none",
        height=int(not position.startswith(("0%", "-", "sub"))),
    )


def _attributes(element: Element) -> Attributes:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
