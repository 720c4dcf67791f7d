"""What a dish holds, going by its words and its marks together."""

import weakref
from functools import cache, lru_cache

from ... import words
from ..model import Dish
from .evidence import Findings, note
from .foods import ALLERGENS, foods, kinds_of, members
from .mentions import foods_in
from .wording import described, named_in_section

# Keyed by identity: hashing 5,000 dishes would take longer than checking them.
_contents: dict[int, Findings] = {}


def contents(dish: Dish) -> Findings:
    """Kept while the dish lives, since every turn checks every dish."""
    findings = _contents.get(id(dish))
    return remember(dish, described(dish)) if findings is None else findings


def remember(dish: Dish, findings: Findings) -> Findings:
    """Add the dish's marks to what its words showed, and keep that as its contents."""
    for mark in dish.marks:
        for food in _marked(mark.allergen):
            note(findings, food, (mark.level, mark.basis))
    _contents[id(dish)] = findings
    weakref.finalize(dish, _contents.pop, id(dish), None)
    return findings


@lru_cache(maxsize=5_000)
def _marked(name: str) -> frozenset[str]:
    """A file may mark any ingredient, under any name."""
    named = {name} if name in foods() else foods_in(name) or {name}
    return frozenset(member for food in named for member in members(food))


@cache
def _groups() -> dict[str, frozenset[str]]:
    return {group: frozenset(members(group)) for group in words.load("allergens")["groups"]}


def foods_of(dish: Dish) -> frozenset[str]:
    """All that a dish plainly is or holds, to match a request against: gyoza is a dumpling, and salmon is seafood."""
    found = {food for food, (level, _) in contents(dish).items() if level in ("contains", "removable")}
    found |= {parent for food in found if (parent := ALLERGENS.get(food))}
    found |= {group for group, kinds in _groups().items() if not kinds.isdisjoint(found)}
    return frozenset(found).union(*map(kinds_of, named_in_section(dish.category)))
