"""Decides which dishes a menu rules out, from its allergen marks alone.

This repeats a little of `menu.allergens` on purpose: a test that used the waiter's own filter could not detect its
faults.
"""

from typing import Any

from .. import words
from ..menu.model import Dish


def allergens() -> dict[str, Any]:
    return dict(words.load("simulator")["allergens"])


def diets() -> dict[str, Any]:
    return dict(words.load("simulator")["diets"])


def known_need(need: str) -> str:
    if need not in allergens() and need not in diets():
        raise ValueError(f"{need[:80]!r} is none of {', '.join([*allergens(), *diets()])}")
    return need


def rules_out(need: str, dish: Dish) -> bool:
    if need in diets():
        if need in dish.diets:
            return False
        excluded = diets()[need]["excludes"]
        return need in dish.unsuited_diets or any(m.allergen in excluded and m.level == "contains" for m in dish.marks)
    kinds = {name for name, allergen in allergens().items() if allergen.get("kind_of") == need}
    related = {need, allergens()[need].get("kind_of"), *kinds}
    return bool(dish.unknown_allergens) or any(mark.allergen in related for mark in dish.marks)


def is_declared_safe(need: str, dish: Dish) -> bool:
    """Whether the menu says that this guest can order the dish. That is more than not ruling it out."""
    declared = need in dish.diets if need in diets() else need in dish.covers
    return declared and not dish.sold_out and not rules_out(need, dish)
