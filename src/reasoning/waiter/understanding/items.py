"""The dishes of a message, each with its quantity, size and add-ons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ....menu.allergens.line import Line
from ....menu.model import Dish
from ....menu.order import Serving, sizes_of
from ....menu.queries.catalog import Entry
from ....menu.queries.vocabulary import COURSES, vocabulary
from ..commands import Item
from .message import Food, Message

MOST_MEANT = 8
"""Words that fit more dishes than this are a kind of dish, not a name."""


@dataclass
class Named:
    """A dish, with the foods that the message puts on it or takes out of it."""

    food: Food
    extras: list[Food] = field(default_factory=list)

    @property
    def quantity(self) -> int | None:
        return next((food.quantity for food in (self.food, *self.extras) if food.quantity), None)

    @property
    def words(self) -> set[str]:
        return {word for food in (self.food, *self.extras) for word in food.nearby}

    @property
    def is_sure(self) -> bool:
        """A drink goes by the brands in its description. Other dishes go by their names."""
        mention = self.food.mention
        if mention.is_guess:
            return all(entry.course == "drink" for entry in mention.entries)
        return mention.exact or not (self.food.is_ingredient and self.food.is_attached)

    def split(self, item: Item, loose: Sequence[int]) -> list[Item]:
        """In two, where only some get the options: "three burgers, one with bacon"."""
        counts = [*loose, *(food.quantity or 0 for food in self.extras if food.is_counted)]
        if not (self.food.quantity and self.extras and len(counts) == 1 and counts[0] < item.quantity):
            return [item]
        plain = {"quantity": item.quantity - counts[0], "add_ons": (), "without": ()}
        return [item.model_copy(update=plain), item.model_copy(update={"quantity": counts[0]})]

    def item(self, entries: Sequence[Entry] = (), like: Serving | None = None) -> Item:
        """`like` gives the options that the message doesn't."""
        first, *others = entries or self.food.entries
        words = self.words - first.terms.intersection(self.food.mention.terms).union(*first.spellings)
        words |= {term for food in self.extras for term in food.terms}
        refused = [food for food in self.extras if food.is_refused]
        unwanted = add_ons_in(first.dish, {term for food in refused for term in food.terms})
        add_ons = [
            name for name in (*(like.add_ons if like else ()), *add_ons_in(first.dish, words)) if name not in unwanted
        ]
        without = [id_ for food in refused if not is_add_on(first, food) for id_ in sorted(food.ids)]
        size = size_in(first.dish, words, besides=like.size if like else "") or (like.size if like else "")
        if not size and not add_ons and len(first.dish.prices) == 1:
            # The tool then says that there is no such size.
            size = next((term for term in ("small", "medium", "large") if term in words), "")
        return Item(
            dish=first.key,
            or_dishes=tuple(entry.key for entry in others[:MOST_MEANT]),
            quantity=self.quantity or 1,
            size=size,
            add_ons=tuple(dict.fromkeys(add_ons)),
            without=tuple(dict.fromkeys([*(like.without if like else ()), *without])),
        )


def dishes_in(said: Message) -> list[Named]:
    """A food that is no dish of ours, and belongs to none, comes with no entries."""
    found: list[Named] = []
    waiting: list[Food] = []
    for place, food in enumerate(said.foods):
        others = [entry for other in said.foods if other is not food for entry in other.entries[:1]]
        following = said.foods[place + 1 : place + 2]
        if not food.mention.exact and set(food.terms) <= set(COURSES) and others:
            continue  # "For dessert, the tiramisu."
        if found and _belongs(food, found[-1].food):
            found[-1].extras.append(food)
        elif following and _belongs(food, following[0]):
            waiting.append(food)
        else:
            found.append(Named(food, waiting))
            waiting = []
    return found + [Named(food) for food in waiting]


def diner_in(said: Message) -> str:
    person = Line(said.text).person(len(said.text))
    return "" if person in (None, "me", "everyone", "companion") else str(person)


def size_in(dish: Dish, words: Iterable[str], besides: str = "") -> str:
    """The one size that the words fit. Of two, as in "make the large one a small", it is the new one."""
    said = set(words)
    shared = {size: len(said.intersection(_terms(size))) for size in sizes_of(dish)}
    best = [size for size, count in shared.items() if count and count == max(shared.values())]
    best = [size for size in best if size != besides] or best
    return best[0] if len(best) == 1 else ""


def add_ons_in(dish: Dish, words: set[str]) -> list[str]:
    fitting = ((add_on.name, set(_terms(add_on.name))) for add_on in dish.add_ons)
    return [name for name, terms in fitting if 2 * len(terms & words) > len(terms)]


def is_add_on(entry: Entry, food: Food) -> bool:
    return any(set(food.terms) <= set(_terms(name)) for name in add_ons_in(entry.dish, set(food.nearby)))


def _belongs(food: Food, dish: Food) -> bool:
    if not dish.entries or (dish.is_refused and dish.is_ingredient):
        return False
    entry = dish.entries[0]
    if is_add_on(entry, food):
        return not (food.mention.exact and food.quantity and not food.is_attached)
    is_part = food.is_ingredient or (not food.mention.exact and not food.entries)
    return (
        food.is_refused
        and bool(food.ids)
        and is_part
        and not (food.mention.exact and not all(map(entry.has, food.terms)))
    )


def _terms(name: str) -> list[str]:
    return vocabulary().option_terms(name)
