"""Marking the cells that the owner should compare with the menu. A mark travels as one of the dish's details."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from operator import itemgetter
from statistics import median

from ... import words
from ..model import Dish, Menu
from ..reading.entries import quoted
from ..reading.phrases import is_heading_word
from ..reading.prices import amounts_in
from .printed import Printed, amounts
from .sources import Source

CHECK = "Check"
LONGEST_NAME = 60
FAR_FROM_USUAL = 20
MOST_LEFT_OVER = 100


def remark(key: str, **values: object) -> str:
    """One about a cell begins with its column's heading."""
    return str(words.load("menu_import")[key].format(**values))


def doubt(key: str, **values: object) -> tuple[str, str]:
    return CHECK, remark(key, **values)


def with_doubts(dish: Dish, *doubts: tuple[str, str]) -> Dish:
    return dish.model_copy(update={"details": tuple(dict.fromkeys([*dish.details, *doubts]))})


def with_odd_cells_marked(menu: Menu) -> Menu:
    prices = [price.amount for dish in menu.dishes for price in dish.prices]
    usual = median(prices) if prices else None
    return menu.model_copy(update={"dishes": tuple(with_doubts(dish, *_odd(dish, usual)) for dish in menu.dishes)})


def signs_of_misreading(dish: Dish, capitals: bool) -> Iterator[tuple[str, str]]:
    """What a wrong guess at the layout leaves behind. `capitals` says that the menu begins names with one."""
    if len(dish.name) > LONGEST_NAME or (capitals and dish.name[0].islower()):
        yield doubt("odd_name")
    if is_heading_word(dish.name, "sections") and dish.description:
        yield doubt("title_as_name")
    if any(amount.currency for amount in amounts_in(dish.description)):
        yield doubt("priced_description")


def _odd(dish: Dish, usual: Decimal | None) -> Iterator[tuple[str, str]]:
    if usual and not dish.prices and not any("Price" in (key, text.partition(":")[0]) for key, text in dish.details):
        yield doubt("no_price")
    if usual and any(not usual / FAR_FROM_USUAL < price.amount < usual * FAR_FROM_USUAL for price in dish.prices):
        yield doubt("odd_price")
    if len({price.label for price in dish.prices}) < len(dish.prices):
        yield doubt("no_sizes")
    if unknown := [word for word in dish.unknown_allergens if word != "?"]:
        yield doubt("unknown_allergen", word=quoted(unknown[0]))


def left_over(menu: Menu, sources: Sequence[Source]) -> Iterator[str]:
    """Remarks on the lines that have a price and gave no dish."""
    lines = [(source, line) for source in sources for line in _unused_lines(menu, source.text)]
    for source, line in lines[:MOST_LEFT_OVER]:
        yield remark("left_over", file=source.name, line=quoted(line))
    if lines[MOST_LEFT_OVER:]:
        yield remark("more_left_over", count=len(lines) - MOST_LEFT_OVER)


def _unused_lines(menu: Menu, text: str) -> Iterator[str]:
    prices = [price.amount for dish in menu.dishes for price in dish.prices]
    if not prices:
        return
    printed, notes = Printed(text), Printed("\n".join(menu.notes))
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
