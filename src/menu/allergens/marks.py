"""Marking a menu's dishes with what their words show, and sets with what their parts hold."""

from collections.abc import Iterable
from functools import cache

from ..model import Basis, Dish, Level, Mark
from .contents import remember
from .evidence import Findings, note
from .foods import ALLERGENS, foods
from .sets import parts_by_dish
from .wording import described

_MADE_NEEDLESS: dict[Level, tuple[Level, ...]] = {
    "contains": ("contains", "removable", "may_contain", "usually"),
    # A part that can be removed is one that the dish contains.
    "removable": ("contains", "removable", "may_contain", "usually"),
    "may_contain": ("may_contain", "usually"),
    "usually": ("usually",),
}


def with_inferred_marks(dishes: Iterable[Dish]) -> tuple[Dish, ...]:
    """The dishes with marks added for what their words show. No mark is ever taken away or weakened."""
    dishes = tuple(dishes)
    findings = [described(dish) for dish in dishes]
    marked = []
    for dish, found, parts in zip(dishes, findings, parts_by_dish(dishes), strict=True):
        shown = {food: evidence for food, evidence in found.items() if food in ALLERGENS}
        for part in parts:
            for food, level in _held(dishes[part], findings[part]):
                note(shown, food, (level, "part"))
        known = {(mark.allergen, level) for mark in dish.marks for level in _MADE_NEEDLESS[mark.level]}
        added = [_mark(food, *shown[food]) for food in sorted(shown) if (food, shown[food][0]) not in known]
        marked.append(dish.model_copy(update={"marks": (*dish.marks, *added)}))
        remember(marked[-1], dict(found))
    return tuple(marked)


def undeclared(dish: Dish) -> frozenset[str]:
    """The allergens that a dish's words plainly show, though the file tracks them and doesn't declare them."""
    shown = {m.allergen for m in dish.marks if m.level == "contains" and m.basis in ("name", "description")}
    if not shown:
        return frozenset()
    declared = {mark.allergen for mark in dish.marks if mark.basis == "declared"}
    # Declaring wheat answers for "gluten" in a description, and declaring gluten for "wheat".
    shown -= declared | {ALLERGENS.get(allergen) for allergen in declared}
    return frozenset(a for a in shown if ALLERGENS.get(a) not in declared and dish.covers & {a, ALLERGENS.get(a)})


@cache
def _mark(allergen: str, level: Level, basis: Basis) -> Mark:
    return Mark(allergen=allergen, level=level, basis=basis)


def _held(dish: Dish, findings: Findings) -> list[tuple[str, Level]]:
    """A set takes all its parts' ingredients, since a guest may be allergic to any."""
    ingredients = [(food, level) for food, (level, _) in findings.items() if not foods()[food].prepared]
    return ingredients + [(mark.allergen, mark.level) for mark in dish.marks]
