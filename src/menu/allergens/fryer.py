"""What a shared fryer may carry from one dish to another."""

from collections.abc import Sequence

from ... import words
from ..model import Dish
from ..note_patterns import hints_at, pattern
from .evidence import Findings, note
from .foods import ALLERGENS


def shared_fryer_in(text: str) -> str:
    """The words that say so, or ""."""
    found = hints_at("fryer", text) and pattern("fryer", "shared").search(pattern("fryer", "denied").sub("", text))
    return found[0] if found else ""


def add_fryer_traces(dishes: Sequence[Dish], findings: Sequence[Findings], menu_notes: Sequence[str]) -> None:
    """A dish whose note says so, or any fried dish if the menu's does, may contain what the fried dishes hold."""
    noted = [shared_fryer_in(f"{dish.name}\n{dish.category}\n{dish.description}\n{dish.extras}") for dish in dishes]
    all_share = any(map(shared_fryer_in, menu_notes))
    if not (all_share or any(noted)):
        return
    fried = [at for at, dish in enumerate(dishes) if noted[at] or _is_fried(dish)]
    carried = set(words.load("menu_notes")["fryer"]["carries"])
    for at in fried:
        declared = {mark.allergen for mark in dishes[at].marks if mark.level in ("contains", "removable")}
        carried |= (declared | findings[at].keys()) & ALLERGENS.keys()
    for at in fried:
        for allergen in carried if all_share or noted[at] else ():
            note(findings[at], allergen, ("may_contain", "description"))


def _is_fried(dish: Dish) -> bool:
    titles = "\n".join((dish.name, *dish.aliases, dish.category))
    in_title = pattern("fryer", "fried_in_name").search(titles)
    return bool(in_title or pattern("fryer", "fried_in_text").search(dish.description))
