"""Reads the text of shapes, SmartArt and charts, which Word and PowerPoint store in the same way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element

from ... import words
from ..block_builder import PAGE_NUMBER, BlockBuilder
from ..blocks import Block
from ..equations import office_math
from ..numbering import ListCounter, ListLevel, bullet_label
from ..spreadsheets import Worksheet
from ..spreadsheets.numbers import NumberFormatter
from ..tables import table_blocks
from ..text_styles import TextStyle, decode_private_use, decode_symbol_font, script_height
from .package import Package, attribute

_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


def text_blocks(body: Element, page: int | None, inherited: Sequence[Element] = ()) -> list[Block]:
    """Read a shape's text. `inherited` holds the list styles of its layout and master, nearest first."""
    builder = BlockBuilder(page)
    lists: dict[int, tuple[ListLevel, ListCounter]] = {}
    styles = [*body.findall("lstStyle"), *inherited]
    for paragraph in body.iterfind("p"):
        depth = int(attribute(paragraph, "pPr", "lvl", "0"))
        settings = [
            *paragraph.findall("pPr"),
            *(each for style in styles for each in style.findall(f"lvl{depth + 1}pPr")),
        ]
        _add_runs(paragraph, builder, [each for setting in settings[::-1] for each in setting.findall("defRPr")])
        # An empty paragraph has no number, and doesn't interrupt a list.
        if any(text.text for text in paragraph.iter("t")):
            builder.label = _label(settings, depth, lists)
        builder.end()
        builder.label = ""
    return builder.blocks


def _add_runs(parent: Element, builder: BlockBuilder, defaults: list[Element]) -> None:
    for child in parent:
        if child.tag in ("r", "fld"):
            text_style, symbols = _text_style([*defaults, *child.findall("rPr")])
            text = PAGE_NUMBER if child.get("type") == "slidenum" else child.findtext("t", "")
            builder.add(decode_private_use(text, symbols), text_style)
        elif child.tag == "br":
            builder.add(" ")
        elif child.tag in ("oMath", "oMathPara"):
            builder.add(office_math(child, lambda run: _text_style(run.findall("rPr"))[0].removed))
        else:
            _add_runs(child, builder, defaults)


def _text_style(settings: list[Element]) -> tuple[TextStyle, str]:
    """Return the text style and the symbol font. A later setting overrides an earlier one."""
    values = {key: value for each in settings for key, value in each.items()}
    fonts = {font.tag: font.get("typeface", "") for each in settings for font in each}
    baseline = float(values.get("baseline", "0").rstrip("%"))
    struck = values.get("strike", "noStrike") != "noStrike"
    return TextStyle(struck, script_height(baseline > 0, baseline < 0), font=fonts.get("latin", "")), fonts.get(
        "sym", ""
    )


def _label(settings: list[Element], depth: int, lists: dict[int, tuple[ListLevel, ListCounter]]) -> str:
    """Return the paragraph's bullet or number. A list continues past deeper paragraphs, and ends at any other."""
    bullet = next((each for setting in settings for each in setting if each.tag in _BULLETS), Element(""))
    for deeper in [other for other in lists if other > depth]:
        del lists[deeper]
    if bullet.tag != "buAutoNum":
        lists.pop(depth, None)
        font = next(filter(None, (attribute(setting, "buFont", "typeface") for setting in settings)), "")
        return bullet_label(decode_symbol_font(bullet.get("char", ""), font))
    kind, punctuation = bullet.get("type", ""), words.load("numbering")["punctuation"]
    ending = next((ending for ending in punctuation if kind.endswith(ending)), "Period")
    level = ListLevel(punctuation[ending], kind.removesuffix(ending), int(bullet.get("startAt", "1")))
    if depth not in lists or lists[depth][0] != level:
        lists[depth] = level, ListCounter()
    return lists[depth][1].next_label({0: level}, 0)


def graphic_blocks(graphic: Element, package: Package, source: str, page: int | None = None) -> list[Block]:
    """Read a `graphicData` element that holds SmartArt or a chart."""
    diagram = package.linked_part(source, attribute(graphic, "relIds", "r:dm"))
    chart = package.linked_part(source, attribute(graphic, "chart", "r:id"))
    return [*_diagram_blocks(diagram, page), *chart_blocks(chart, page)]


def _diagram_blocks(model: Element, page: int | None) -> Iterator[Block]:
    """Read SmartArt in the order shown. Its connections give that order, and the stored order does not."""
    points = {point.get("modelId"): point for point in model.iterfind("ptLst/pt")}
    children: defaultdict[str | None, list[str | None]] = defaultdict(list)
    for link in sorted(model.iterfind("cxnLst/cxn"), key=lambda link: -int(link.get("srcOrd", "0"))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")] += [link.get("sibTransId"), link.get("destId"), link.get("parTransId")]
    # A stack, with the root on top. Points that nothing connects to come last.
    waiting = sorted(points, key=lambda key: points[key].get("type") != "doc")[::-1]
    while waiting:
        if (point := points.pop(key := waiting.pop(), None)) is not None:
            yield from (block for body in point.iterfind("t") for block in text_blocks(body, page))
            waiting += children[key]


def chart_blocks(chart: Element, page: int | None = None) -> Iterator[Block]:
    """Read a chart's titles, and its saved values as a table."""
    for title in chart.iter("title"):
        yield from (block for body in title.iter("rich") for block in text_blocks(body, page))
        yield from (Block(value.text or "", page) for value in title.iter("v"))
    for plot in chart.iterfind("chart/plotArea/*"):
        for series in _by_categories(plot):
            categories = _points(series[0], "cat") or _points(series[0], "xVal")
            columns = [_points(each, "val") or _points(each, "yVal") for each in series]
            header = ["", *(" ".join(name.text or "" for name in each.iterfind("tx//v")) for each in series)]
            places = sorted({place for column in columns for place in column})
            rows = ([column.get(place, "") for column in (categories, *columns)] for place in places)
            yield from table_blocks([header, *rows], page, has_header=True)


def _by_categories(plot: Element) -> list[list[Element]]:
    """Group series that share categories. In a scatter chart, each series has its own."""
    series = plot.findall("ser")
    return [[each] for each in series] if not series or plot.find("ser/xVal") is not None else [series]


def _points(series: Element, axis: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for tier in series.findall(f"{axis}//lvl")[::-1] or series.findall(axis):
        values = {int(point.get("idx", "0")): point.findtext("v", "") for point in tier.iter("pt")}
        if (number_format := tier.findtext(".//formatCode")) is not None:
            values |= _formatted(values, number_format)
        outer = ""
        for place in sorted(values | points):  # An outer category is stored only where it begins.
            outer = points.get(place, outer)
            points[place] = f"{outer} {values.get(place, '')}".strip()
    return points


def _formatted(values: dict[int, str], number_format: str) -> dict[int, str]:
    numbers = NumberFormatter(Worksheet(""), from_1904=False)
    for place, value in values.items():
        with suppress(ValueError):  # Such as #N/A.
            numbers.put(place, 0, float(value), "" if number_format == "General" else number_format)
    numbers.finish()
    return {place: cells[0].text for place, cells in numbers.sheet.rows()}
