"""Parses the amounts that guests say, and formats prices."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from ... import words
from ...text.korean import DIGITS, is_hangul, number_value
from ...text.language import Language
from ...text.phrases import Match
from ...words import listed
from ..model import Dish, Price
from .vocabulary import vocabulary

_NUMBER = r"\d{1,3}(?:,\d{3}){1,3}(?:\.\d{1,2})?|\d{1,9}(?:[.,]\d{1,2})?"
# The look-behind keeps 추천 from being a thousand, and the look-ahead 만두 from being ten thousand.
_KOREAN = (
    rf"(?:(?=\d)|(?<![가-힣]))(?:(?:{_NUMBER}|[{DIGITS}])? ?[십백천만] ?){{1,6}}\d{{0,4}}"
    r"(?= ?(?:원|이[하내상]|미만|안|까지|\W|$))"
)
_AMOUNT = re.compile(rf"(?<![\d.,])(?! )(?:{_KOREAN}|(?:{_NUMBER})(?:k\b)?(?!\d))")


def numbers_in(text: str) -> Iterator[Match[Decimal]]:
    """Yields the numbers in folded text, such as 3,95 and 12,000 and 15k and 만오천."""
    for match in _AMOUNT.finditer(text):
        yield Match(match.start(), match.start() + len(match[0].rstrip()), (_value(match[0]),))


def _value(amount: str) -> Decimal:
    return number_value(re.findall(rf"{_NUMBER}|\S", amount.replace("k", "천")), _digits_value)


def _digits_value(digits: str) -> Decimal:
    return Decimal(re.sub(r",(?=\d{3})", "", digits).replace(",", "."))


@cache
def currency_marks() -> re.Pattern[str]:
    marks = "|".join(map(re.escape, listed(words.load("money")["marks"])))
    return re.compile(rf"(?<![a-z])(?:{marks})s?(?![a-z])")


def money_text(amount: Decimal, currency: str, language: Language) -> str:
    # As the menu writes it: 3.00 beside 2.20, but never 12,000.00 won.
    is_whole = amount == amount.to_integral_value() and (currency in ("KRW", "JPY") or amount.as_tuple().exponent != -2)
    places = 0 if is_whole else max(2, -int(amount.normalize().as_tuple().exponent))
    formats = words.load("money")["formats"]
    written = formats.get(f"{currency}-{language}") or formats.get(currency) or _plain_format(currency)
    return str(written.format(f"{amount:,.{places}f}").strip())


def _plain_format(currency: str) -> str:
    """Returns the default format. A currency is an ISO code, or only a sign if several countries use that sign."""
    return f"{currency}{{}}" if len(currency) == 1 else f"{{}} {currency}"


def prices_text(prices: Sequence[Price], currency: str, language: Language) -> str:
    # A label such as ONE_SIZE tells a guest nothing where there is no other size.
    labels = [size_text(price, language) for price in prices] if len(prices) > 1 else [""] * len(prices)
    amounts = (money_text(price.amount, currency, language) for price in prices)
    return " / ".join(f"{label} {amount}".strip() for label, amount in zip(labels, amounts, strict=True))


def size_text(price: Price, language: Language) -> str:
    """Returns the label of a size. 소 and 대 are translated for an English-speaking guest."""
    terms = vocabulary().terms_in(price.label) if language == "en" and is_hangul(price.label) else []
    return terms[0] if len(terms) == 1 and vocabulary().is_a(terms[0], "size") else price.label


def lowest_price(dish: Dish) -> Decimal | None:
    return min((price.amount for price in dish.prices), default=None)
