"""Resolves a Word document's styles and list numbering."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element

from ...numbering import ListCounter, ListLevel, bullet_label
from ...text_styles import TextStyle, decode_symbol_font, script_height
from ..package import attribute, is_on

Properties = dict[str, str]
LEAST_RAISE = 4
"""The smallest shift that makes a superscript, in half points. Smaller shifts only align text."""


def properties(parent: Element, path: str) -> Properties:
    """Return the properties at the path, by name. A property with no value is switched on."""
    found: Properties = {}
    for each in parent.iterfind(f"{path}/*"):
        if each.tag == "numPr":
            found |= properties(each, ".")
        elif each.tag != "rFonts":
            found[each.tag] = each.get("val", "1")
        elif {"ascii", "hAnsi", "asciiTheme"} & set(each.keys()):
            found["font"] = each.get("asciiTheme") or each.get("ascii") or each.get("hAnsi", "")
    return found


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in part.iterfind("style")}
        self._resolved: dict[str, Properties] = {}
        self._defaults = properties(part, "docDefaults/rPrDefault/rPr")
        usual = (each for each in part.iterfind("style[@type='paragraph']") if is_on(each.get("default")))
        self._usual = next((style.get("styleId", "") for style in usual), "")

    def of(self, name: str) -> Properties:
        """Return a style's properties, including those that it inherits."""
        chain: dict[str, Element] = {}
        while name in self._styles and name not in self._resolved and name not in chain:
            chain[name] = self._styles[name]
            name = attribute(chain[name], "basedOn")
        found = self._resolved.get(name, {})
        for name, style in reversed(chain.items()):
            if heading := re.fullmatch(r"heading ([1-9])|title", attribute(style, "name").lower()):
                found = found | {"outlineLvl": str(int(heading[1] or 1) - 1)}
            found = found | {part.get("type", ""): "1" for part in style.iterfind("tblStylePr")}
            found = self._resolved[name] = found | properties(style, "pPr") | properties(style, "rPr")
        return found

    def paragraph(self, paragraph: Element) -> Properties:
        own = properties(paragraph, "pPr")
        return self._defaults | self.of(own.get("pStyle", self._usual)) | own

    def run(self, parent: Element, paragraph: Properties, path: str = "rPr") -> Properties:
        own = properties(parent, path)
        return paragraph | self.of(own.get("rStyle", "")) | own


def text_style_of(run: Properties) -> TextStyle:
    position = run.get("position", "0")
    shift = float(position.rstrip("ptcmin") or 0) * (2 if position.endswith("pt") else 1)
    height = {"superscript": 1, "subscript": -1}.get(run.get("vertAlign", ""))
    return TextStyle(
        removed=any(is_on(run.get(name)) for name in ("strike", "dstrike", "vanish")),
        height=height or script_height(shift >= LEAST_RAISE, shift <= -LEAST_RAISE),
        bold=is_on(run.get("b")),
        font=run.get("font", ""),
    )


class Lists:
    """Numbers a document's lists. Lists that share a definition count together, unless one sets its start."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {each.get("abstractNumId", ""): each for each in part.iterfind("abstractNum")}
        self._lists = {each.get("numId", ""): each for each in part.iterfind("num")}
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        self._list = cache(self._read_list)

    def next_label(self, paragraph: Properties) -> str:
        if paragraph.get("numId") not in self._lists:
            return ""
        counter, levels, depths, restarts = self._list(paragraph["numId"])
        depth = int(paragraph.get("ilvl") or depths.get(paragraph.get("pStyle", ""), 0))
        if depth in restarts:
            restarts.remove(depth)
            counter.restart(depth)
        return counter.next_label(levels, depth)

    def _read_list(self, number: str) -> tuple[ListCounter, dict[int, ListLevel], dict[str, int], set[int]]:
        """Return the list's counter, its levels, the level of each linked style, and the levels to restart."""
        own = self._lists[number]
        key = attribute(own, "abstractNumId")
        if link := attribute(self._definitions.get(key, own), "numStyleLink"):
            key = attribute(self._lists.get(self._styles.of(link).get("numId", ""), own), "abstractNumId")
        stated = [*self._definitions.get(key, own).iterfind("lvl"), *own.iterfind("lvlOverride/lvl")]
        levels = {int(level.get("ilvl", "0")): _level(level) for level in stated}
        depths = {attribute(level, "pStyle", default="?"): int(level.get("ilvl", "0")) for level in stated}
        starts = {int(each.get("ilvl", "0")): attribute(each, "startOverride") for each in own.iterfind("lvlOverride")}
        restarts = {depth for depth, start in starts.items() if start and depth in levels}
        levels |= {depth: replace(levels[depth], start=int(starts[depth])) for depth in restarts}
        return self._counters[key], levels, depths, restarts


def _level(level: Element) -> ListLevel:
    stated = properties(level, ".")
    style, template = attribute(level, ".//numFmt"), attribute(level, "lvlText")
    if style == "bullet":
        template = bullet_label(decode_symbol_font(template, properties(level, "rPr").get("font", "")))
    start, restarts_after = int(stated.get("start", 0)), int(stated.get("lvlRestart", 99))
    return ListLevel(template, style, start, restarts_after, is_on(stated.get("isLgl")))
