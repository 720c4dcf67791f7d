"""Dishes and needs, as `answer` shows them to a program."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from ....menu.add_ons import as_dish
from ....menu.allergens import ALLERGENS, conflicts, label, taking_back
from ....menu.guest import Guest
from ....menu.model import Dish
from ....menu.order import Serving, add_ons_of, sizes_of
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.money import money_text, prices_text, size_text
from ..context import TurnContext
from ..needs import FIELDS
from .allergen_text import unavailable, warning


def money(turn: TurnContext, amount: Decimal) -> str:
    return money_text(amount, turn.catalog.menu.currency, turn.language)


def price_of(turn: TurnContext, entry: MenuEntry) -> str:
    return prices_text(entry.dish.prices, turn.catalog.menu.currency, turn.language)


def priced(turn: TurnContext, entries: Iterable[MenuEntry]) -> list[str]:
    return [": ".join(filter(None, [entry.name(turn.language), price_of(turn, entry)])) for entry in entries]


def cards(turn: TurnContext, offered: Sequence[MenuEntry], named: Sequence[MenuEntry] = ()) -> list[dict[str, Any]]:
    """Every reply's dishes pass through here, so this is the final check of what is offered."""
    return [card(turn, entry, is_recommended=entry in offered) for entry in dict.fromkeys([*offered, *named])]


def card(turn: TurnContext, entry: MenuEntry, *, is_recommended: bool) -> dict[str, Any]:
    dish, language, currency = entry.dish, turn.language, turn.catalog.menu.currency
    levels: dict[str, str] = {}
    for mark in dish.marks:
        if mark.allergen in ALLERGENS:
            levels.setdefault(mark.allergen, mark.level)  # The surest mark comes first.
    return {
        "key": entry.key,
        **names_of(turn, entry),
        "description": entry.description(language)[:300],
        "prices": [f"{price.amount:f}" for price in dish.prices],
        "currency": currency,
        "price_text": price_of(turn, entry),
        "sizes": [
            {"id": size, "label": size_text(price, language), "price_text": money(turn, price.amount)}
            for size, price in sizes_of(dish).items()
            if size
        ],
        "add_ons": [
            {
                "id": add_on.name,
                "label": add_on.name,
                "price_text": prices_text(add_on.prices, currency, language),
                "warnings": warnings_of(turn, [as_dish(add_on)]),
            }
            for add_on in dish.add_ons
        ],
        "variants": entry.variants,
        "minimum": dish.minimum,
        "allergens": [{"id": id_, "label": label(id_, language), "level": level} for id_, level in levels.items()],
        "has_allergen_data": bool(dish.covers) and not dish.unknown_allergens,
        "sold_out": dish.sold_out,
        "available": turn.is_available(entry),
        "unavailable_text": "" if turn.is_available(entry) else unavailable(turn, entry),
        "offered": is_recommended and turn.can_offer(entry),
        "warnings": warnings_of(turn, [dish]),
    }


def chips(turn: TurnContext) -> list[dict[str, Any]]:
    return [
        {
            "id": item,
            "kind": need,
            "label": turn.say.foods([item]),
            "remove": taking_back(item, need, turn.language),
            "confirmed": item in getattr(turn.remembered, field),
        }
        for need, field in FIELDS.items()
        for item in getattr(turn.needs, field)
    ]


def with_add_ons(dish: Dish, serving: Serving) -> list[Dish]:
    """The dish and each add-on, to check for conflicts. An add-on never clears one of the dish's."""
    return [dish, *map(as_dish, add_ons_of(dish, serving))]


def options_of(turn: TurnContext, dish: Dish, serving: Serving) -> list[str]:
    say, price = turn.say, sizes_of(dish).get(serving.size)
    size = (size_text(price, turn.language) or money(turn, price.amount)) if price and serving.size else serving.size
    without = [say("option_without", items=say.foods([food])) for food in serving.without]
    diner = say(f"for_{serving.diner}") if serving.diner else ""
    return [option for option in (serving.variant, size, *serving.add_ons, *without, diner) if option]


def names_of(turn: TurnContext, entry: MenuEntry) -> dict[str, Any]:
    name = entry.name(turn.language)
    return {"name": name, "aliases": [other for other in (entry.dish.name, *entry.dish.aliases) if other != name]}


def warnings_of(turn: TurnContext, dishes: Iterable[Dish], guest: Guest | None = None) -> list[dict[str, Any]]:
    guest = turn.guest if guest is None else guest
    return [warning(turn.say, conflict) for dish in dishes for conflict in conflicts(dish, guest)]
