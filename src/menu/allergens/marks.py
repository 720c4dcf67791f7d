"""Marks dishes with the allergens that their text shows, and sets with those of their parts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from ..model import LEVELS, AddOn, Basis, Dish, Level, Mark, declared_marks
from ..note_patterns import pattern
from .contents import remember
from .dish_text import foods_described
from .evidence import FoodEvidence, record
from .foods import ALLERGENS, foods
from .fryer import add_fryer_traces
from .sets import parts_by_dish

_IMPLIED_LEVELS: dict[Level, tuple[Level, ...]] = {
    "contains": LEVELS,
    # A part that can be removed is one that the dish contains.
    "removable": LEVELS,
    "may_contain": ("may_contain", "usually"),
    "usually": ("usually",),
}


def with_inferred_marks(dishes: Iterable[Dish], menu_notes: Sequence[str] = ()) -> tuple[Dish, ...]:
    """Returns the dishes with marks added for what their text shows. No mark is ever removed or weakened."""
    dishes = tuple(dishes)
    found_foods = [foods_described(dish) for dish in dishes]
    add_fryer_traces(dishes, found_foods, menu_notes)
    add_ons = _marked_add_ons(dishes)
    marked = []
    for dish, found, parts in zip(dishes, found_foods, parts_by_dish(dishes), strict=True):
        shown = {food: evidence for food, evidence in found.items() if food in ALLERGENS}
        for part in parts:
            for food, level in _inherited(dishes[part], found_foods[part]):
                record(shown, food, (level, "part"))
        changes = {
            "marks": _extended(dish.marks, shown),
            "add_ons": tuple(add_ons[add_on] for add_on in dish.add_ons),
            "unknown_allergens": _unknown_in([dish, *(dishes[part] for part in sorted(parts))]),
        }
        marked.append(dish.model_copy(update=changes))
        remember(marked[-1], dict(found))
    return tuple(marked)


def undeclared(dish: Dish) -> frozenset[str]:
    """Returns the allergens that a dish's text clearly shows, though the file tracks them and doesn't declare them."""
    shown = {m.allergen for m in dish.marks if m.level == "contains" and m.basis in ("name", "description")}
    if not shown:
        return frozenset()
    declared = {mark.allergen for mark in declared_marks(dish)}
    # Declaring wheat answers for "gluten" in a description, and declaring gluten for "wheat".
    shown -= declared | {ALLERGENS.get(allergen) for allergen in declared}
    return frozenset(a for a in shown if ALLERGENS.get(a) not in declared and dish.covers & {a, ALLERGENS.get(a)})


def _extended(marks: tuple[Mark, ...], shown: FoodEvidence) -> tuple[Mark, ...]:
    known = {(mark.allergen, level) for mark in marks for level in _IMPLIED_LEVELS[mark.level]}
    return (*marks, *(_mark(food, *shown[food]) for food in sorted(shown) if (food, shown[food][0]) not in known))


def _marked_add_ons(dishes: Sequence[Dish]) -> dict[AddOn, AddOn]:
    """Marks each add-on with what its name shows, and with what the menu declares for a dish of that name."""
    add_ons = {add_on for dish in dishes for add_on in dish.add_ons}
    by_name = defaultdict(list)
    for dish in dishes if add_ons else ():
        for name in (dish.name, *dish.aliases):
            by_name[_name_key(name)].append(dish)
    marked = {}
    for add_on in add_ons:
        shown = {
            food: evidence for food, evidence in foods_described(Dish(name=add_on.name)).items() if food in ALLERGENS
        }
        namesakes = by_name[_name_key(add_on.name)]
        for dish in namesakes:
            for mark in declared_marks(dish):
                record(shown, mark.allergen, (mark.level, mark.basis))
        changes = {"marks": _extended(add_on.marks, shown), "unknown_allergens": _unknown_in([add_on, *namesakes])}
        marked[add_on] = add_on.model_copy(update=changes)
    return marked


def _unknown_in(parts: Iterable[Dish | AddOn]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for part in parts for word in part.unknown_allergens))


def _name_key(name: str) -> str:
    """Returns a name to compare add-ons and dishes by: "Extra cheese" becomes "cheese"."""
    return pattern("add_ons", "around_name").sub("", name).replace(" ", "").casefold()


@cache
def _mark(allergen: str, level: Level, basis: Basis) -> Mark:
    return Mark(allergen=allergen, level=level, basis=basis)


def _inherited(dish: Dish, found_foods: FoodEvidence) -> list[tuple[str, Level]]:
    """Returns what a set gets from this part. It gets every ingredient, since a guest may be allergic to any."""
    ingredients = [(food, level) for food, (level, _) in found_foods.items() if not foods()[food].prepared]
    return ingredients + [(mark.allergen, mark.level) for mark in dish.marks]
