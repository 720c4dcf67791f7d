"""Dishes and the guest, as `answer` shows them to a program."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...menu.allergens import conflicts, taking_back
from ...menu.allergens.conflicts import Reason
from ...menu.guest import Guest
from ...menu.queries.catalog import Entry
from ...menu.queries.money import prices_text
from .protocol import Visit
from .speech import Voice
from .verdicts import warning

MOST_IN_A_REPLY = 12


def can_offer(entry: Entry, guest: Guest) -> bool:
    return not entry.dish.sold_out and not conflicts(entry.dish, guest)


def price_of(visit: Visit, entry: Entry) -> str:
    return prices_text(entry.dish.prices, visit.catalog.menu.currency, visit.language)


def lines(visit: Visit, entries: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(": ".join(filter(None, [e.name(visit.language), price_of(visit, e)])) for e in entries)


def cards(visit: Visit, put_forward: Sequence[Entry], named: Sequence[Entry] = ()) -> tuple[dict[str, Any], ...]:
    """Every reply's dishes pass through here, so this is the last word on what is offered."""
    return tuple(_card(visit, entry, entry in put_forward) for entry in dict.fromkeys([*put_forward, *named]))


def _card(visit: Visit, entry: Entry, put_forward: bool) -> dict[str, Any]:
    dish, name = entry.dish, entry.name(visit.language)
    return {
        "name": name,
        "aliases": [other for other in (dish.name, *dish.aliases) if other != name],
        "description": entry.description(visit.language)[:300],
        "prices": [f"{price.amount:f}" for price in dish.prices],
        "currency": visit.catalog.menu.currency,
        "price_text": price_of(visit, entry),
        "sold_out": dish.sold_out,
        "offered": put_forward and can_offer(entry, visit.guest),
        "warnings": [warning(Voice(visit.language), conflict) for conflict in conflicts(dish, visit.guest)],
    }


def chips(say: Voice, guest: Guest) -> list[dict[str, str]]:
    kinds: dict[Reason, Sequence[str]] = {"allergy": guest.allergies, "diet": guest.diets, "avoid": guest.avoids}
    return [
        {"id": item, "kind": kind, "label": say.foods([item]), "remove": taking_back(item, kind, say.language)}
        for kind, items in kinds.items()
        for item in items
    ]
