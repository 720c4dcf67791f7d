"""Which dish or order line a guest means by part of a name, by "that one", or by naming none."""

from collections.abc import Iterable

from ....menu.order import OrderLine
from ....menu.queries.catalog import MenuEntry
from .. import commands as c
from ..context import TurnContext
from .message import FoodMention, ParsedMessage
from .options import size_in


def entry_of(turn: TurnContext, line: OrderLine) -> MenuEntry:
    return turn.catalog.by_key[line.dish]


def lines_named(turn: TurnContext, food: FoodMention) -> list[OrderLine]:
    """The latest first. "The rice" is whichever rice was ordered."""
    lines = turn.order.lines[::-1]
    return [line for line in lines if entry_of(turn, line) in food.entries] or [
        line for line in lines if _is_called(entry_of(turn, line), food)
    ]


def likeliest_lines(turn: TurnContext, lines: Iterable[OrderLine], course: str | None = None) -> list[OrderLine]:
    """Narrow the lines to the course, then to the dishes just mentioned, where any are left. The latest first."""
    found = list(lines)[::-1]
    found = [line for line in found if entry_of(turn, line).course == course] or found
    return [line for line in found if entry_of(turn, line) in turn.subjects] or found


def recently_named(turn: TurnContext, food: FoodMention) -> list[MenuEntry]:
    """ "The chicken one" is the one that was just spoken of."""
    fitting = [e for e in turn.subjects if e in food.entries or (not food.mention.exact and _is_called(e, food))]
    return fitting if len(fitting) == 1 else list(food.entries)


def dishes_referred_to(said: ParsedMessage, turn: TurnContext) -> list[MenuEntry]:
    subjects = list(turn.subjects)
    if said.values("ordinals"):
        return said.picks_by_position(subjects)
    is_ranked = any(isinstance(last, c.Find) and last.sort for last in turn.last_commands)
    return subjects[:1] if is_ranked and not said.says("all") else subjects  # "Three of those", of the cheapest.


def quoted(turn: TurnContext) -> list[c.Item]:
    """What the last turn priced."""
    return [item for last in turn.last_commands if isinstance(last, c.AskPrice) for item in last.items]


def item_again(said: ParsedMessage, turn: TurnContext, entry: MenuEntry) -> c.Item:
    """As it was last priced or ordered, unless the message gives another size or number."""
    earlier = next((item for item in (*quoted(turn), *turn.order.lines[::-1]) if item.dish == entry.key), None)
    item = c.Item.like(earlier, diner="", despite=(), or_dishes=()) if earlier else c.Item(dish=entry.key)
    counts = said.quantities.unattached or [item.quantity if earlier in quoted(turn) else 1]
    return c.Item.like(item, size=size_in(entry.dish, said.sizes) or item.size, quantity=counts[0])


def _is_called(entry: MenuEntry, food: FoodMention) -> bool:
    # A drink is often listed by its brand, and called by its kind.
    is_its_kind = entry.course == "drink" and all(map(entry.has, food.terms))
    return is_its_kind or set(food.terms) <= entry.terms.union(*entry.spellings)
