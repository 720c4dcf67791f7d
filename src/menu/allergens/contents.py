"""Finds what a dish contains, from its text and its allergen marks together."""

import weakref
from functools import cache, lru_cache

from ... import words
from ..model import Dish
from .dish_text import foods_described, named_in_section
from .evidence import FoodEvidence, record
from .foods import ALLERGENS, foods, kinds_of, members
from .mentions import foods_in

# Keyed by identity: hashing 5,000 dishes would take longer than checking them.
_contents: dict[int, FoodEvidence] = {}


def contents(dish: Dish) -> FoodEvidence:
    """Returns what the dish contains. It is cached while the dish exists, since every turn checks every dish."""
    found_foods = _contents.get(id(dish))
    return remember(dish, foods_described(dish)) if found_foods is None else found_foods


def remember(dish: Dish, found_foods: FoodEvidence) -> FoodEvidence:
    """Adds the dish's marks to what its text shows, and caches the result as its contents."""
    for mark in dish.marks:
        for food in _marked(mark.allergen):
            record(found_foods, food, (mark.level, mark.basis))
    _contents[id(dish)] = found_foods
    weakref.finalize(dish, _contents.pop, id(dish), None)
    return found_foods


@lru_cache(maxsize=5_000)
def _marked(name: str) -> frozenset[str]:
    """Returns the foods that a mark stands for. A file may mark any ingredient, under any name."""
    named = {name} if name in foods() else foods_in(name) or {name}
    return frozenset(member for food in named for member in members(food))


@cache
def _groups() -> dict[str, frozenset[str]]:
    return {group: frozenset(members(group)) for group in words.load("allergens")["groups"]}


def foods_of(dish: Dish) -> frozenset[str]:
    """Returns all that a dish surely is or contains, for search: gyoza is a dumpling, and salmon is seafood."""
    found = {food for food, (level, _) in contents(dish).items() if level in ("contains", "removable")}
    found |= {parent for food in found if (parent := ALLERGENS.get(food))}
    found |= {group for group, kinds in _groups().items() if not kinds.isdisjoint(found)}
    return frozenset(found).union(*map(kinds_of, named_in_section(dish.category)))
