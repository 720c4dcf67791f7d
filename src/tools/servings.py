"""Checking what a command names against the menu: the dish, its size and its add-ons."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..menu.allergens.foods import foods
from ..menu.order import add_ons_of, sizes_of, unit_price
from ..menu.queries.catalog import MenuEntry
from ..reasoning.waiter.commands import Item
from ..reasoning.waiter.context import TurnContext
from ..text.phrases import key_of

MOST_CHOICES = 8


@dataclass(frozen=True)
class Ambiguous:
    """The guest must pick one of these. With none, the dish is not on the menu."""

    text: str
    options: Sequence[Item] = ()
    entries: Sequence[MenuEntry] = ()


def resolve_item(turn: TurnContext, item: Item) -> tuple[MenuEntry, Item] | Ambiguous:
    """The one dish that is meant, and the item in the menu's own words."""
    say, entries = turn.say, turn.entries([item.dish, *item.or_dishes])
    if not entries:
        return Ambiguous(say("unknown_dish"))
    if len(entries) > 1:
        shown = sorted(entries, key=lambda entry: not turn.can_offer(entry))[:MOST_CHOICES]
        options = [item.model_copy(update={"dish": entry.key, "or_dishes": ()}) for entry in shown]
        return Ambiguous(say("several"), options, shown)

    [entry] = entries
    name, sizes = entry.name(turn.language), sizes_of(entry.dish)
    size = next((size for size in sizes if key_of(size) == key_of(item.size)), None)
    asked = set(map(key_of, item.add_ons))
    known = {
        "dish": entry.key,
        "or_dishes": (),
        "size": size or "",
        "variant": next((variant for variant in entry.variants if key_of(variant) == key_of(item.variant)), ""),
        "add_ons": tuple(add_on.name for add_on in entry.dish.add_ons if key_of(add_on.name) in asked),
        # Only words from the word files are repeated in a reply.
        "without": tuple(dict.fromkeys(food for food in item.without if food in foods())),
    }
    checked = item.model_copy(update=known)
    if size is None and len(sizes) > 1:
        options = [checked.model_copy(update={"size": size}) for size in sizes]
        return Ambiguous(say("which_size", dish=name), options, entries)
    # A dish with one price may have its size in its name.
    if size is None and item.size and not _is_in_name(item.size, entry):
        return Ambiguous(say("one_size", dish=name), [checked], entries)
    is_unpriced = bool(checked.add_ons and sizes) and unit_price(entry.dish, checked) is None
    if (
        len(add_ons_of(entry.dish, checked)) < len(asked)
        or len(checked.without) < len(set(item.without))
        or is_unpriced
    ):
        plainer = checked.model_copy(update={"add_ons": ()}) if is_unpriced else checked
        return Ambiguous(say("no_such_option", dish=name), [plainer], entries)
    return entry, checked


def _is_in_name(size: str, entry: MenuEntry) -> bool:
    return any(key_of(size) == key_of(word) for word in re.findall(r"[\w.]+", entry.dish.name))
