"""What a dish holds, going by its words and its marks."""

import re
import weakref
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ...words import table
from ..model import Basis, Dish, Level
from .foods import ALLERGENS, Part, excluded_by, foods, kinds_of, members, narrowest, parts_of, rule
from .mentions import Mention, foods_in, mentions
from .phrases import Phrases, folded, listed, tidied

LEVELS: tuple[Level, ...] = ("contains", "removable", "may_contain", "usually")
"""Surest first."""
_BASES: tuple[Basis, ...] = ("declared", "name", "description", "part")
_RANKS = {(level, basis): (i, j) for i, level in enumerate(LEVELS) for j, basis in enumerate(_BASES)}
_ALTERNATIVES = re.compile(r"[&/,+·]|\b(?:and|or)\b|및|[와과] ")

Evidence = tuple[Level, Basis]
Findings = dict[str, Evidence]
"""Food ids with the best evidence for each. An allergen that is there only for including another is left out."""


def note(findings: Findings, food: str, evidence: Evidence) -> None:
    if food not in findings or _RANKS[evidence] < _RANKS[findings[food]]:
        findings[food] = evidence


def surest(findings: Findings, among: Iterable[str]) -> str:
    """The food with the best evidence; of equals, an allergen before another food."""
    return min(among, key=lambda food: (_RANKS[findings[food]], food not in ALLERGENS, food))


class _Reading(NamedTuple):
    """What one piece of text says."""

    named: tuple[tuple[str, frozenset[str]], ...]
    """Each food, with what the words just before it rule out: "vegan" in "vegan cheese"."""
    filled: frozenset[str]
    """The foods whose filling is named just before them: "steak" in "tuna steak"."""
    lacks: frozenset[str]
    names_filling: bool


@cache
def _absence(side: str) -> re.Pattern[str]:
    return re.compile(table("allergens")["absence"][side])


@cache
def _lacking_words() -> Phrases[frozenset[str]]:
    rows = table("allergens")["absence"]["words"].items()
    return Phrases({word: frozenset(lacks.split()) for words, lacks in rows for word in listed(words)})


@cache
def _is_filling(food: str) -> bool:
    plain = {part.food for part in parts_of(food) if not part.usual and not part.filling}
    return bool(plain & rule("fillings")) and not plain & rule("toppings")


def _claims(text: str, found: list[Mention]) -> Iterator[tuple[int, int, frozenset[str]]]:
    """The spans that say a food is absent, such as "gluten-free", and what they rule out."""
    for start, end, food in found:
        after = _absence("after").match(text, end)
        if after or _absence("before").search(text, max(0, start - 20), start):
            # Lactose-free milk is still milk.
            lacks = () if text[start:end].startswith(("lact", "유당", "락토")) else members(food)
            yield start, after.end() if after else end, frozenset(lacks)
    for start, end, ruled_out in _lacking_words().find(text):
        if ruled_out and not text.endswith(("non ", "non", "extra ", "엑스트라 "), 0, start):
            yield end, end, ruled_out


@lru_cache(maxsize=20_000)
def _read(text: str) -> _Reading:
    text = folded(tidied(text))
    found = mentions(text)
    claims = list(_claims(text, found))
    optional = bool(claims and _absence("optional").search(text))
    absent = {start for start, end, _ in claims if start < end}
    ruled_out = {end: lacks for _, end, lacks in claims}
    named, filled, filling_end = [], set(), -2
    for start, end, food in found:
        if start in absent:
            continue
        gap = start - 1 if text[start - 1 : start] == " " else start
        named.append((food, frozenset() if optional else ruled_out.get(gap, frozenset())))
        if gap == filling_end:
            filled.add(food)
        if gap == filling_end or _is_filling(food) or food in rule("meatless_fillings"):
            filling_end = end
    # "Chicken or veg" offers a choice, and so claims nothing of the dish.
    choice = optional or bool(claims and _ALTERNATIVES.search(text))
    lacks = frozenset() if choice else frozenset().union(*ruled_out.values())
    return _Reading(tuple(named), frozenset(filled), lacks, any(_is_filling(food) for food, _ in named))


@lru_cache(maxsize=20_000)
def _shown_by(
    food: str, ruled_out: frozenset[str], unusual: frozenset[str], filled: bool, other_filling: bool
) -> tuple[tuple[str, Level], ...]:
    """What naming a food shows. `ruled_out` drops any part of it, and `unusual` only what was a guess."""

    def holds(part: Part) -> bool:
        if part.filling and (filled or (part.usual and other_filling)):
            return False
        return kinds_of(part.food).isdisjoint(ruled_out | unusual if part.usual else ruled_out)

    shown: dict[str, Level] = {}
    levels: tuple[tuple[Level, bool], ...] = (("usually", True), ("contains", False))
    for level, usual in levels:
        held = {part.food for part in parts_of(food) if part.usual == usual and holds(part)}
        stated = {part.food for part in foods()[food].parts}
        shown |= dict.fromkeys(
            (held - ALLERGENS.keys()) | narrowest(held) | (held & stated - {ALLERGENS.get(food)}), level
        )
    return tuple(shown.items())


@lru_cache(maxsize=1_000)
def _usual_in(category: str) -> frozenset[str]:
    """What every part of a section's title holds: alcohol for "Beer & Wine", nothing for "Fish & Salads"."""
    shared = [
        {found for food, lacks in _read(piece).named for found, _ in _shown_by(food, lacks, lacks, True, True)}
        for piece in _ALTERNATIVES.split(category.lower())
    ]
    return frozenset(set.intersection(*shared))


def described(dish: Dish) -> Findings:
    """What the dish's own words show."""
    titles = [_read(name) for name in (dish.name, *dish.aliases)]
    section, description = _read(dish.category), _read(dish.description)
    usual = frozenset().union(*map(_usual_in, (dish.category, *dish.category_aliases)))
    unusual = section.lacks.union(*(title.lacks for title in titles), *map(excluded_by, dish.diets))
    filled = frozenset().union(*(title.filled for title in titles))
    other_filling = any(reading.names_filling for reading in (*titles, section, description))
    # A file that declares meats knows a burger's filling better than a recipe does.
    other_filling |= {"pork", "beef", "chicken"} <= dish.covers
    findings: Findings = {food: ("usually", "description") for food in usual if kinds_of(food).isdisjoint(unusual)}
    readings: list[tuple[Basis, _Reading]] = [("description", description), *(("name", title) for title in titles)]
    for basis, reading in readings:
        for food, ruled_out in reading.named:
            is_filled = food in filled or food in reading.filled
            for found, level in _shown_by(food, ruled_out, unusual, is_filled, other_filling):
                note(findings, found, (level, basis))
    return findings


_contents: dict[int, Findings] = {}


def contents(dish: Dish) -> Findings:
    """What the dish's words and marks show together. Kept while the dish lives, since every turn checks every dish."""
    if (findings := _contents.get(id(dish))) is None:
        findings = remember(dish, described(dish))
    return findings


def remember(dish: Dish, findings: Findings) -> Findings:
    """Add the dish's marks to what its words showed, and keep that as its contents."""
    for mark in dish.marks:
        for food in _marked(mark.allergen):
            note(findings, food, (mark.level, mark.basis))
    # Keyed by identity: hashing 5,000 dishes would take longer than checking them.
    _contents[id(dish)] = findings
    weakref.finalize(dish, _contents.pop, id(dish), None)
    return findings


@lru_cache(maxsize=5_000)
def _marked(name: str) -> frozenset[str]:
    return frozenset([name]) if name in foods() else foods_in(name) or frozenset([name])


def foods_of(dish: Dish) -> frozenset[str]:
    """All that a dish plainly is or holds, to match a request against: gyoza is a dumpling, and salmon is seafood."""
    found = {food for food, (level, _) in contents(dish).items() if level in ("contains", "removable")}
    found |= {parent for food in found if (parent := ALLERGENS.get(food))}
    found |= {group for group in table("allergens")["groups"] if not found.isdisjoint(members(group))}
    return frozenset(found).union(*(kinds_of(food) for food, _ in _read(dish.category).named))
