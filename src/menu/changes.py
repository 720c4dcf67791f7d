"""Compares two menus, to show what would change for guests if one replaced the other."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from rapidfuzz import fuzz, process

from .allergens import covered_by
from .model import AddOn, Dish, Frozen, Menu, Price
from .reading.phrases import name_key

_MOST_COMPARISONS = 1_000_000
_MIN_SIMILARITY = 75
_SAME_DISH: tuple[Callable[[Dish], Iterable[Hashable]], ...] = (
    lambda dish: [(name_key(dish.name), name_key(dish.category))],
    lambda dish: [name_key(dish.name)],
    lambda dish: map(name_key, (dish.name, *dish.aliases)),
    lambda dish: [(dish.category, dish.description)] if dish.description else [],
)
"""Keys that match an old dish with a new one, most reliable first. A renamed dish must still show lost allergens."""


class DishAllergens(Frozen):
    dish: str
    allergens: tuple[str, ...]
    """Allergen ids, and any unknown words."""


class PriceChange(Frozen):
    dish: str
    before: tuple[Price, ...]
    after: tuple[Price, ...]


class Changes(Frozen):
    lost_allergens: tuple[DishAllergens, ...] = ()
    """Allergens that a dish or an add-on is no longer marked with."""
    lost_data: tuple[str, ...] = ()
    """Dishes whose allergen data covers fewer allergens than before."""
    new_allergens: tuple[DishAllergens, ...] = ()
    prices: tuple[PriceChange, ...] = ()
    gone: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    edited: tuple[str, ...] = ()
    """Dishes that change in any other way."""
    restaurant: tuple[str, ...] = ()
    """The topics of the facts that change, and "currency", "timezone" or "notes" if those do."""


def changes_between(old: Menu, new: Menu) -> Changes:
    before, after = dict(enumerate(old.dishes)), dict(enumerate(new.dishes))
    pairs = [(old.dishes[was], new.dishes[now]) for now, was in sorted(_take_pairs(before, after))]
    pairs = [(was, now) for was, now in pairs if was != now]
    versions = [version for was, now in pairs for version in _dish_and_add_ons(was, now)]
    topics = [topic for topic in old.facts | new.facts if old.facts.get(topic) != new.facts.get(topic)]
    settings = [field for field in ("currency", "timezone", "notes") if getattr(old, field) != getattr(new, field)]
    return Changes(
        lost_allergens=tuple(
            DishAllergens(dish=n, allergens=a) for n, was, now in versions if (a := _allergens_only_in(was, now))
        ),
        lost_data=tuple(now.name for was, now in pairs if covered_by(was.covers) - covered_by(now.covers)),
        new_allergens=tuple(
            DishAllergens(dish=n, allergens=a) for n, was, now in versions if (a := _allergens_only_in(now, was))
        ),
        prices=tuple(
            PriceChange(dish=name, before=was.prices, after=now.prices)
            for name, was, now in versions
            if was.prices != now.prices
        ),
        gone=tuple(dish.name for dish in before.values()),
        added=tuple(dish.name for dish in after.values()),
        renamed=tuple((was.name, now.name) for was, now in pairs if was.name != now.name),
        edited=tuple(now.name for was, now in pairs if _differ_otherwise(was, now)),
        restaurant=(*topics, *settings),
    )


def _take_pairs(before: dict[int, Dish], after: dict[int, Dish]) -> Iterator[tuple[int, int]]:
    """Yield the new and the old index of each dish that is in both menus, and remove it from both dictionaries."""
    for keys_of in _SAME_DISH:
        indexes = defaultdict(list)
        for was, dish in before.items():
            for key in keys_of(dish):
                indexes[key].append(was)
        for now, dish in list(after.items()):
            found = next((was for key in keys_of(dish) for was in indexes[key] if was in before), None)
            if found is not None:
                del before[found], after[now]
                yield now, found
    if len(before) * len(after) <= _MOST_COMPARISONS:
        names = {was: name_key(dish.name) for was, dish in before.items()}
        for now, dish in list(after.items()):
            if near := process.extractOne(name_key(dish.name), names, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY):
                _, _, was = near
                del names[was], before[was], after[now]
                yield now, was


def _dish_and_add_ons(was: Dish, now: Dish) -> Iterator[tuple[str, Dish | AddOn, Dish | AddOn]]:
    """Yield the name and both versions of the dish, and of each add-on that both versions have."""
    yield now.name, was, now
    earlier = {name_key(add_on.name): add_on for add_on in was.add_ons}
    for add_on in now.add_ons:
        if name_key(add_on.name) in earlier:
            yield f"{now.name} + {add_on.name}", earlier[name_key(add_on.name)], add_on


def _allergens_only_in(one: Dish | AddOn, other: Dish | AddOn) -> tuple[str, ...]:
    held = [{*(mark.allergen for mark in each.marks), *each.unknown_allergens} for each in (one, other)]
    return tuple(sorted(held[0] - held[1]))


def _differ_otherwise(was: Dish, now: Dish) -> bool:
    reported = {"name", "prices", "marks", "unknown_allergens", "covers", "add_ons"}
    kept = {mark.allergen for mark in was.marks} & {mark.allergen for mark in now.marks}
    return (
        any(value != getattr(now, field) for field, value in was if field not in reported)
        or any(mark.allergen in kept for mark in set(was.marks) ^ set(now.marks))
        or bool(covered_by(now.covers) - covered_by(was.covers))
        or {add_on.name for add_on in was.add_ons} != {add_on.name for add_on in now.add_ons}
    )
