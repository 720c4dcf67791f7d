"""Computes the numbers that a browser puts before list items."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from ...numbering import format_number, is_number_style
from .css import Style

_NO_LIST_STYLE = ("inside", "outside", "inherit", "revert")


@dataclass
class ListState:
    number: int
    step: int
    style: str


def int_attribute(node: LexborNode, name: str, default: int) -> int:
    stated = re.match(r"\s*(-?[0-9]{1,9})", node.attrs.get(name) or "")
    return int(stated[1]) if stated else default


def _list_style(node: LexborNode, style: Style, default: str) -> str:
    stated = [word for word in style.get("list-style-type", "").split() if word not in _NO_LIST_STYLE]
    return stated[0] if stated else node.attrs.get("type") or default


def list_of(node: LexborNode, style: Style) -> ListState:
    kind = _list_style(node, style, "decimal" if node.tag == "ol" else "disc")
    if "reversed" in node.attrs:
        return ListState(int_attribute(node, "start", sum(item.tag == "li" for item in node.iter())), -1, kind)
    return ListState(int_attribute(node, "start", 1), 1, kind)


def next_label(item: LexborNode, style: Style, items: ListState) -> str:
    number, kind = int_attribute(item, "value", items.number), _list_style(item, style, items.style)
    items.number = number + items.step
    return f"{format_number(number, kind)}. " if is_number_style(kind) and kind != "none" else ""
