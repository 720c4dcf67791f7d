"""Finds the foods that a dish's name, description and section show."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ... import words
from ...text.normalizing import folded_by_letter, searchable
from ..model import Basis, Dish
from ..note_patterns import hints_at
from ..note_patterns import pattern as note_pattern
from .evidence import FoodEvidence
from .foods import FoodPart, always_is, excluded_by, foods, kinds_of, members, parts_of, rule
from .mentions import Mention, mentions
from .patterns import compiled, masked, pattern

_ALTERNATIVES = re.compile(r"[&/,+·]|\b(?:and|or)\b|및|[와과] ")
_NO_FILLING, _MEATLESS, _MEAT = range(3)
_NOTHING: frozenset[str] = frozenset()


class _Named(NamedTuple):
    food: str
    ruled_out: frozenset[str]
    """What the words just before it exclude: "vegan" in "vegan cheese"."""
    filling: int
    """The filling named just before it: "tuna" in "tuna steak"."""


class _ParsedText(NamedTuple):
    named: tuple[_Named, ...]
    lacks: frozenset[str]
    """What the text says that the whole dish is without."""
    filling: int
    """The strongest filling anywhere in the text. Meat is stronger than any other."""


class _Exclusions(NamedTuple):
    """The evidence in a dish's text and data against a recipe's usual parts."""

    lacks: frozenset[str] = _NOTHING
    covers: frozenset[str] = _NOTHING
    filling: int = _NO_FILLING


def foods_described(dish: Dish) -> FoodEvidence:
    titles = [_parse(name, is_title=True) for name in (dish.name, *dish.aliases)]
    section, description = _parse(dish.category, is_title=True), _parse(_as_served(dish.description), is_title=False)
    # A file with data on meats knows a burger's filling better than a recipe does.
    knows_meats = {"pork", "beef", "chicken"} <= dish.covers
    exclusions = _Exclusions(
        section.lacks.union(*(title.lacks for title in titles), *map(excluded_by, dish.diets)),
        dish.covers,
        _MEAT if knows_meats else max(section.filling, description.filling, *(title.filling for title in titles)),
    )
    found_foods: FoodEvidence = {}
    for category in (dish.category, *dish.category_aliases):
        usual = _usual_in(category)
        ruled_out = exclusions.lacks | exclusions.covers if usual else _NOTHING
        found_foods |= {food: ("usually", "description") for food in usual if kinds_of(food).isdisjoint(ruled_out)}
    # The steak that a Tuna Steak's description mentions is the same steak.
    filled = {named.food: named.filling for title in titles for named in title.named if named.filling}
    texts: list[tuple[Basis, _ParsedText]] = [("description", description), *(("name", title) for title in titles)]
    # A non-alcoholic beer is one whatever the order of the words.
    throughout = exclusions.lacks & {"alcohol"}
    shown = [
        _shown_by(food, lacks | throughout, filling or filled.get(food, _NO_FILLING), exclusions, basis)
        for basis, parsed in texts
        for food, lacks, filling in parsed.named
    ]
    # Weakest evidence first, so that the best is what stays.
    for usual_parts, _ in shown:
        found_foods |= usual_parts
    for _, plain_parts in shown:
        found_foods |= plain_parts
    return found_foods


def named_in_section(category: str) -> list[str]:
    return [named.food for named in _parse(category, is_title=True).named]


def without_assurances(text: str) -> str:
    """Blanks a clause such as "suitable for people with a milk allergy", which declares no milk."""
    plain = folded_by_letter(text)
    if not _absence("assurance_hint").search(plain) or _absence("optional").search(plain):
        return text
    for claim in _absence("assurances").finditer(masked(plain, mentions(plain))):
        text = text[: claim.start()] + " " * len(claim[0]) + text[claim.end() :]
    return text


def _as_served(description: str) -> str:
    """Removes from a description what is sold separately: "공기밥 별도"."""
    if not hints_at("sold_apart", description):
        return description
    return note_pattern("sold_apart", "clause").sub("", description)


@lru_cache(maxsize=20_000)
def _shown_by(
    food: str, ruled_out: frozenset[str], filling: int, exclusions: _Exclusions, basis: Basis
) -> tuple[FoodEvidence, FoodEvidence]:
    """Returns a food's usual parts, and its certain ones."""
    # Ribs are meat whatever comes with them, so only another meat says which.
    displacing = _MEAT if "meat" in always_is(food) else _MEATLESS

    def holds(part: FoodPart) -> bool:
        kinds = kinds_of(part.food)
        if (part.filling and filling >= displacing) or kinds & ruled_out:
            return False
        excluded = kinds & exclusions.lacks or (part.slight and kinds & exclusions.covers)
        return not (part.usual and (excluded or (part.filling and exclusions.filling >= displacing)))

    held = list(filter(holds, parts_of(food)))
    return (
        {part.food: ("usually", basis) for part in held if part.usual},
        {part.food: ("contains", basis) for part in held if not part.usual},
    )


@lru_cache(maxsize=1_000)
def _usual_in(category: str) -> frozenset[str]:
    """Returns what all parts of a section's title contain: alcohol for "Beer & Wine", nothing for "Fish & Salads"."""
    texts = [_parse(piece, is_title=True) for piece in _ALTERNATIVES.split(category.lower())]
    held = [
        set().union(
            *(parts for food, lacks, _ in named for parts in _shown_by(food, lacks, _MEAT, _Exclusions(), "name"))
        )
        for named, _, _ in texts
    ]
    return frozenset(set.intersection(*held))


@lru_cache(maxsize=20_000)
def _parse(text: str, is_title: bool) -> _ParsedText:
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
    return _ParsedText(tuple(named), lacks, anywhere)


@cache
def _absence(name: str) -> re.Pattern[str]:
    return pattern("allergens", "absence", name)


def _absences(text: str, found: list[Mention]) -> tuple[set[int], dict[int, frozenset[str]]]:
    """Returns the starts of the foods that a text says are absent, and what each such claim excludes, by its end."""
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
