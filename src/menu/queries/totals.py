"""What an order comes to."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from ..model import Dish, Price
from .phrases import folded
from .vocabulary import vocabulary


def prices_for(dish: Dish, words: Iterable[str]) -> Sequence[Price]:
    """The prices whose label best fits the guest's words for a size, or all of them if none does."""
    said = set(words)
    shared = [len(said & set(vocabulary().terms_in(folded(price.label)))) for price in dish.prices]
    return [price for price, count in zip(dish.prices, shared, strict=True) if count == max(shared)]


def total_of(lines: Iterable[tuple[Price, int]]) -> Decimal:
    return sum((price.amount * quantity for price, quantity in lines), Decimal(0))
