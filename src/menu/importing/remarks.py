"""Remarks on the cells that the owner should compare with the menu.

A remark is kept in the dish's `details`, under the heading "Check".
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from operator import itemgetter
from statistics import median

from ... import words
from ..model import Dish, Menu
from ..reading.entries import quoted
from ..reading.phrases import is_heading_word
from ..reading.prices import amounts_in
from .sources import Source
from .text_search import SearchableText, amounts

CHECK = "Check"
LONGEST_NAME = 60
ODD_PRICE_FACTOR = 20
MAX_UNUSED_LINES = 100


def remark(key: str, **values: object) -> str:
    """Return a remark from words/menu_import.toml. A remark about a cell starts with its column's heading."""
    return str(words.load("menu_import")[key].format(**values))


def check_detail(key: str, **values: object) -> tuple[str, str]:
    """Return a remark as an item of a dish's `details`."""
    return CHECK, remark(key, **values)


def with_remarks(dish: Dish, *doubts: tuple[str, str]) -> Dish:
    return dish.model_copy(update={"details": tuple(dict.fromkeys([*dish.details, *doubts]))})


def with_odd_cells_marked(menu: Menu) -> Menu:
    prices = [price.amount for dish in menu.dishes for price in dish.prices]
    usual = median(prices) if prices else None
    return menu.model_copy(
        update={"dishes": tuple(with_remarks(dish, *_odd_cells(dish, usual)) for dish in menu.dishes)}
    )


def signs_of_misreading(dish: Dish, capitals: bool) -> Iterator[tuple[str, str]]:
    """Yield remarks on signs that the layout was misread. `capitals` says that the menu capitalises names."""
    if len(dish.name) > LONGEST_NAME or (capitals and dish.name[0].islower()):
        yield check_detail("odd_name")
    if is_heading_word(dish.name, "sections") and dish.description:
        yield check_detail("title_as_name")
    if any(amount.currency for amount in amounts_in(dish.description)):
        yield check_detail("priced_description")


def _odd_cells(dish: Dish, usual: Decimal | None) -> Iterator[tuple[str, str]]:
    if usual and not dish.prices and not any("Price" in (key, text.partition(":")[0]) for key, text in dish.details):
        yield check_detail("no_price")
    if usual and any(not usual / ODD_PRICE_FACTOR < price.amount < usual * ODD_PRICE_FACTOR for price in dish.prices):
        yield check_detail("odd_price")
    if len({price.label for price in dish.prices}) < len(dish.prices):
        yield check_detail("no_sizes")
    if unknown := [word for word in dish.unknown_allergens if word != "?"]:
        yield check_detail("unknown_allergen", word=quoted(unknown[0]))


def remarks_on_unused_lines(menu: Menu, sources: Sequence[Source]) -> Iterator[str]:
    """Yield remarks on the lines that have a price but gave no dish."""
    lines = [(source, line) for source in sources for line in _unused_lines(menu, source.text)]
    for source, line in lines[:MAX_UNUSED_LINES]:
        yield remark("left_over", file=source.name, line=quoted(line))
    if lines[MAX_UNUSED_LINES:]:
        yield remark("more_left_over", count=len(lines) - MAX_UNUSED_LINES)


def _unused_lines(menu: Menu, text: str) -> Iterator[str]:
    prices = [price.amount for dish in menu.dishes for price in dish.prices]
    if not prices:
        return
    printed, notes = SearchableText(text), SearchableText("\n".join(menu.notes))
    places = printed.places(next(filter(printed.has, (dish.name, *dish.aliases)), "") for dish in menu.dishes)
    named = sorted(
        ((place.start, dish) for place, dish in zip(places, menu.dishes, strict=True) if place), key=itemgetter(0)
    )
    unit = 1000 if min(prices) >= 500 else 1  # 4,500 won may be printed as 4.5
    low, high = min(prices) / 2, max(prices) * 2
    used: set[Decimal] = set()
    end = following = 0
    for line in text.splitlines(keepends=True):
        end, first = end + len(line), following
        while following < len(named) and named[following][0] < end:
            following += 1
        if following > first:
            used = {amount for _, dish in named[first:following] for amount in _amounts_of(dish)}
        unused = (amount for amount in amounts(line) if used.isdisjoint([amount, amount * unit]))
        has_price = any(low <= amount <= high or (amount % 1 and low <= amount * unit <= high) for amount in unused)
        if has_price and following == first and not notes.has(line):
            yield line.strip("#* \n")


def _amounts_of(dish: Dish) -> set[Decimal]:
    prices = [*dish.prices, *(price for add_on in dish.add_ons for price in add_on.prices)]
    return {price.amount for price in prices} | amounts(f"{dish.description}\n{dish.extras}")
