"""Which of a dish's sizes and add-ons some words name."""

from collections.abc import Iterable

from ....menu.model import Dish
from ....menu.order import sizes_of
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.vocabulary import vocabulary
from .message import FoodMention


def size_in(dish: Dish, words: Iterable[str], besides: str = "") -> str:
    """The one size that the words fit. Of two, as in "make the large one a small", it is the new one."""
    said = set(words)
    shared = {size: len(said.intersection(vocabulary().option_terms(size))) for size in sizes_of(dish)}
    best = [size for size, count in shared.items() if count and count == max(shared.values())]
    best = [size for size in best if size != besides] or best
    return best[0] if len(best) == 1 else ""


def variant_in(entry: MenuEntry, words: Iterable[str]) -> str:
    """The fullest that the words name: "diet coke" is no Coke."""
    named = {variant: set(vocabulary().option_terms(variant)) for variant in entry.variants}
    fitting = [variant for variant, terms in named.items() if terms <= set(words)]
    return max(fitting, key=lambda variant: len(named[variant]), default="")


def add_ons_in(dish: Dish, words: Iterable[str]) -> list[str]:
    """Those with most of their name among the words."""
    said, named = set(words), {add_on.name: set(vocabulary().option_terms(add_on.name)) for add_on in dish.add_ons}
    return [name for name, terms in named.items() if 2 * len(terms & said) > len(terms)]


def is_add_on(dish: Dish, food: FoodMention) -> bool:
    return any(set(food.terms) <= set(vocabulary().option_terms(name)) for name in add_ons_in(dish, food.nearby))
