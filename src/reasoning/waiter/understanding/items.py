"""The dishes of a message, each with its quantity, size and add-ons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ....menu.allergens.message import GuestMessage
from ....menu.order import OrderLine, Serving
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.vocabulary import COURSES
from ..commands import Item
from ..context import TurnContext
from .message import FoodMention, ParsedMessage
from .options import add_ons_in, is_add_on, size_in, variant_in
from .references import entry_of, lines_named

MOST_DISHES_FOR_A_NAME = 8
"""Words that fit more dishes than this are a kind of dish, not a name."""


@dataclass
class RequestedDish:
    """A dish, with the foods that the message puts on it or takes out of it."""

    food: FoodMention
    lines: list[OrderLine]
    """Where it is in the order already."""
    extras: list[FoodMention] = field(default_factory=list)

    @property
    def quantity(self) -> int | None:
        counts = (food.count for food in (self.food, *self.extras))
        return next(filter(None, counts), 1 if self.food.has_article else None)

    @property
    def words(self) -> set[str]:
        return {word for food in (self.food, *self.extras) for word in food.nearby}

    @property
    def is_sure(self) -> bool:
        """A drink may be named by a brand in its description. Any other dish needs its own name."""
        mention = self.food.mention
        if mention.is_guess:
            return all(entry.course == "drink" for entry in mention.entries)
        return mention.exact or not (self.food.is_ingredient and self.food.is_attached)

    @property
    def is_being_altered(self) -> bool:
        """As in "add bacon to the burger" or "no onions on that", of a burger that is ordered."""
        if not (self.lines and self.extras):
            return False
        [extra, *_] = self.extras
        is_after = self.food.is_definite and extra.mention.first < self.food.mention.first
        return (
            extra is self.food or is_after or (self.food.is_definite and not extra.is_attached and not extra.is_refused)
        )

    def item(
        self, entries: Sequence[MenuEntry], like: Serving | None = None, words: Iterable[str] | None = None
    ) -> Item:
        """`like` gives the options that the message doesn't."""
        [first, *others], like = entries, like or Serving(dish="")
        in_its_name = first.terms.intersection(self.food.mention.terms).union(*first.spellings)
        said = set(self.words if words is None else words) - in_its_name
        said |= {term for food in self.extras for term in food.terms}
        refused = [food for food in self.extras if food.is_refused]
        unwanted = add_ons_in(first.dish, (term for food in refused for term in food.terms))
        add_ons = [name for name in (*like.add_ons, *add_ons_in(first.dish, said)) if name not in unwanted]
        without = [id_ for food in refused if not is_add_on(first.dish, food) for id_ in sorted(food.ids)]
        size = size_in(first.dish, said, besides=like.size) or like.size
        if not size and not add_ons and len(first.dish.prices) == 1:
            # The tool then says that there is no such size.
            size = next((term for term in ("small", "medium", "large") if term in said), "")
        return Item(
            dish=first.key,
            or_dishes=tuple(entry.key for entry in others[:MOST_DISHES_FOR_A_NAME]),
            quantity=self.quantity or 1,
            size=size,
            variant=variant_in(first, self.food.nearby) or like.variant,
            add_ons=tuple(dict.fromkeys(add_ons)),
            without=tuple(dict.fromkeys([*like.without, *without]))[:20],
        )


def dishes_in(said: ParsedMessage, turn: TurnContext) -> list[RequestedDish]:
    """A food that is no dish of ours, and belongs to none, comes with no entries."""
    has_dishes = sum(bool(food.entries) for food in said.foods) > 1
    # "For dessert, the tiramisu."
    foods = [f for f in said.foods if f.mention.exact or not (has_dishes and set(f.terms) <= set(COURSES))]
    found: list[RequestedDish] = []
    waiting: list[FoodMention] = []
    for food, following in zip(foods, [*foods[1:], None], strict=False):
        if found and _is_the_same(food, found[-1].food):
            continue
        if found and _belongs(turn, food, found[-1].food):
            found[-1].extras.append(food)
        elif following and _belongs(turn, food, following):
            waiting.append(food)
        else:
            found.append(RequestedDish(food, lines_named(turn, food), waiting))
            waiting = []
    if len(foods) == 1:
        [food] = foods
        if lines := _lines_with_option(turn, food):
            return [RequestedDish(food, lines, [food])]
        if not food.mention.exact and len(turn.subjects) == 1 and is_add_on(turn.subjects[0].dish, food):
            # "I'll take one with bacon", of the dish just spoken of.
            subject = replace(food.mention, entries=tuple(turn.subjects), exact=True)
            return [RequestedDish(replace(food, mention=subject), [], [food])]
    return found + [RequestedDish(food, []) for food in waiting]


def diner_in(said: ParsedMessage) -> str:
    person = GuestMessage(said.masked).person(len(said.masked))
    return "" if person in (None, "me", "everyone", "companion") else str(person)


def _is_the_same(food: FoodMention, before: FoodMention) -> bool:
    """Two halves of one name, with a word between that the menu spells otherwise."""
    is_partial = not (food.mention.exact or before.mention.exact or food.count or food.has_article)
    return is_partial and len(food.entries) == 1 and food.entries == before.entries


def _belongs(turn: TurnContext, food: FoodMention, dish: FoodMention) -> bool:
    entries = [entry_of(turn, line) for line in lines_named(turn, dish)] + list(dish.entries)
    if not entries or (dish.is_refused and dish.is_ingredient):
        return False
    if any(is_add_on(entry.dish, food) for entry in entries[:MOST_DISHES_FOR_A_NAME]):
        return not (food.mention.exact and (food.count or food.has_article) and not food.is_attached)
    is_in_it = all(map(entries[0].has, food.terms))
    is_a_dish = food.mention.exact or bool(lines_named(turn, food))
    return (
        food.is_refused and bool(food.ids) and (food.is_ingredient or not food.entries) and (is_in_it or not is_a_dish)
    )


def _lines_with_option(turn: TurnContext, food: FoodMention) -> list[OrderLine]:
    """The lines that a lone "add bacon" or "no onions" could be about."""
    if food.mention.exact and not food.is_attached:
        return []
    leaves_out = food.is_refused and food.is_ingredient and not lines_named(turn, food)
    entries = {line: entry_of(turn, line) for line in turn.order.lines[::-1]}
    lines = [
        line for line, e in entries.items() if is_add_on(e.dish, food) or (leaves_out and all(map(e.has, food.terms)))
    ]
    return [line for line in lines if entries[line] in turn.subjects] or lines
