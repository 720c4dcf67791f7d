"""Picks one currency for a menu, so that its prices can be compared and added."""

from collections import Counter
from statistics import median

from ... import words
from ...text.korean import HANGUL
from .entries import ReadResults

_MIN_MEDIAN_IN_WON = 500


def keep_one_currency(results: ReadResults, given: str) -> str:
    """Return the currency `given` in menu.toml, or else the most common one. Drop the prices in other currencies."""
    counts = Counter(currency for entry in results.entries for _, currency in entry.prices if currency)
    if not counts:
        return given or _inferred_currency(results)
    signs: dict[str, list[str]] = words.load("menu_prices")["shared_signs"]
    meant = {sign: next((code for code in [given, *counts] if code in signs.get(sign, ())), sign) for sign in counts}
    kept = given if given in meant.values() else meant[counts.most_common(1)[0][0]]
    if others := sorted(set(meant.values()) - {kept}):
        results.problems.append(
            f"Prices in {' and '.join(others)} are left out, and those in {kept} are used. To change this, set "
            "currency in menu.toml."
        )
        for entry in results.entries:
            entry.prices = [(price, currency) for price, currency in entry.prices if meant.get(currency, kept) == kept]
    return given or kept


def _inferred_currency(results: ReadResults) -> str:
    amounts = [price.amount for entry in results.entries for price, _ in entry.prices]
    korean = sum(any(map(HANGUL.search, entry.names)) for entry in results.entries)
    if not amounts or korean * 2 <= len(results.entries):
        return ""
    if median(amounts) >= _MIN_MEDIAN_IN_WON:
        return "KRW"
    results.problems.append("Prices have no currency. If 4.5 means 4,500원, set price_unit = 1000 in menu.toml.")
    return ""
