"""Reading the notes of a menu that was published before they were read."""

from ..model import Dish, Menu
from .notes import says_sold_out, with_notes_read
from .phrases import may_say


def from_format_1(menu: Menu) -> Menu:
    return menu.model_copy(update={"dishes": tuple(_upgraded(dish, menu.currency) for dish in menu.dishes)})


def _upgraded(stored: Dish, currency: str) -> Dish:
    dish = with_notes_read(stored, currency)
    if dish.description != stored.description:
        # Some were inferred from an add-on's words. The others will be inferred again.
        dish = dish.model_copy(update={"marks": tuple(mark for mark in dish.marks if mark.basis == "declared")})
    # Format 1 knew a short "sold out". If the dish is on sale all the same, the note was about one size.
    unread = (line for line in dish.description.splitlines() if len(line) >= 20 or not may_say(line, "sold_out"))
    return dish.model_copy(update={"sold_out": True}) if any(map(says_sold_out, unread)) else dish
