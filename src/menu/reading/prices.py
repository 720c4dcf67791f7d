"""Parses prices as menus write them: 3,95, $1,250.00, 1만 2천원, "2인분 18,000원", "$11.99 (Half) / $20.99 (Full)"."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import pairwise

from ... import words
from ...text.korean import POWERS_OF_TEN, number_value
from ..model import Price

_NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d\d?)?(?![\d.,])|\d+(?:[.,]\d+)*|(?<![\w.])\.\d\d(?!\d)"
# [가-욿웑-힣] is every syllable except 원.
_KOREAN_NUMBER = (
    r"(?:\d[\d.,]{0,9} ?[만천백](?: ?[1-9일이삼사오육칠팔구]?[천백십])*(?: ?\d[\d,]{0,4}(?= ?원))?(?![가-욿웑-힣])"
    r"|(?<![가-힣])(?:[일이삼사오육칠팔구]?[십백천만] ?){1,6}(?=원))"
)
_SEPARATOR = re.compile(r"[/|;\n,·~–—-](?![^()]*\))|\b(?:or|to)\b")
_NAME_AND_NUMBERS = re.compile(r"[^\W\d]\D{2,}(?:[12]?\d[a-h]?(?:[,;&|] ?| )){1,20}[12]?\d[a-h]?[)\]]?")
_LONGEST_CELL = 300


@dataclass(frozen=True)
class AmountMatch:
    """A number in a text that may be a price."""

    start: int
    end: int
    number: str
    currency: str
    thousands: bool


@cache
def _currencies() -> dict[str, str]:
    return {sign: code for code, signs in words.load("menu_prices")["currencies"].items() for sign in signs}


def _any_of(texts: Iterable[str]) -> str:
    def whole(text: str) -> str:
        start = "(?<![a-z])" if text[0].isascii() and text[0].isalpha() else ""
        end = "(?![a-z])" if text[-1].islower() else ""
        return start + re.escape(text) + end

    return "|".join(map(whole, sorted(texts, key=len, reverse=True)))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lists, sign = words.load("menu_prices"), _any_of(_currencies())
    patterns = {
        "sign": sign,
        "amount": rf"(?:(?P<before>(?!원)(?:{sign})) ?)?(?P<number>{_KOREAN_NUMBER}|{_NUMBER})(?P<k>k\b)?"
        rf"(?:[.,/]-(?!\d))?(?(before)(?: ?원)?|(?: ?(?P<after>{sign})(?!(?<![원])\d))?)",
        "unit": rf"(?: ?[-~] ?\d+)? ?(?:{_any_of(lists['units'])})|l\b|:\d\d\b(?![.,]\d)|/[248]\b(?![.,]\d) ?[^\W\d]",
        "counter": rf"(?:(?:{_any_of(lists['counters'])}) ?|\b\d\d?:)$",
    }
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


def currency_in(text: str) -> str:
    """Return the currency that a heading such as "Price (€)" names, or ""."""
    found = re.search(r"(?<![가-힣])[천만]?원(?![가-힣])", text) or _patterns()["sign"].search(text.replace("원", ""))
    return _currencies()[found[0].lstrip("천만").lower()] if found else ""


def without_currency(text: str) -> str:
    return _patterns()["sign"].sub(" ", re.sub(r"[천만]원", " ", text))


def amounts_in(text: str) -> list[AmountMatch]:
    """Return the numbers that may be prices. Quantities, such as the 2 of 2인분, are left out."""
    patterns = _patterns()
    amounts: list[AmountMatch] = []
    fraction_until = -1
    for found in patterns["amount"].finditer(text):
        sign = found["before"] or found["after"] or ("원" if found["number"][-1] in POWERS_OF_TEN else "")
        if not sign and len(found["number"]) < 5:
            if unit := patterns["unit"].match(text, found.end()):
                fraction_until = unit.end()
            counted = found["number"].isdigit() and int(found["number"]) < 13 and text[: found.start()]
            if found.start() < fraction_until or (counted and patterns["counter"].search(counted[-10:])):
                continue
        currency = _currencies().get(sign.lower(), "")
        amounts.append(AmountMatch(found.start(), found.end(), found["number"], currency, bool(found["k"])))
    return amounts


def value_of(number: str, decimal_mark: str = "") -> Decimal:
    """Parse a number. A single point or comma before three digits marks thousands, unless it is the `decimal_mark`."""
    if any(power in number for power in POWERS_OF_TEN):
        return Decimal(int(number_value(re.findall(r"\d[\d.,]*|\S", number), value_of)))
    number = re.sub(r"[ '’]", "", number)
    if parts := re.fullmatch(r"(.*)([.,])(\d+)", number):
        whole, mark, last = parts.groups()
        could_be_thousands = len(last) == 3 and re.fullmatch(r"[1-9]\d{0,2}", whole) and mark != decimal_mark
        if mark not in whole and not could_be_thousands:
            return Decimal(f"{_ungrouped(whole)}.{last}")
    return Decimal(_ungrouped(number))


def _ungrouped(digits: str) -> str:
    if not re.fullmatch(r"\d{0,12}|\d{1,3}([.,])(?:\d{2,3}\1){0,2}\d{3}", digits):
        raise ValueError(f"{digits} is not a number")
    return re.sub(r"[.,]", "", digits) or "0"


def parse_prices(cell: str, decimal_mark: str = "") -> list[tuple[Price, str]]:
    """Return each price in a cell, with its currency or "". Raise `ValueError` for a mistyped number."""
    text = unicodedata.normalize("NFKC", cell[:_LONGEST_CELL].replace("″", '"').replace("½", "half"))
    if text.casefold() in words.load("menu_prices")["free"]:
        return [(Price(amount=Decimal(0)), "")]
    if re.match(r"[-−] ?\D{0,3}\d|\d{4}-\d\d-\d\d|#[A-Z]", text):
        raise ValueError(f"{cell} is negative, a date or a spreadsheet's error")
    if re.fullmatch(r"\d(?:\.\d+)?[Ee][+-]?0?\d", text):
        return [(Price(amount=Decimal(f"{Decimal(text):f}")), "")]
    text = re.sub(r"(?<=\d)€(\d\d)\b", r",\1€", text)
    text = re.sub(r"^(\d\d)([p¢])$", lambda coins: f"{'£' if coins[2] == 'p' else '$'}0.{coins[1]}", text)
    text = re.sub(r"^\W?[\d.,]+원? ?(?:→|->|=>) ?(?=\W?\d)", "", text)  # the price before a change
    amounts = _without_counts(text, amounts_in(text))
    prices: list[tuple[Price, str]] = []
    for amount, label in zip(amounts, _labels(text, amounts), strict=True):
        value = value_of(amount.number, decimal_mark)
        if amount.thousands:
            value = Decimal(int(value * 1000))
        if prices and text[: amount.start].rstrip().endswith("+"):
            value += prices[0][0].amount
        prices.append((Price(amount=value, label=label), amount.currency))
    return prices


def _without_counts(text: str, amounts: list[AmountMatch]) -> list[AmountMatch]:
    """Drop small plain numbers beside a price with a currency: the 6 of "6 oysters $18", but not the 10 of "$8/10"."""
    if not any(amount.currency for amount in amounts):
        return amounts
    return [
        amount
        for amount in amounts
        if amount.currency
        or not (amount.number.isdigit() and len(amount.number) < 3)
        or re.match(r" ?(?:/|$)|[~–-]\d", text[amount.end :])
    ]


def _labels(text: str, amounts: list[AmountMatch]) -> list[str]:
    """Return the words that go with each amount, whether the cell puts them before or after it."""
    if not amounts:
        return []
    labels = [text[: amounts[0].start]]
    labels_lead = bool(_tidy(labels[0]))
    for left, right in pairwise(amounts):
        gap = text[left.end : right.start]
        if separator := _SEPARATOR.search(gap):
            after, before = gap[: separator.start()], gap[separator.end() :]
        else:
            after, before = ("", gap) if labels_lead or gap.count("(") > gap.count(")") else (gap, "")
        labels[-1] += f" {after}"
        labels.append(before)
    labels[-1] += f" {text[amounts[-1].end :]}"
    return [_tidy(label) for label in labels]


def _tidy(label: str) -> str:
    return " ".join(re.sub(r"[()\[\]:=+]", " ", label).split()).strip(" /,;|~–—-.*")


def is_price(cell: str) -> bool:
    """Return whether a cell holds only prices and short labels, and is not a name or a sentence with a number."""
    if len(cell) > 80 or not re.search(r"\d|[천만] ?원", cell):
        return False
    if _NAME_AND_NUMBERS.fullmatch(cell):
        return False
    try:
        prices = parse_prices(cell)
    except ValueError:
        return False
    if len(prices) == 1:
        [(price, currency)] = prices
        return len(price.label) <= (6 if currency else 0)
    return bool(prices) and all(len(price.label) <= 12 for price, _ in prices)


def is_price_on_request(cell: str) -> bool:
    return cell.casefold() in words.load("menu_prices")["on_request"]


def scale_in(text: str) -> Decimal:
    """Return the factor that a heading such as "가격(천원)" multiplies its prices by."""
    scales = words.load("menu_prices")["scales"]
    packed = text.casefold().replace(" ", "")
    return next((Decimal(scale) for word, scale in scales.items() if word in packed), Decimal(1))


def unambiguous(text: str) -> str:
    """Add a fourth decimal to a number that has three, so that 1.125 is not read as 1,125."""
    return re.sub(r"(\.\d{3})(?!\d)", r"\g<1>0", text)
