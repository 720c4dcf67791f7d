"""Upgrades menus that were published in an earlier format."""

from ..model import Dish, Menu, declared_marks
from .attributes import declared_in, parse_allergen_list
from .notes import says_sold_out, with_parsed_notes
from .phrases import may_say


def from_format_1(menu: Menu) -> Menu:
    return menu.model_copy(update={"dishes": tuple(_upgraded(dish, menu.currency) for dish in menu.dishes)})


def from_format_2(menu: Menu) -> Menu:
    return menu.model_copy(update={"dishes": tuple(map(_with_unknown_allergens, menu.dishes))})


def _with_unknown_allergens(dish: Dish) -> Dish:
    """Fill in `unknown_allergens`. Formats 1 and 2 stored an unknown word as an ingredient of the dish."""
    unknown = [word for mark in declared_marks(dish) for word in parse_allergen_list(mark.allergen, {}).unknown]
    unknown += declared_in(dish.description, {}).unknown
    return dish.model_copy(update={"unknown_allergens": tuple(dict.fromkeys(unknown))})


def _upgraded(stored: Dish, currency: str) -> Dish:
    dish = with_parsed_notes(stored, currency)
    if dish.description != stored.description:
        # Drop the inferred marks, since some came from an add-on's text. The caller infers them again.
        dish = dish.model_copy(update={"marks": declared_marks(dish)})
    # Format 1 already applied a short "sold out" note. If the dish is still on sale, the note was about one size.
    unread = (line for line in dish.description.splitlines() if len(line) >= 20 or not may_say(line, "sold_out"))
    return dish.model_copy(update={"sold_out": True}) if any(map(says_sold_out, unread)) else dish
