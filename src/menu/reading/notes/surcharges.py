"""Finds the prices in a note, and groups those for several sizes: "(Regular - Rs. 40, Medium - Rs. 60)"."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from .... import words
from ...model import Price
from ...note_patterns import pattern
from ..phrases import name_key, unbracketed
from ..prices import AmountMatch, amounts_in, value_of

_COINS = re.compile(r"(?<![\w.,])(\d\d)([p¢c])(?!\w)")
_SIZE_BEFORE = re.compile(r"(?:[(\[] ?)?(?<![\w\"])([\w\"]+)[ :=+–-]*$")
_SIZE_AFTER = re.compile(r" ?(?:for |on )?\(?([\w\"]+)\)?")
_BETWEEN = re.compile(r"[ ,/|;+]*(?:(?:or|and) )?\+?")


class Surcharge(NamedTuple):
    start: int
    end: int
    prices: tuple[Price, ...]
    """Empty if the prices are mistyped, in another currency, or not one for each size."""
    is_bare: bool = False
    """Whether it is a small whole number with no currency, which may be a count."""


def surcharges_in(text: str, sizes: Sequence[str], currency: str) -> list[Surcharge]:
    """Return the surcharges in a text. `sizes` are the labels of the dish's prices."""
    # `amounts_in` would take the 2 of "+2 for avocado" for a count, as in "2 for $5".
    amounts = amounts_in(re.sub(r"(?<=\d) for (?=[^\W\d])", " ___ ", text))
    found = [_surcharge(amount, currency) for amount in amounts]
    found = [one for one in found if not _COINS.match(text, one.start)]
    found += [Surcharge(*coins.span(), (Price(amount=Decimal(f"0.{coins[1]}")),)) for coins in _COINS.finditer(text)]
    found = [one for one in found if not _is_a_count(one, text, sizes)]
    found.sort(key=lambda one: one.start)
    return _by_size(text, found, sizes) if len(sizes) > 1 else found


def size_named(word: str, sizes: Sequence[str]) -> str:
    """Return the one size that a word names or abbreviates, or "". Both "Reg" and '7"' name 'Regular (7")'."""
    key = name_key(word)
    exact = [size for size in sizes if key in map(name_key, (size, unbracketed(size), *size.split()))]
    key = words.load("menu_notes")["short_sizes"].get(key, key)
    fitting = exact or [size for size in sizes if key.isascii() and name_key(size).startswith(key)]
    return fitting[0] if len(fitting) == 1 else ""


def _surcharge(amount: AmountMatch, currency: str) -> Surcharge:
    is_bare = not amount.currency and amount.number.isdigit() and len(amount.number) < 3 and not amount.thousands
    signs = words.load("menu_prices")["shared_signs"]
    same = {amount.currency, *signs.get(amount.currency, ())} & {currency, *signs.get(currency, ())}
    if amount.currency and currency and not same:
        return Surcharge(amount.start, amount.end, ())
    try:
        value = value_of(amount.number)
    except ValueError:
        return Surcharge(amount.start, amount.end, ())
    price = Price(amount=Decimal(int(value * 1000)) if amount.thousands else value)
    return Surcharge(amount.start, amount.end, (price,), is_bare)


def _is_a_count(one: Surcharge, text: str, sizes: Sequence[str]) -> bool:
    """Return whether the number is a count, like the 2 of "Add 2 eggs $3"."""
    word = re.match(r' ?([\w"]+)', text[one.end : one.end + 30]) if one.is_bare else None
    return bool(word and not pattern("add_ons", "after_price").fullmatch(word[1]) and not size_named(word[1], sizes))


def _by_size(text: str, found: list[Surcharge], sizes: Sequence[str]) -> list[Surcharge]:
    merged: list[Surcharge] = []
    while found:
        run = _leading_with_sizes(text, found, sizes, size_leads=True)
        run = run or _leading_with_sizes(text, found, sizes, size_leads=False)
        if not run:
            merged.append(found.pop(0))
            continue
        amounts = {size: one.prices[0].amount for size, one in run if one.prices}
        is_whole = len(amounts) == len(run) and amounts.keys() == set(sizes)
        prices = tuple(Price(amount=amounts[size], label=size) for size in sizes) if is_whole else ()
        start, end = run[0][1].start, run[-1][1].end
        if text[start] in "([" and text.startswith((")", "]"), end):
            end += 1
        merged.append(Surcharge(start, end, prices))
        found = found[len(run) :]
    return merged


def _leading_with_sizes(
    text: str, found: list[Surcharge], sizes: Sequence[str], size_leads: bool
) -> list[tuple[str, Surcharge]]:
    """Return the leading surcharges that each have a size on the same side, with their spans widened to include it."""
    run: list[tuple[str, Surcharge]] = []
    for one in found[: len(sizes)]:
        if size_leads:
            word = _SIZE_BEFORE.search(text, max(one.start - 30, 0), one.start)
        else:
            word = _SIZE_AFTER.match(text, one.end)
        if not word or not (size := size_named(word[1], sizes)):
            break
        wide = one._replace(start=min(word.start(), one.start), end=max(word.end(), one.end))
        if run and not _BETWEEN.fullmatch(text, run[-1][1].end, wide.start):
            break
        run.append((size, wide))
    return run
