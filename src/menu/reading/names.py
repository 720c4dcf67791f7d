"""Parses a name cell and its tags: "Pad Thai (V, GF)", "깍두기★9.13.", "불고기 / Bulgogi [품절]"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ... import words
from ...text.korean import HANGUL
from .attributes import CODE, DishAttributes, Legend, allergen_names, level_in, parse_attributes, spelled_out
from .headings import is_size
from .phrases import mark_key, says_only

_NUMBERS = r"(?!\d+g)\d{1,2}[a-h]?(?:(?: ?[.,/;&|] ?| +)\d{1,2}[a-h]?)*\.?"  # not grams
_TRAILING_NUMBERS = re.compile(rf"(?=[(\[\d])(?:[(\[] ?({_NUMBERS}) ?[)\]]|(?<![\d.,/])({_NUMBERS}))\s*$")
_TAG = re.compile(
    r" ?[(\[]([^()\[\]]+)[)\]]"  # in brackets
    r"| [-–—] ([^-–—()]+)$"  # after a dash
    r"| ([A-Z]{1,3}(?:[ ,/]+[A-Z]{1,3})*|[a-z](?:, ?[a-z])+)$"  # letters at the end
    r"| ?([^\w\s\x00-\x7f]|\*+)"  # a symbol
)
_CLOSING_CODES = re.compile(rf"[(\[]((?:{CODE})(?:[ ,./;&]+(?:{CODE}))*)\.? ?[)\]]\.?$| (\d\d?(?:, ?\d\d?)+)$")
_PLAIN = re.compile(r"(?:[^\W\d가-힣][\w .'&]*|[가-힣][가-힣\d ]*)[^\WA-Z]")
_EMOJI = re.compile("[\\u2600-\\u27bf\\U0001f300-\\U0001faff]")
_DECORATION = " ★☆*·•♥-:,"


@dataclass
class ParsedName:
    text: str
    aliases: list[str] = field(default_factory=list)
    attributes: list[DishAttributes] = field(default_factory=list)
    numbers: str = ""
    """Allergen numbers, still to be looked up."""
    unknown_codes: str = ""
    """Letters in brackets that nothing explains."""


def are_numbered(cells: Sequence[str], legend: Legend) -> bool:
    """Return whether the names end in allergen numbers. One number may be a count, so this needs lists or a legend."""
    text = "\n".join(cells)
    if re.search(r"\S ?[①-⑳]", text):
        return True
    endings = [ending for line in spelled_out(text).splitlines() if (ending := _TRAILING_NUMBERS.search(line[-60:]))]
    if "1" in legend and (any(ending[1] for ending in endings) or len(endings) * 2 > len(cells)):
        return True
    # "0.5" is a size, and "1/2" may be.
    lists = {numbers for ending in endings if len(numbers := tuple(map(int, re.findall(r"\d+", ending[0])))) > 1}
    lists = {numbers for numbers in lists if all(0 < number < 30 for number in numbers)}
    return len(lists) > 2 or any(len(numbers) > 2 for numbers in lists)


def closing_codes(description: str) -> list[str]:
    """Return the numbers or letters at the end of a description, which may stand for allergens."""
    if circled := re.findall(r"[①-⑳]", description):
        return [mark_key(number) for number in circled]
    found = _CLOSING_CODES.search(description[-60:])
    return re.split(r"[ ,./;&]+", found[1] or found[2]) if found else []


def parse_name(cell: str, legend: Legend, numbered: bool) -> ParsedName:
    if not numbered and _PLAIN.fullmatch(cell) and (cell.isascii() or HANGUL.match(cell)):
        return ParsedName(cell)
    name = ParsedName(cell)
    if struck := re.fullmatch(r"~~(.+)~~(.*)", cell):
        name.text = struck[1] + struck[2]
        name.attributes.append(DishAttributes(sold_out=True))
    name.text = _TAG.sub(lambda tag: "" if _parse_tag(tag, name, legend) else tag[0], name.text)
    if name.text != cell and not any(attributes.sold_out for attributes in name.attributes):
        name.aliases.append(cell)
    if numbered and (found := _TRAILING_NUMBERS.search(spelled := spelled_out(name.text))) and found.start():
        name.text, name.numbers = spelled[: found.start()], found[1] or found[2]
    name.text = _EMOJI.sub("", name.text).strip(_DECORATION) or cell
    name.text = " ".join(name.text.split())
    if numbered_item := re.fullmatch(r"[A-Z]?\d{1,3}[a-z]?[.)] (\D.*)", name.text):
        name.aliases.append(name.text)
        name.text = numbered_item[1]
    name.aliases += _in_each_language(name.text)
    return name


def _parse_tag(tag: re.Match[str], name: ParsedName, legend: Legend) -> bool:
    """Add any attributes in a tag beside the name to `name`. Return whether to remove the tag from the name."""
    text = next(filter(None, tag.groups())).strip()
    codes = re.split(r"[ ,/.]+", text.strip(" ,/."))
    is_coded = all(re.fullmatch(CODE, code) and not code.isdigit() for code in codes)
    if tag[0] == tag.string or not text or text[0].isdigit():
        return False
    if all(is_size(code) and mark_key(code) not in legend for code in codes):
        return False
    attributes = parse_attributes(text, legend)
    known = words.load("menu_marks")["abbreviations"]
    if is_coded and not all(mark_key(code) in legend or mark_key(code) in known for code in codes):
        if tag[1] and text.isupper():
            name.attributes.append(attributes)
            name.unknown_codes = text
        return False
    is_list = len(allergen_names(text)) > 2 and "," in text
    is_coded |= mark_key(text) in legend or (bool(legend) and text.isupper() and not attributes.unparsed)
    if not (is_coded or is_list or attributes.sold_out or (attributes.levels and level_in(text))):
        # "(Veg)" and "(spicy)" tell one dish from another, so they stay in the name.
        if not (attributes.unparsed or attributes.levels) and not says_only(text, "none"):
            name.attributes.append(attributes)
        return False
    name.attributes.append(attributes)
    return True


def _in_each_language(name: str) -> list[str]:
    """Return the Korean and the English part of a name such as "불고기 (Bulgogi)" or "Bulgogi / 불고기"."""
    korean, english = r"[가-힣][^A-Za-z]*?", r"[A-Za-z][^가-힣]{2,}?[a-z][^가-힣]*?|[A-Z][A-Z ]{4,}"
    for first, second in ((korean, english), (english, korean)):
        if halves := re.fullmatch(rf"({first})(?: ?[(\[]({second})[)\]]| ?[/|–-] ?({second})| ({second}))", name[:200]):
            both = [half.strip() for half in halves.groups() if half]
            return [] if any(map(is_size, both)) else both
    return []
