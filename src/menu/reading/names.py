"""What is written into a name cell beside the name: "Pad Thai (V, GF)", "깍두기★9.13.", "불고기 / Bulgogi [품절]"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ... import words
from ...text.korean import HANGUL
from .claims import CODE, Claims, Legend, allergen_names, level_in, read_claims, spelled_out
from .headings import is_size
from .phrases import mark_key, says_only

_NUMBERS = r"(?!\d+g)\d{1,2}[a-h]?(?:(?: ?[.,/;&|] ?| +)\d{1,2}[a-h]?)*\.?"  # not grams
_TRAILING_NUMBERS = re.compile(rf"(?=[(\[\d])(?:[(\[] ?({_NUMBERS}) ?[)\]]|(?<![\d.,/])({_NUMBERS}))\s*$")
_ASIDE = re.compile(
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
class Name:
    text: str
    aliases: list[str] = field(default_factory=list)
    claims: list[Claims] = field(default_factory=list)
    numbers: str = ""
    """Allergen numbers, still to be looked up."""
    strange_codes: str = ""
    """Letters in brackets that nothing explains."""


def are_numbered(cells: Sequence[str], legend: Legend) -> bool:
    """Whether names end in allergen numbers. One number alone may be a count, so it takes lists or a legend."""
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
    """The numbers or letters that a description ends with, which may stand for allergens."""
    if circled := re.findall(r"[①-⑳]", description):
        return [mark_key(number) for number in circled]
    found = _CLOSING_CODES.search(description[-60:])
    return re.split(r"[ ,./;&]+", found[1] or found[2]) if found else []


def read_name(cell: str, legend: Legend, numbered: bool) -> Name:
    if not numbered and _PLAIN.fullmatch(cell) and (cell.isascii() or HANGUL.match(cell)):
        return Name(cell)
    name = Name(cell)
    if struck := re.fullmatch(r"~~(.+)~~(.*)", cell):
        name.text = struck[1] + struck[2]
        name.claims.append(Claims(sold_out=True))
    name.text = _ASIDE.sub(lambda aside: "" if _take(aside, name, legend) else aside[0], name.text)
    if name.text != cell and not any(claims.sold_out for claims in name.claims):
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


def _take(aside: re.Match[str], name: Name, legend: Legend) -> bool:
    """Whether the words set off from a name are claims about the dish. If so, they are added to it."""
    text = next(filter(None, aside.groups())).strip()
    codes = re.split(r"[ ,/.]+", text.strip(" ,/."))
    is_coded = all(re.fullmatch(CODE, code) and not code.isdigit() for code in codes)
    if aside[0] == aside.string or not text or text[0].isdigit():
        return False
    if all(is_size(code) and mark_key(code) not in legend for code in codes):
        return False
    claims = read_claims(text, legend)
    known = words.load("menu_marks")["abbreviations"]
    if is_coded and not all(mark_key(code) in legend or mark_key(code) in known for code in codes):
        if aside[1] and text.isupper():
            name.claims.append(claims)
            name.strange_codes = text
        return False
    is_list = len(allergen_names(text)) > 2 and "," in text
    is_coded |= mark_key(text) in legend or (bool(legend) and text.isupper() and not claims.unread)
    if not (is_coded or is_list or claims.sold_out or (claims.levels and level_in(text))):
        # "(Veg)" and "(spicy)" tell one dish from another, so they stay in the name.
        if not (claims.unread or claims.levels) and not says_only(text, "none"):
            name.claims.append(claims)
        return False
    name.claims.append(claims)
    return True


def _in_each_language(name: str) -> list[str]:
    """The two halves of "불고기 (Bulgogi)" or "Bulgogi / 불고기"."""
    korean, english = r"[가-힣][^A-Za-z]*?", r"[A-Za-z][^가-힣]{2,}?[a-z][^가-힣]*?|[A-Z][A-Z ]{4,}"
    for first, second in ((korean, english), (english, korean)):
        if halves := re.fullmatch(rf"({first})(?: ?[(\[]({second})[)\]]| ?[/|–-] ?({second})| ({second}))", name[:200]):
            both = [half.strip() for half in halves.groups() if half]
            return [] if any(map(is_size, both)) else both
    return []
