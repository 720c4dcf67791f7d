"""Parses each line of a text menu: "Soup ... 4.50", "가격: 9,000원", or plain words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ...text.korean import HANGUL
from .attributes import allergen_names
from .headings import column_for, is_size
from .phrases import says
from .prices import AmountMatch, amounts_in, is_price_on_request
from .sheet_context import is_sentence
from .sheets import tidy

Fields = list[tuple[str, str]]
"""Pairs of a heading and a cell, as in a table."""

_LEAD = re.compile(
    r"(?P<heading>#{1,6} ?)?(?P<bullet>[-*+◦▪‣●○>] +|[•·ㆍ] ?|-(?=[^\W\d]))?"
    r"(?P<number>\d{1,3}[.)] +|\d{1,3}\.(?=[가-힣]))?(?P<bold>\*\*)?(?P<body>.*)"
)
_EMPHASIS = re.compile(r"\*\*|__|`|^[*_](?=\w.*[*_]$)|(?<=[\w.])_$")
_KEY = re.compile(r"(?:^|(?<=[|,;/(]) ?|(?<=[.\d원-]) )(\w[\w ()-]{0,24}?) ?[:：](?!\d\d\b)")
_TIME_OR_CONTACT = re.compile(r"\d:\d\d|\d\d[-. ]\d{3,4}[-. ]\d{4}|\b20\d\d[-./년]|\d ?[ap]m\b|https?:|@\w+\.", re.I)
_LIKE_MONEY = re.compile(r"\d+[.,]\d\d|\d{1,3},\d00|\d+00")
_BREAK = re.compile(r" [-–—|] |: | ?\.{3,} ?|…+")
_TAGS = re.compile(r"[(\[](?:[A-Z\d ,./]+|품절|(?i:sold out))[)\]]|[A-Z]{1,3}(?:[ ,/]+[A-Z]{1,3})*")
_EDGE = " .…·-–—:|,=_/"
_FIRST_COLUMNS = {"name": "Name", "category": "Category", "price": "Price", "cost": "Price"}


@dataclass
class MenuLine:
    number: int
    text: str
    indent: int
    after_gap: bool
    heading: bool
    bullet: bool
    marked: bool
    """Whether it is numbered, bold or a heading, as names and titles often are."""
    kind: Literal["plain", "note", "fields"] = "plain"
    fields: Fields = field(default_factory=list)
    """Fields that include a "Name" begin a dish. Others add to the current dish."""


def parse_lines(numbered: Iterable[tuple[int, str]]) -> list[MenuLine]:
    lines: list[MenuLine] = []
    gap = True
    for number, raw in numbered:
        text = tidy(re.sub(r"(?<=\S)(?:\t| {3})\s*(?=\S)", " | ", raw)).replace("\n", " ")
        lead = _LEAD.fullmatch(text)
        if lead and re.search(r"\w", lead["body"]) and not text.startswith(("![", "<!--", "```")):
            heading, bullet = bool(lead["heading"]), bool(lead["bullet"])
            marked, indent = heading or bool(lead["number"] or lead["bold"]), len(raw) - len(raw.lstrip())
            parts = _dishes_in(_EMPHASIS.sub("", lead["body"]).strip())
            lines += [MenuLine(number, part, indent, gap, heading, bullet, marked) for part in parts]
            gap = False
            continue
        if not gap and re.fullmatch(r"(.)\1{2,}", text) and lines[-1].after_gap and not is_sentence(lines[-1].text):
            lines[-1].heading = lines[-1].marked = True  # underlined
        gap = True
    has_currency = sum(any(amount.currency for amount in amounts_in(line.text)) for line in lines[:200]) > 1
    for line in lines:
        _classify(line, has_currency)
    return lines


def _dishes_in(text: str) -> list[str]:
    """Split a line with several dishes, like "김밥 3,000원, 라면 4,000원" but not "Curry: chicken $12 / beef $14"."""

    def is_a_name(words: str) -> bool:
        is_variant = len(words) < 2 or words[0].islower() or is_size(words) or allergen_names(words)
        return not (is_variant or re.search(r"[():+.]", words) or says(words, "add_on"))

    amounts = [amount for amount in amounts_in(text) if amount.currency or len(amount.number) > 3]
    if len(amounts) < 2 or amounts[0].start == 0 or text[amounts[-1].end :].strip():
        return [text]
    if not all(is_a_name(text[left.end : right.start].strip(_EDGE)) for left, right in pairwise(amounts)):
        return [text]
    return [text[start:end].strip(_EDGE) for start, end in pairwise([0, *(amount.end for amount in amounts)])]


def _classify(line: MenuLine, has_currency: bool) -> None:
    """Set the line's kind and fields. `has_currency` says that this menu writes a currency with its prices."""
    head, labelled = _labelled_fields(line.text)
    amounts = amounts_in(head)
    if not head and labelled:
        fields = labelled
    elif is_price_on_request(head) or (amounts and amounts[0].end - amounts[0].start == len(head)):
        fields = [("Price", head), *labelled]
    elif _TIME_OR_CONTACT.search(head) and not any(amount.currency for amount in amounts):
        line.kind = "note"
        return
    elif amounts and not line.after_gap and re.match(r"(?i)\(?add\b", head):
        fields = [("Extras", head), *labelled]
    elif priced := _fields_with_price(head, [amount for amount in amounts if _is_a_price(head, amount, has_currency)]):
        fields = [*priced, *labelled]
    elif "Price" in dict(labelled) or (labelled and (line.marked or line.bullet) and not is_sentence(head)):
        fields = [*name_and_description(head), *labelled]
    else:
        return
    line.kind, line.fields = "note" if column_for(fields[0][0]).role == "ignore" else "fields", fields


def _labelled_fields(text: str) -> tuple[str, Fields]:
    """Return the text before the first label, and the labelled fields, such as "Price: 4"."""
    keys = [key for key in _KEY.finditer(text) if column_for(key[1]).is_known and not is_size(key[1])]
    keys = [key for key in keys if key[1].count("(") == key[1].count(")")]  # not the end of "(lime, salt): 4"
    if not keys:
        return text, []
    fields = []
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(text)], strict=True):
        value = text[key.end() : end].strip(" .|,;/")
        closed = value.removesuffix(")") if value.count(")") > value.count("(") else value
        fields.append((_FIRST_COLUMNS.get(column_for(key[1]).role, key[1]), closed))
    return text[: keys[0].start()].strip(_EDGE + "("), fields


def name_and_description(text: str) -> Fields:
    """Split a text into a name and a description, at a dash or a colon."""
    name, description = (part.strip(_EDGE) for part in [*_BREAK.split(text, maxsplit=1), ""][:2])
    translates = bool(HANGUL.search(description)) != bool(HANGUL.search(name)) and "," not in description
    if translates and 0 < len(description) < 30:
        name, description = f"{name} / {description}", ""
    return [("Name", name), ("Description", description)]


def _is_a_price(text: str, amount: AmountMatch, has_currency: bool) -> bool:
    before, after = text[: amount.start], text[amount.end :]
    if amount.currency:
        return True
    if before[-1:].isalnum() or after[:1].isalpha() or not before.strip():
        return False
    if _LIKE_MONEY.fullmatch(amount.number):
        return True
    if re.search(r"\b\d\d?, ?$", before):
        return False  # the last of a list of allergen numbers
    ends_its_part = re.match(r"$| ?[/|]| [-–—(]", after) and before.count("(") == before.count(")")
    follows_size = after.startswith(", ") and is_size(before.split()[-1])  # "Regular 199, Large 299"
    return bool(ends_its_part or follows_size) and not has_currency and not re.fullmatch(r"20\d\d", amount.number)


def _fields_with_price(text: str, amounts: list[AmountMatch]) -> Fields:
    if not amounts:
        return []
    start, end = _price_span(text, amounts)
    before, price, after = text[:start].strip(_EDGE + "(["), text[start:end].replace(" | ", " / "), text[end:]
    after = after.lstrip(_EDGE + ")]")
    if not before:
        before, after = after, ""
    (_, name), (_, description) = name_and_description(before)
    if not name or is_size(name):
        return [("Price", f"{name} {price}"), ("Description", f"{description} {after}".strip())]
    in_sentence = HANGUL.match(text, end) or (is_sentence(name) and not name.endswith(")"))
    if in_sentence or before.count("(") > before.count(")"):
        # A description may end in its dish's price. A price inside a sentence is something else.
        return [("Price", price), ("Description", before)] if end == len(text.rstrip(".")) else []
    if _TAGS.fullmatch(after):
        name, after = f"{name} {after}", ""
    return [("Name", name), ("Price", price), ("Description", f"{description} {after}".strip())]


def _price_span(text: str, amounts: list[AmountMatch]) -> tuple[int, int]:
    """Return the span of the first price and those that closely follow it, including a size at either end."""
    start, end = amounts[0].start, amounts[0].end
    for amount in amounts[1:]:
        gap = text[end : amount.start]
        if len(gap) > 16 or "." in gap or says(gap, "add_on"):
            break
        end = amount.end
    leading = re.search(r"(?:^|(?<=[ (]))(\w+|\d+\")[): ]*$", text[:start])
    trailing = re.match(r" ?\(?(\w+)\)?(?=$|[ ,])", text[end:])
    if trailing and is_size(trailing[1]):
        return start, end + trailing.end()
    return leading.start() if leading and is_size(leading[1]) and end > amounts[0].end else start, end
