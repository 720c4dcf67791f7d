"""Marks the allergens that a shared fryer may carry from one dish to another."""

from collections.abc import Sequence

from ... import words
from ..model import Dish
from ..note_patterns import hints_at, pattern
from .evidence import FoodEvidence, record
from .foods import ALLERGENS


def shared_fryer_in(text: str) -> str:
    """Returns the words that say that a fryer is shared, or ""."""
    found = hints_at("fryer", text) and pattern("fryer", "shared").search(pattern("fryer", "denied").sub("", text))
    return found[0] if found else ""


def add_fryer_traces(dishes: Sequence[Dish], found_foods: Sequence[FoodEvidence], menu_notes: Sequence[str]) -> None:
    """Adds the allergens of all fried dishes, as "may contain", to each dish that shares the fryer."""
    noted = [shared_fryer_in(f"{dish.name}\n{dish.category}\n{dish.description}\n{dish.extras}") for dish in dishes]
    all_share = any(map(shared_fryer_in, menu_notes))
    if not (all_share or any(noted)):
        return
    fried = [at for at, dish in enumerate(dishes) if noted[at] or _is_fried(dish)]
    carried = set(words.load("menu_notes")["fryer"]["carries"])
    for at in fried:
        declared = {mark.allergen for mark in dishes[at].marks if mark.level in ("contains", "removable")}
        carried |= (declared | found_foods[at].keys()) & ALLERGENS.keys()
    for at in fried:
        if all_share or noted[at]:
            for allergen in carried:
                record(found_foods[at], allergen, ("may_contain", "description"))


def _is_fried(dish: Dish) -> bool:
    titles = "\n".join((dish.name, *dish.aliases, dish.category))
    in_title = pattern("fryer", "fried_in_name").search(titles)
    return bool(in_title or pattern("fryer", "fried_in_text").search(dish.description))
