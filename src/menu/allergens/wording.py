"""What a dish's name, description and section show that it holds."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ... import words
from ...text.normalizing import folded_by_letter, searchable
from ..model import Basis, Dish
from ..note_patterns import hints_at
from ..note_patterns import pattern as note_pattern
from .evidence import Findings
from .foods import Part, always_is, excluded_by, foods, kinds_of, members, parts_of, rule
from .mentions import Mention, mentions
from .patterns import compiled, masked, pattern

_ALTERNATIVES = re.compile(r"[&/,+·]|\b(?:and|or)\b|및|[와과] ")
_NO_FILLING, _MEATLESS, _MEAT = range(3)
_NOTHING: frozenset[str] = frozenset()


class _Named(NamedTuple):
    food: str
    ruled_out: frozenset[str]
    """By the words just before it: "vegan" in "vegan cheese"."""
    filling: int
    """Named just before it: "tuna" in "tuna steak"."""


class _Reading(NamedTuple):
    named: tuple[_Named, ...]
    lacks: frozenset[str]
    """What the text says that the whole dish is without."""
    filling: int
    """The meatiest filling anywhere in the text."""


class _Doubts(NamedTuple):
    """What a dish's words and data have against a recipe's usual parts."""

    lacks: frozenset[str] = _NOTHING
    covers: frozenset[str] = _NOTHING
    filling: int = _NO_FILLING


def described(dish: Dish) -> Findings:
    titles = [_read(name, is_title=True) for name in (dish.name, *dish.aliases)]
    section, description = _read(dish.category, is_title=True), _read(_as_served(dish.description), is_title=False)
    # A file with data on meats knows a burger's filling better than a recipe does.
    knows_meats = {"pork", "beef", "chicken"} <= dish.covers
    doubts = _Doubts(
        section.lacks.union(*(title.lacks for title in titles), *map(excluded_by, dish.diets)),
        dish.covers,
        _MEAT if knows_meats else max(section.filling, description.filling, *(title.filling for title in titles)),
    )
    findings: Findings = {}
    for category in (dish.category, *dish.category_aliases):
        usual = _usual_in(category)
        ruled_out = doubts.lacks | doubts.covers if usual else _NOTHING
        findings |= {food: ("usually", "description") for food in usual if kinds_of(food).isdisjoint(ruled_out)}
    # The steak that a Tuna Steak's description speaks of is the same steak.
    filled = {named.food: named.filling for title in titles for named in title.named if named.filling}
    readings: list[tuple[Basis, _Reading]] = [("description", description), *(("name", title) for title in titles)]
    # A non-alcoholic beer is one whatever the order of the words.
    throughout = doubts.lacks & {"alcohol"}
    shown = [
        _shown_by(food, lacks | throughout, filling or filled.get(food, _NO_FILLING), doubts, basis)
        for basis, reading in readings
        for food, lacks, filling in reading.named
    ]
    # Weakest evidence first, so that the best is what stays.
    for usual_parts, _ in shown:
        findings |= usual_parts
    for _, plain_parts in shown:
        findings |= plain_parts
    return findings


def named_in_section(category: str) -> list[str]:
    return [named.food for named in _read(category, is_title=True).named]


def without_assurances(text: str) -> str:
    """With spaces in place of a clause such as "suitable for people with a milk allergy", which declares no milk."""
    plain = folded_by_letter(text)
    if not _absence("assurance_hint").search(plain) or _absence("optional").search(plain):
        return text
    for claim in _absence("assurances").finditer(masked(plain, mentions(plain))):
        text = text[: claim.start()] + " " * len(claim[0]) + text[claim.end() :]
    return text


def _as_served(description: str) -> str:
    """Without what is sold apart from the dish: "공기밥 별도"."""
    return (
        note_pattern("sold_apart", "clause").sub("", description)
        if hints_at("sold_apart", description)
        else description
    )


@lru_cache(maxsize=20_000)
def _shown_by(
    food: str, ruled_out: frozenset[str], filling: int, doubts: _Doubts, basis: Basis
) -> tuple[Findings, Findings]:
    """A food's usual parts, and its plain ones."""
    # Ribs are meat whatever comes with them, so only another meat says which.
    displacing = _MEAT if "meat" in always_is(food) else _MEATLESS

    def holds(part: Part) -> bool:
        kinds = kinds_of(part.food)
        if (part.filling and filling >= displacing) or kinds & ruled_out:
            return False
        doubted = kinds & doubts.lacks or (part.slight and kinds & doubts.covers)
        return not (part.usual and (doubted or (part.filling and doubts.filling >= displacing)))

    held = list(filter(holds, parts_of(food)))
    return (
        {part.food: ("usually", basis) for part in held if part.usual},
        {part.food: ("contains", basis) for part in held if not part.usual},
    )


@lru_cache(maxsize=1_000)
def _usual_in(category: str) -> frozenset[str]:
    """What every part of a section's title holds: alcohol for "Beer & Wine", nothing for "Fish & Salads"."""
    readings = [_read(piece, is_title=True) for piece in _ALTERNATIVES.split(category.lower())]
    held = [
        set().union(*(parts for food, lacks, _ in named for parts in _shown_by(food, lacks, _MEAT, _Doubts(), "name")))
        for named, _, _ in readings
    ]
    return frozenset(set.intersection(*held))


@lru_cache(maxsize=20_000)
def _read(text: str, is_title: bool) -> _Reading:
    text = searchable(text)
    found = mentions(text)
    absent, ruled_out = _absences(text, found)
    named, filling, filling_end = [], _NO_FILLING, -1
    for start, end, food in found:
        if start not in absent:
            previous_end = start - 1 if text[start - 1 : start] == " " else start
            before = filling if previous_end == filling_end else _NO_FILLING
            named.append(_Named(food, ruled_out.get(previous_end, _NOTHING), before))
            filling, filling_end = max(before, _as_filling(food, is_title)), end
    # "Chicken or veg" offers a choice, and so claims nothing of the dish.
    lacks = _NOTHING if not ruled_out or _ALTERNATIVES.search(text) else _NOTHING.union(*ruled_out.values())
    anywhere = max((_as_filling(food, is_title) for food, _, _ in named), default=_NO_FILLING)
    return _Reading(tuple(named), lacks, anywhere)


@cache
def _absence(name: str) -> re.Pattern[str]:
    return pattern("allergens", "absence", name)


def _absences(text: str, found: list[Mention]) -> tuple[set[int], dict[int, frozenset[str]]]:
    """Where the foods start that a text says are absent, and what each such claim rules out, by where it ends."""
    absent: set[int] = set()
    ruled_out: dict[int, frozenset[str]] = {}
    # "Gluten-free on request" says that the dish as served has gluten.
    if not any(_absence(hint).search(text) for hint in ("hint", "assurance_hint")) or _absence("optional").search(text):
        return absent, ruled_out
    ingredients = [mention for mention in found if not foods()[mention.food].prepared]
    hidden = masked(text, ingredients)
    for claim in (*_absence("claims").finditer(hidden), *_absence("assurances").finditer(hidden)):
        inside = [mention for mention in ingredients if claim.start() <= mention.start < claim.end()]
        absent |= {mention.start for mention in inside}
        # Lactose-free milk is still milk.
        if not _absence("partly").search(text, *claim.span()):
            ruled_out[claim.end()] = frozenset(food for mention in inside for food in members(mention.food))
    for row in words.load("allergens")["absence"]["words"]:
        for claim in compiled("allergens", row["words"]).finditer(text):
            ruled_out[claim.end() if row["binding"] else len(text)] = frozenset(row["lacks"].split())
    return absent, ruled_out


@cache
def _as_filling(food: str, is_title: bool) -> int:
    kinds = always_is(food)
    if kinds & rule("toppings") or not (kinds & rule("fillings") or (is_title and food in rule("fillings_in_names"))):
        return _NO_FILLING
    return _MEAT if "meat" in kinds or food == "vegetarian" else _MEATLESS
