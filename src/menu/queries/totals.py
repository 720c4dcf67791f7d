"""What an order comes to."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from ..model import Dish, Price
from .phrases import folded
from .vocabulary import vocabulary

_LETTERS = {"s": "small", "r": "regular", "m": "medium", "l": "large"}


def prices_for(dish: Dish, words: Iterable[str]) -> Sequence[Price]:
    """The prices whose label best fits the guest's words for a size, or all of them if none does."""
    said = _sizes(words)
    shared = [len(said & _sizes(vocabulary().terms_in(folded(price.label)))) for price in dish.prices]
    return [price for price, count in zip(dish.prices, shared, strict=True) if count == max(shared)]


def _sizes(terms: Iterable[str]) -> set[str]:
    return {_LETTERS.get(term, term) for term in terms}


def total_of(lines: Iterable[tuple[Price, int]]) -> Decimal:
    return sum((price.amount * quantity for price, quantity in lines), Decimal(0))
