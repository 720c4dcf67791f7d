"""How a Word document's styles and lists make its text look."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element

from ...block_builder import Look
from ...numbering import Level, ListCounter, bullet_label
from ...text_styles import in_font
from ..package import attribute, is_on

Settings = dict[str, str]
LEAST_RAISE = 4
"""In half points. Smaller shifts only line text up."""


def settings(parent: Element, path: str) -> Settings:
    """The properties at the path, by name. One that has no value is switched on."""
    found: Settings = {}
    for each in parent.iterfind(f"{path}/*"):
        if each.tag == "numPr":
            found |= settings(each, ".")
        elif each.tag != "rFonts":
            found[each.tag] = each.get("val", "1")
        elif {"ascii", "hAnsi", "asciiTheme"} & set(each.keys()):
            found["font"] = each.get("asciiTheme") or each.get("ascii") or each.get("hAnsi", "")
    return found


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in part.iterfind("style")}
        self._resolved: dict[str, Settings] = {}
        self._defaults = settings(part, "docDefaults/rPrDefault/rPr")
        usual = (each for each in part.iterfind("style[@type='paragraph']") if is_on(each.get("default")))
        self._usual = next((style.get("styleId", "") for style in usual), "")

    def of(self, name: str) -> Settings:
        """A style's settings, over those of the styles that it is based on."""
        chain: dict[str, Element] = {}
        while name in self._styles and name not in self._resolved and name not in chain:
            chain[name] = self._styles[name]
            name = attribute(chain[name], "basedOn")
        found = self._resolved.get(name, {})
        for name, style in reversed(chain.items()):
            if heading := re.fullmatch(r"heading ([1-9])|title", attribute(style, "name").lower()):
                found = found | {"outlineLvl": str(int(heading[1] or 1) - 1)}
            found = found | {part.get("type", ""): "1" for part in style.iterfind("tblStylePr")}
            found = self._resolved[name] = found | settings(style, "pPr") | settings(style, "rPr")
        return found

    def paragraph(self, paragraph: Element) -> Settings:
        own = settings(paragraph, "pPr")
        return self._defaults | self.of(own.get("pStyle", self._usual)) | own

    def run(self, parent: Element, paragraph: Settings, path: str = "rPr") -> Settings:
        own = settings(parent, path)
        return paragraph | self.of(own.get("rStyle", "")) | own


def look_of(run: Settings) -> Look:
    position = run.get("position", "0")
    shift = float(position.rstrip("ptcmin") or 0) * (2 if position.endswith("pt") else 1)
    height = {"superscript": 1, "subscript": -1}.get(run.get("vertAlign", ""))
    return Look(
        removed=any(is_on(run.get(name)) for name in ("strike", "dstrike", "vanish")),
        height=height or (shift >= LEAST_RAISE) - (shift <= -LEAST_RAISE),
        bold=is_on(run.get("b")),
        font=run.get("font", ""),
    )


class Lists:
    """Lists that share a definition count together, unless one says where it starts."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {each.get("abstractNumId", ""): each for each in part.iterfind("abstractNum")}
        self._lists = {each.get("numId", ""): each for each in part.iterfind("num")}
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        self._list = cache(self._read_list)

    def next_label(self, paragraph: Settings) -> str:
        if paragraph.get("numId") not in self._lists:
            return ""
        counter, levels, depths, restarts = self._list(paragraph["numId"])
        depth = int(paragraph.get("ilvl") or depths.get(paragraph.get("pStyle", ""), 0))
        if depth in restarts:
            restarts.remove(depth)
            counter.restart(depth)
        return counter.next_label(levels, depth)

    def _read_list(self, number: str) -> tuple[ListCounter, dict[int, Level], dict[str, int], set[int]]:
        """Its counter, its levels, the level of each style that has one, and the levels that it starts again."""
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


def _level(level: Element) -> Level:
    stated = settings(level, ".")
    style, template = attribute(level, ".//numFmt"), attribute(level, "lvlText")
    if style == "bullet":
        template = bullet_label(in_font(template, settings(level, "rPr").get("font", "")))
    start, restarts_after = int(stated.get("start", 0)), int(stated.get("lvlRestart", 99))
    return Level(template, style, start, restarts_after, is_on(stated.get("isLgl")))
