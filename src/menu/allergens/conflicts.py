"""Checks a dish against a guest's allergies, avoided foods and diets."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from ...text.normalizing import folded_by_letter, searchable
from ..guest import Guest
from ..model import Basis, Dish, Level
from .contents import contents
from .evidence import surest
from .foods import ALLERGENS, always_is, excluded_by, foods, kinds_of, members, narrowest
from .mentions import food_names

Reason = Literal["allergy", "avoid", "diet"]


@dataclass(frozen=True)
class Conflict:
    item: str
    """The guest's allergy, avoided food or diet."""
    reason: Reason
    level: Level
    basis: Basis
    found: str
    """What the dish contains: "milk" where the item is "vegan"."""
    is_unreadable: bool = False
    """The dish's allergen data has a word that isn't known, which may be this allergen."""


class _Rule(NamedTuple):
    item: str
    reason: Reason
    foods: frozenset[str]
    word: re.Pattern[str] | None = None
    """A pattern for an ingredient that is not in the word files."""
    diets: frozenset[str] = frozenset()
    """This diet and the less strict ones: what doesn't suit a vegetarian doesn't suit a vegan."""


def conflicts(dish: Dish, guest: Guest) -> list[Conflict]:
    """Returns every reason not to offer the dish. Words can add a conflict but never clear one: menus omit things."""
    held, found = contents(dish), []
    for item, reason, ruled_out, word, diets in _rules(guest.allergies, guest.avoids, guest.diets):
        if shared := ruled_out.intersection(held):
            food = surest(held, shared)
            found.append(Conflict(item, reason, *held[food], food))
        elif not diets.isdisjoint(dish.unsuited_diets):
            found.append(Conflict(item, reason, "contains", "declared", item))
        elif word and (basis := _basis_of_match(word, dish)):
            found.append(Conflict(item, reason, "contains", basis, item))
        elif dish.unknown_allergens and reason == "allergy":
            found.append(Conflict(item, reason, "may_contain", "declared", item, is_unreadable=True))
    return found


def allowed(dishes: Iterable[Dish], guest: Guest) -> list[Dish]:
    """Returns the dishes that have no conflict."""
    rules = _rules(guest.allergies, guest.avoids, guest.diets)
    ruled_out = frozenset().union(*(rule.foods for rule in rules))
    diets = frozenset().union(*(rule.diets for rule in rules))
    words = [rule.word for rule in rules if rule.word]
    left = [dish for dish in dishes if ruled_out.isdisjoint(contents(dish)) and diets.isdisjoint(dish.unsuited_diets)]
    if guest.allergies:
        left = [dish for dish in left if not dish.unknown_allergens]
    return [dish for dish in left if not any(_basis_of_match(word, dish) for word in words)] if words else left


def unknowns(dish: Dish, guest: Guest) -> list[str]:
    """Returns the guest's allergies that the menu has no data on for this dish. This differs from "not declared"."""

    def covered(food: str) -> bool:
        return not (dish.unknown_allergens or dish.covers.isdisjoint(kinds_of(food)))

    conflicting = {conflict.item for conflict in conflicts(dish, guest) if not conflict.is_unreadable}
    return [item for item in guest.allergies if item not in conflicting and not all(map(covered, _ids(item)))]


def _ids(item: str) -> list[str]:
    return members(item if item in foods() else food_names().get(folded_by_letter(item)) or item)


@lru_cache(maxsize=1_000)
def _rules(allergies: tuple[str, ...], avoids: tuple[str, ...], diets: tuple[str, ...]) -> list[_Rule]:
    rules = [_food_rule(item, "allergy") for item in allergies] + [_food_rule(item, "avoid") for item in avoids]
    for diet in diets:
        excluded = set(excluded_by(diet))
        looser = {other for other in ("vegan", "vegetarian", "pescatarian") if excluded >= set(excluded_by(other))}
        rules.append(_Rule(diet, "diet", _with_subkinds(frozenset(excluded)), diets=frozenset({diet, *looser})))
    return rules


def _food_rule(item: str, reason: Reason) -> _Rule:
    targets = set(_ids(item))
    if not targets <= foods().keys():
        stem = re.escape(re.sub(r"(?<=[a-z]{3})(?:ies|es|s|y)$", "", folded_by_letter(item)))
        return _Rule(item, reason, frozenset([item]), re.compile(rf"(?<![a-z]){stem}".replace(r"\ ", " ?")))
    if reason == "allergy":
        # Kitchens and labels don't tell cashews from other tree nuts, so neither do we.
        targets |= {allergen for food in targets for allergen in narrowest(kinds_of(food))}
    # A dish marked "crustacean" may be shrimp.
    wider = {ALLERGENS.get(food) for food in targets}
    return _Rule(item, reason, _with_subkinds(frozenset(targets)) | {food for food in wider if food})


@lru_cache(maxsize=1_000)
def _with_subkinds(targets: frozenset[str]) -> frozenset[str]:
    """Returns the targets and the ingredients that are kinds of them, since a file may mark "oyster" for mollusc."""
    return targets.union(id for id, food in foods().items() if not food.prepared and targets & always_is(id))


def _basis_of_match(word: re.Pattern[str], dish: Dish) -> Basis | None:
    if word.search(searchable(" ".join((dish.name, *dish.aliases)))):
        return "name"
    if word.search(searchable(" ".join(dish.unknown_allergens))):
        return "declared"
    return "description" if word.search(searchable(dish.description)) else None
