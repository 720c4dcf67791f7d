"""A menu has one currency, so that its prices can be compared and added."""

from collections import Counter
from statistics import median

from ... import words
from ...text.korean import HANGUL
from .entries import Findings

_CHEAPEST_IN_WON = 500


def keep_one_currency(findings: Findings, given: str) -> str:
    """The currency that menu.toml has `given`, or else the files' commonest. Prices in others are dropped."""
    counts = Counter(currency for entry in findings.entries for _, currency in entry.prices if currency)
    if not counts:
        return given or _unstated(findings)
    signs: dict[str, list[str]] = words.load("menu_prices")["shared_signs"]
    meant = {sign: next((code for code in [given, *counts] if code in signs.get(sign, ())), sign) for sign in counts}
    kept = given if given in meant.values() else meant[counts.most_common(1)[0][0]]
    if others := sorted(set(meant.values()) - {kept}):
        findings.problems.append(
            f"Prices in {' and '.join(others)} are left out, and those in {kept} used. menu.toml can name the currency."
        )
        for entry in findings.entries:
            entry.prices = [(price, currency) for price, currency in entry.prices if meant.get(currency, kept) == kept]
    return given or kept


def _unstated(findings: Findings) -> str:
    amounts = [price.amount for entry in findings.entries for price, _ in entry.prices]
    korean = sum(any(map(HANGUL.search, entry.names)) for entry in findings.entries)
    if not amounts or korean * 2 <= len(findings.entries):
        return ""
    if median(amounts) >= _CHEAPEST_IN_WON:
        return "KRW"
    findings.problems.append("Prices have no currency. If 4.5 means 4,500원, set price_unit = 1000 in menu.toml.")
    return ""
