"""Hides modifiers, such as "No onions", which point-of-sale exports list among the dishes."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median

from .entries import RawEntry, and_more, quoted


def hide_modifiers(place: str, flagged: Sequence[RawEntry], others: Sequence[RawEntry]) -> list[str]:
    """Hide the flagged entries, and return a message for the owner.

    The flag may also mean "has options". So the entries are kept if they cost about as much as the others.
    """
    shown = [entry for entry in flagged if entry.names and not entry.hidden]
    if not shown or (_usual_price(others) and 2 * _usual_price(shown) > _usual_price(others)):
        return []
    for entry in shown:
        entry.hidden = True
    return [f"{place}: skipped as modifiers: {quoted(shown[0].names[0])}{and_more(len(shown) - 1)}."]


def _usual_price(entries: Sequence[RawEntry]) -> Decimal:
    return median([price.amount for entry in entries for price, _ in entry.prices] or [Decimal(0)])
