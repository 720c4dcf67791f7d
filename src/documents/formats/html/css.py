"""Computes the CSS styles of a page's elements, as a browser does on a wide screen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from .... import words
from ....errors import DocumentError

Style = dict[str, str]
Declarations = list[tuple[str, str, bool]]
MOST_COMPARISONS = 200_000_000
DEEPEST_RULE = 10

_ALIASES = {"text-decoration-line": "text-decoration", "list-style": "list-style-type", "animation-name": "animation"}
_PROPERTIES = {
    "display",
    "visibility",
    "vertical-align",
    "position",
    "top",
    "font-family",
    "font-size",
    "float",
    *_ALIASES.values(),
}
SCREEN_WIDTH = 1280
_PIXELS = {"px": 1, "em": 16, "rem": 16}
_WIDTH_LIMIT = re.compile(r"\( ?(?:(min|max)-width ?:|width ?([<>])=?) ?(\d*\.?\d+)(px|r?em) ?\)")
_SCREEN = re.compile(r"(?:only |screen|all|not print|and|\s)*")
_NAME = re.compile(r"[.#][\w-]+")


class StyleSheets:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._declared: defaultdict[int, Declarations] = defaultdict(list)
        self.openable: set[int] = set()
        """The `mem_id` of each element that a rule shows once it is opened."""
        elements = page.css("*")
        named = _by_name(elements)
        budget = MOST_COMPARISONS // len(elements)

        def matches(selector: str) -> list[int]:
            nonlocal budget
            if selector in named:
                return named[selector]
            # Most rules of a site's sheet are for its other pages.
            if not all(name in named for name in _NAME.findall(re.split(r"[(\[]|[.#][\w-]*\\", selector)[0])):
                return []
            if (budget := budget - 1) < 0:
                raise DocumentError("it has too many style rules for its size. Split it, or save it as a PDF.")
            try:
                return [node.mem_id for node in page.css(selector)]
            except SelectolaxError:  # A browser, too, ignores a selector that it doesn't know.
                return []

        sheets = (each for each in page.css("style:not(noscript > *)") if _applies(each.attrs.get("media") or ""))
        rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet.text(), True, True))]
        for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
            closed = re.sub(words.load("web_pages")["opened"], "", selector)
            if closed != selector and _shows(declarations):
                self.openable.update(matches(closed))
            for key in matches(selector):
                self._declared[key] += declarations

    def of(self, node: LexborNode) -> Style:
        inline = node.attrs.get("style")
        declared = [*self._declared.get(node.mem_id, ()), *(_declarations(_parsed(inline)) if inline else ())]
        return {name: value for name, value, _ in sorted(declared, key=lambda each: each[2])}


def _by_name(elements: list[LexborNode]) -> dict[str, list[int]]:
    """Index the elements by `#id` and `.class`."""
    named = defaultdict(list)
    for each in elements:
        for name in (f"#{each.id}", *(f".{name}" for name in (each.attrs.get("class") or "").split())):
            named[name].append(each.mem_id)
    return named


def _shows(declarations: Declarations) -> bool:
    return any(value == "visible" or (name == "display" and value != "none") for name, value, _ in declarations)


def _applies(media: str) -> bool:
    def if_met(limit: re.Match[str]) -> str:
        is_minimum = (limit[1] or limit[2]) in ("min", ">")
        return "" if (float(limit[3]) * _PIXELS[limit[4]] <= SCREEN_WIDTH) == is_minimum else limit[0]

    return any(_SCREEN.fullmatch(_WIDTH_LIMIT.sub(if_met, query)) for query in media.lower().split(","))


def _rules(parsed: list[Any], selectors: Sequence[str] = (), depth: int = 0) -> Iterator[tuple[str, Declarations]]:
    """Yield each selector with its declarations. `selectors` belong to the rule that contains `parsed`."""
    if declarations := _declarations(parsed):
        yield from ((selector, declarations) for selector in selectors)
    for rule in parsed if depth < DEEPEST_RULE else ():
        if rule.type == "qualified-rule" and not selectors:
            parts = groupby(rule.prelude, lambda token: token == ",")
            own = [tinycss2.serialize(part).strip() for is_comma, part in parts if not is_comma]
            yield from _rules(_parsed(rule.content), own, depth + 1)
        elif (
            rule.type == "at-rule" and rule.content and _holds(rule.lower_at_keyword, tinycss2.serialize(rule.prelude))
        ):
            yield from _rules(_parsed(rule.content), selectors, depth + 1)


def _holds(kind: str, condition: str) -> bool:
    if kind == "supports":
        return not condition.lstrip().startswith("not")
    return kind == "layer" or (kind == "media" and _applies(condition))


def _parsed(source: str | list[Any]) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(source, True, True))


def _declarations(parsed: list[Any]) -> Declarations:
    """Return the name, value and `!important` flag of each declaration that can change the text."""
    found = []
    for each in parsed:
        if each.type == "declaration" and (name := _ALIASES.get(each.lower_name, each.lower_name)) in _PROPERTIES:
            tokens = (
                token for token in each.value if token.type in ("ident", "string", "dimension", "percentage", "literal")
            )
            value = " ".join(token.serialize().strip("\"'") for token in tokens).lower()
            found.append((name, value.partition(" ,")[0], each.important))
    return found


def _specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), len(re.findall(r"[.\[:]", selector)), len(re.findall(r"(?:^|[\s>+~])\w", selector))


def height_of(tag: str, style: Style) -> int:
    """Return 1 for a superscript, -1 for a subscript, and otherwise 0. A small shift only aligns text."""
    align = style.get("vertical-align", "")
    shift = style.get("top", "") if style.get("position") == "relative" else ""
    if tag == "sup" or align == "super" or _is_far(align) or (shift.startswith("-") and _is_far(shift[1:])):
        return 1
    if align in ("top", "text-top") and "font-size" in style and not style.get("display"):
        return 1
    return -1 if tag == "sub" or align == "sub" else 0


def _is_far(length: str) -> bool:
    found = re.fullmatch(r"(\d*\.?\d+)(r?em|ex|%|p[xt])", length)
    return found is not None and float(found[1]) >= {"%": 20, "px": 4, "pt": 3, "ex": 0.5}.get(found[2], 0.25)
