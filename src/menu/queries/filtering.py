"""Finds the dishes that fit a filter. The whole menu is filtered before the list is shortened."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, zip_longest
from operator import attrgetter
from typing import Literal

from ..allergens import allowed
from ..guest import Guest
from ..model import Frozen
from .catalog import Catalog, MenuEntry
from .vocabulary import COURSES, vocabulary

Fit = Literal["exact", "close", "other"]

MOST_REQUESTS = 4
_BATCH = 32
_PLATES = {"main", "starter", "side"}


class DishFilter(Frozen):
    """Which dishes a guest asks for."""

    terms: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    """Other words of the guest's. A dish described with one comes first."""
    at_least: Decimal | None = None
    at_most: Decimal | None = None
    order: Literal["cheapest", "dearest"] | None = None
    among: tuple[str, ...] = ()
    besides: tuple[str, ...] = ()
    picks: tuple[str, ...] = ()
    """Keys of dishes: to choose among, to leave out, and to put first."""
    count: int = 3
    for_child: bool = False

    @property
    def is_by_price(self) -> bool:
        return self.order is not None or self.at_least is not None or self.at_most is not None

    def affords(self, entry: MenuEntry) -> bool:
        if self.at_least is None and self.at_most is None:
            return not self.order or bool(entry.dish.prices)
        low, high = self.at_least or 0, self.at_most
        return any(low <= price.amount and (high is None or price.amount <= high) for price in entry.dish.prices)


@dataclass(frozen=True)
class Suggestions:
    entries: list[MenuEntry]
    """The dishes to offer. None has a conflict or is sold out."""
    fit: Fit
    has_more: bool
    missed: list[MenuEntry]
    """The dishes asked for, if all of them have a conflict, are sold out or are outside the budget."""
    lacking: list[str]
    """The foods asked for that are nowhere on the menu."""


def suggest_dishes(catalog: Catalog, dish_filter: DishFilter, guest: Guest) -> Suggestions:
    absent = [term for term in dish_filter.terms if not _loosely_matching(catalog, term)]
    lacking = [term for term in absent if vocabulary().is_food(term) or not vocabulary().knows(term)]
    # "Light" or "signature" says little where the menu doesn't use the word, but a missing kids' menu matters.
    unused = [term for term in absent if term not in (*lacking, "spicy", "sweet") and dish_filter.terms != ("kids",)]
    kept = [term for term in dish_filter.terms if term not in unused]
    dish_filter = dish_filter.model_copy(update={"terms": tuple(kept)})
    missed: list[MenuEntry] = []
    rejected = _not_to_offer(catalog, dish_filter)
    for fit, pools in _attempts(catalog, dish_filter, lacking):
        is_exact = fit == "exact"
        count = dish_filter.count if is_exact else min(dish_filter.count, DishFilter().count)
        count = max(count, min(len(pools), MOST_REQUESTS))
        ranked = (_orderable(catalog, pool, dish_filter, guest, rejected) for pool in pools)
        best = [list(islice(_one_size_each(entries), count + 1)) for entries in ranked]
        found = list(dict.fromkeys(entry for row in zip_longest(*best) for entry in row if entry))
        if found and not dish_filter.terms and not dish_filter.order and found[0].course in _PLATES:
            # Nobody who asks for a meal wants the list filled up with sauces and drinks.
            found = [
                entry
                for entry in found
                if entry.course in _PLATES or entry.key in (*dish_filter.picks, *dish_filter.among)
            ]
        if found and is_exact:
            return Suggestions(found[:count], fit, len(found) > count, missed=[], lacking=[])
        if found:
            return Suggestions(found[:count], fit, len(found) > count, missed, lacking)
        if is_exact and not missed:
            missed = sorted(set().union(*pools), key=attrgetter("position"))
    return Suggestions([], "other", False, missed, lacking)


def _not_to_offer(catalog: Catalog, dish_filter: DishFilter) -> set[MenuEntry]:
    """Returns the dishes not to offer.

    Alcohol is only for guests who ask for a drink. A child gets neither alcohol nor coffee. Plain rice is never a main
    course, whatever section it is in.
    """
    alcohol = catalog.by_kind.get("drink", set()) & catalog.by_content.get("alcohol", set())
    alcohol -= catalog.by_content.get("non alcoholic", set())
    if dish_filter.for_child:
        return alcohol | catalog.by_kind.get("coffee", set())
    asked = any(vocabulary().is_a(term, "alcohol") or term == "drink" for term in dish_filter.terms)
    staples = catalog.by_kind.get("staple", set()) if "main" in dish_filter.terms else set()
    return staples | (set() if asked else alcohol - _by_keys(catalog, dish_filter.among))


def _one_size_each(entries: Iterable[MenuEntry]) -> Iterator[MenuEntry]:
    """Yields one size of each dish. Many menus list each size as a dish: "Fries (R)", "Fries (L)"."""
    seen: set[frozenset[str]] = set()
    for entry in entries:
        if entry.without_size not in seen:
            seen.add(entry.without_size)
            yield entry


def ruled_out(catalog: Catalog, dish_filter: DishFilter, guest: Guest) -> list[MenuEntry]:
    """Returns the dishes of the requested kind that have a conflict, in the menu's order."""
    pools = [pool for term in dish_filter.terms if (pool := _matching(catalog, term))]
    entries = [entry for entry in catalog.entries if all(entry in pool for pool in pools)]
    passed = set(_without_conflict(entries, guest))
    return [entry for entry in entries if entry not in passed]


def _attempts(
    catalog: Catalog, dish_filter: DishFilter, lacking: Sequence[str]
) -> Iterator[tuple[Fit, list[set[MenuEntry]]]]:
    """Yields looser and looser interpretations of the filter. Each is one set of dishes, or several to take turns."""
    everything = _by_keys(catalog, dish_filter.among) or set(catalog.entries)
    kinds = [term for term in dish_filter.terms if vocabulary().is_a(term, "dish")]
    foods = [term for term in dish_filter.terms if vocabulary().is_food(term)]

    def with_all(terms: Iterable[str], *, loosely: bool = False) -> set[MenuEntry]:
        matching = _loosely_matching if loosely else _matching
        return everything.intersection(*(matching(catalog, term) for term in terms))

    yield "exact", [with_all(dish_filter.terms)]
    if len(kinds) > 1 and not lacking and not with_all(kinds):
        # "A burger and a drink" is two requests.
        others = [term for term in dish_filter.terms if term not in kinds]
        yield "exact", [with_all([kind, *others]) or with_all([kind]) for kind in kinds]
    yield "exact", [with_all(dish_filter.terms, loosely=True)]
    yield "exact", [_by_keys(catalog, dish_filter.picks)]
    for terms in (foods, kinds):
        if left := [term for term in terms if term not in lacking]:
            yield "close", [with_all(left, loosely=True)]
    yield "close", [with_all([term], loosely=True) for term in kinds or foods or dish_filter.terms]
    wider = {term for kind in kinds for term in vocabulary().above(kind) if vocabulary().is_a(term, "dish")}
    for term in sorted(wider - {"dish", *kinds}, key=lambda term: (-len(vocabulary().above(term)), term)):
        yield "other", [with_all([term])]
    # Nothing else replaces a dessert or a drink.
    if not any(vocabulary().is_a(kind, "dessert", "drink") for kind in kinds) or lacking:
        yield "other", [set().union(*(catalog.by_kind.get(course, ()) for course in _PLATES)) or set(catalog.entries)]


def _by_keys(catalog: Catalog, keys: Iterable[str]) -> set[MenuEntry]:
    return {catalog.by_key[key] for key in keys if key in catalog.by_key}


def _matching(catalog: Catalog, term: str) -> set[MenuEntry]:
    return (catalog.by_kind if vocabulary().is_a(term, "dish") else catalog.by_content).get(term, set())


def _loosely_matching(catalog: Catalog, term: str) -> set[MenuEntry]:
    """Returns the dishes that match by name or by description. A tiramisu made with coffee is still no coffee."""
    courses = vocabulary().above(term).intersection(COURSES)
    courses |= _PLATES if courses & _PLATES else set()
    described = catalog.by_content.get(term, set())
    return _matching(catalog, term) | {entry for entry in described if not courses or entry.course in courses}


def _orderable(
    catalog: Catalog, pool: set[MenuEntry], dish_filter: DishFilter, guest: Guest, rejected: set[MenuEntry]
) -> Iterator[MenuEntry]:
    """Yields the dishes to offer, best first. It is lazy, since a long menu has thousands. It adds to `rejected`."""
    pool = pool.difference(
        rejected, _by_keys(catalog, dish_filter.besides), *(catalog.by_content.get(t, ()) for t in dish_filter.without)
    )
    ranked = (
        entry
        for entry in _ranked(catalog, pool, dish_filter, guest)
        if not entry.dish.sold_out and dish_filter.affords(entry)
    )
    while batch := list(islice(ranked, _BATCH)):
        passed = _without_conflict(batch, guest)
        rejected.update(set(batch).difference(passed))
        yield from passed


def _without_conflict(entries: list[MenuEntry], guest: Guest) -> list[MenuEntry]:
    passed = set(map(id, allowed([entry.dish for entry in entries], guest)))
    return [entry for entry in entries if id(entry.dish) in passed]


def _ranked(catalog: Catalog, pool: set[MenuEntry], dish_filter: DishFilter, guest: Guest) -> Iterator[MenuEntry]:
    if dish_filter.order:
        priced = (entry for entry in catalog.by_price if entry in pool)
        return priced if dish_filter.order == "cheapest" else iter(sorted(priced, key=_highest_price, reverse=True))

    def of_kind(*terms: str) -> set[MenuEntry]:
        return set().union(*(catalog.by_kind.get(term, ()) for term in terms))

    first_course = "dessert" if "sweet" in dish_filter.terms else "main"
    preferences = [
        _by_keys(catalog, dish_filter.picks),
        *(catalog.by_content.get(hint, set()) for hint in dish_filter.hints),
        pool - of_kind("condiment") if "bread" in dish_filter.terms else pool - of_kind("condiment", "staple"),
        *map(of_kind, dish_filter.terms),
        pool - of_kind("alcohol"),
        of_kind("kids") if dish_filter.for_child else pool - of_kind("kids"),
        pool - catalog.by_content.get("spicy", set()) - of_kind("set") if dish_filter.for_child else pool,
        of_kind(*_PLATES, first_course),
        catalog.with_allergen_data if guest.allergies else pool,
        of_kind(*guest.diets),
        {entry for entry in pool if entry.dish.category},
        of_kind(first_course),
        set(catalog.by_price),
        of_kind(*(term for like in guest.likes for term in vocabulary().terms_in(like))),
        of_kind("signature"),
    ]
    return _preferring(pool, preferences)


def _highest_price(entry: MenuEntry) -> Decimal:
    return max(price.amount for price in entry.dish.prices)


def _preferring(entries: set[MenuEntry], preferences: Sequence[set[MenuEntry]]) -> Iterator[MenuEntry]:
    """Sorts by the preferences, the first counting most. Of equal dishes, it takes one from each section in turn."""
    if not preferences:
        yield from sorted(entries, key=attrgetter("place_in_section", "position"))
        return
    for group in (entries & preferences[0], entries - preferences[0]):
        if group:
            yield from _preferring(group, preferences[1:])
