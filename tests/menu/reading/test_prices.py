from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansang.menu.reading.prices import parse_prices


def read(cell, decimal_mark=""):
    prices = parse_prices(cell, decimal_mark)
    return " | ".join(f"{price.label} {price.amount} {currency}".strip() for price, currency in prices)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("3,95", "3.95"),
        ("12,000원", "12000 KRW"),
        ("\\8,000", "8000 KRW"),
        ("￦９，０００", "9000 KRW"),
        ("1만 2천원", "12000 KRW"),
        ("1만2000원", "12000 KRW"),
        ("1.5만", "15000 KRW"),
        ("8천5백원", "8500 KRW"),
        ("만원", "10000 KRW"),
        ("만 오천원", "15000 KRW"),
        ("2인분 18,000원", "2인분 18000 KRW"),
        ("18,000원 (2인 이상)", "2인 이상 18000 KRW"),
        ("2~3인분 25000", "2~3인분 25000"),
        ("소 2만원 중 3만원 대 4만원", "소 20000 KRW | 중 30000 KRW | 대 40000 KRW"),
        ("소20,000/대30,000", "소 20000 | 대 30000"),
        ("150g 15,000", "150g 15000"),
        ("4,500 (ICE +500)", "4500 | ICE 5000"),
        ("10,000~15,000원", "10000 | 15000 KRW"),
        ("$11.99 (Half) / $20.99 (Full)", "Half 11.99 $ | Full 20.99 $"),
        ("$15.99 /\n$17.99", "15.99 $ | 17.99 $"),
        ("$8/10", "8 $ | 10"),
        ("110/229", "110 | 229"),
        ("S 8 M 10 L 12", "S 8 | M 10 | L 12"),
        ("12 small, 15 large", "small 12 | large 15"),
        ("2 for $5", "2 for 5 $"),
        ("6 pcs 8.50", "6 pcs 8.50"),
        ("1/2 dozen $14", "1/2 dozen 14 $"),
        ("175ml £6.50 | 250ml £8", "175ml 6.50 GBP | 250ml 8 GBP"),
        ("$1,250.00", "1250.00 $"),
        ("1.234,50 €", "1234.50 EUR"),
        ("1 200 kr", "1200 kr"),
        ("CHF 1'200.50", "1200.50 CHF"),
        ("₹1,20,000", "120000 INR"),
        ("Rs. 120/-", "120 Rs"),
        ("12,- €", "12 EUR"),
        ("3€50", "3.50 EUR"),
        ("$.99", "0.99 $"),
        ("80p", "0.80 GBP"),
        ("99¢", "0.99 $"),
        ("Rp 25.000", "25000 IDR"),
        ("45k", "45000"),
        ("1.2E+04", "12000"),
        ("Free", "0"),
        ("market price", ""),
    ],
)
def test_price_is_read_as_a_person_reads_it(cell, expected):
    assert read(cell) == expected


def test_decimal_mark_decides_what_three_digits_after_it_mean():
    assert (read("1.250"), read("1.250", ".")) == ("1250", "1.250")


@pytest.mark.parametrize("cell", ["-5", "1,2,3", "12.50.3", "#DIV/0!", "2026-03-05", "9" * 40])
def test_mistyped_price_is_an_error_and_not_some_number(cell):
    with pytest.raises(ValueError, match=r"number|negative"):
        parse_prices(cell)


@given(
    cents=st.integers(1, 99_999_999),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "_.", "_,"]),
    form=st.sampled_from(["{}", "${}", "{} €", "EUR {}", "Large {}", "{} (2 pcs)", "2인분 {}"]),
)
def test_any_amount_with_cents_survives_any_way_of_writing_it(cents, marks, form):
    amount = Decimal(cents).scaleb(-2)
    written = f"{amount:,}".translate(str.maketrans(",.", marks)).replace("_", "")
    assert [price.amount for price, _ in parse_prices(form.format(written))] == [amount]


@given(hundreds=st.integers(1, 99_999), gap=st.sampled_from(["", " "]))
def test_any_amount_of_won_reads_the_same_in_digits_and_in_korean_units(hundreds, gap):
    parts = [(hundreds // 100, "만"), (hundreds // 10 % 10, "천"), (hundreds % 10, "백")]
    in_units = gap.join(f"{count}{unit}" for count, unit in parts if count)
    assert read(f"{in_units}원") == read(f"{hundreds * 100:,}원") == f"{hundreds * 100} KRW"


@given(st.lists(st.integers(100, 9999), min_size=1, max_size=4), st.sampled_from([" / ", "/", "\n", ", ", " "]))
def test_each_price_in_a_cell_keeps_its_own_size(cents, separator):
    sizes = list(zip(["Small", "Medium", "Large", "Family"], (Decimal(c).scaleb(-2) for c in cents), strict=False))
    for form in ("{0} ${1}", "${1} ({0})"):
        prices = parse_prices(separator.join(form.format(*size) for size in sizes))
        assert [(price.label, price.amount) for price, _ in prices] == sizes


@given(st.text("0123456789,. /-+()$€원만천백kpE", max_size=24))
def test_no_cell_gives_a_negative_price_or_an_unexpected_error(cell):
    with suppress(ValueError):
        assert all(price.amount >= 0 for price, _ in parse_prices(cell))
