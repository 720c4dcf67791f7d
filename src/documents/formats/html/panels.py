"""Tells hidden text from content that appears on a click or as the page loads, such as a tab or an FAQ answer."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .... import words
from .css import StyleSheets

_CONTROLS = ("aria-controls", "href", "data-target", "data-bs-target", "data-tab", "onclick")
_HEADING = re.compile("h[1-6]")


class Panels:
    def __init__(self, page: LexborHTMLParser, styles: StyleSheets) -> None:
        self._styles = styles
        self.has_script = page.css_first("script:not([type*=json]), [onclick]") is not None
        self._controlled = {
            name
            for control in _CONTROLS
            for node in page.css('[href^="#"]' if control == "href" else f"[{control}]")
            for name in re.findall(
                r"""['"]#?([\w-]+)""" if control == "onclick" else r"[\w-]+", node.attrs[control] or ""
            )
        }
        scripts = "".join(script.text() for script in page.css("script:not([type*=json])"))
        self._controlled.update(re.findall(r"""(?:ById\(['"]|['"]#)([\w-]+)['"]""", scripts))

    def opens(self, node: LexborNode) -> bool:
        """Whether a hidden element is shown by a click, or as the page loads or scrolls."""
        own, patterns = node.attrs, words.load("web_pages")
        if node.mem_id in self._styles.openable or node.id in self._controlled:
            return True
        if own.get("role") == "tabpanel" or own.get("hidden") == "until-found":
            return True
        if self.has_script and re.search(patterns["entrance"], " ".join([own.get("class") or "", *own])):
            return True
        before = node.prev
        while before and not before.is_element_node:
            before = before.prev
        names = [own.get("class"), node.id]
        if before:
            buttons = (before, *before.iter()) if _HEADING.fullmatch(before.tag or "") else (before,)
            if any("aria-expanded" in each.attrs for each in buttons):
                return True
            names.append(before.attrs.get("onclick"))
            if re.search(patterns["control"], before.attrs.get("class") or ""):
                return self.has_script
        is_panel = node.tag == "dd" or re.search(patterns["panel"], " ".join(filter(None, names)))
        return self.has_script and bool(is_panel)
