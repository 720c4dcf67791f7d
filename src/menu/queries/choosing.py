"""The dishes that fit a wish. The whole menu is filtered, and only then cut short."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, zip_longest
from operator import attrgetter
from typing import Literal

from ..allergens import allowed
from ..guest import Guest
from ..model import Frozen
from .catalog import Catalog, Entry
from .vocabulary import COURSES, vocabulary

Fit = Literal["exact", "close", "other"]

MOST_WISHES = 4
_BATCH = 32
_PLATES = {"main", "starter", "side"}


class Wish(Frozen):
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

    def affords(self, entry: Entry) -> bool:
        if self.at_least is None and self.at_most is None:
            return not self.order or bool(entry.dish.prices)
        low, high = self.at_least or 0, self.at_most
        return any(low <= price.amount and (high is None or price.amount <= high) for price in entry.dish.prices)


@dataclass(frozen=True)
class Choice:
    entries: list[Entry]
    """None conflicts or is sold out."""
    fit: Fit
    has_more: bool
    missed: list[Entry]
    """What was wished for, where all of it conflicts, is sold out or is outside the budget."""
    lacking: list[str]
    """Foods wished for that are nowhere on the menu."""


def choose(catalog: Catalog, wish: Wish, guest: Guest) -> Choice:
    absent = [term for term in wish.terms if not _loosely(catalog, term)]
    lacking = [term for term in absent if vocabulary().is_food(term) or not vocabulary().knows(term)]
    # "Light" or "signature" says little where the menu doesn't use the word, but a missing kids' menu is news.
    idle = [term for term in absent if term not in (*lacking, "spicy", "sweet") and wish.terms != ("kids",)]
    kept = [term for term in wish.terms if term not in idle]
    wish = wish.model_copy(update={"terms": tuple(kept)})
    missed: list[Entry] = []
    rejected = _unasked(catalog, wish)
    for fit, pools in _attempts(catalog, wish, lacking):
        was_met = fit == "exact"
        count = max(wish.count if was_met else min(wish.count, Wish().count), min(len(pools), MOST_WISHES))
        ranked = (_orderable(catalog, pool, wish, guest, rejected) for pool in pools)
        best = [list(islice(_one_size_each(entries), count + 1)) for entries in ranked]
        found = list(dict.fromkeys(entry for row in zip_longest(*best) for entry in row if entry))
        if found and not wish.terms and not wish.order and found[0].course in _PLATES:
            # Nobody who asks for a meal wants the list filled up with sauces and drinks.
            found = [entry for entry in found if entry.course in _PLATES or entry.key in (*wish.picks, *wish.among)]
        if found:
            return Choice(found[:count], fit, len(found) > count, *(([], []) if was_met else (missed, lacking)))
        if was_met and not missed:
            missed = sorted(set().union(*pools), key=attrgetter("position"))
    return Choice([], "other", False, missed, lacking)


def _unasked(catalog: Catalog, wish: Wish) -> set[Entry]:
    """Alcohol is for those who ask for a drink, and never for a child, who gets no coffee either.

    Plain rice is no main course, whatever it is listed under.
    """
    alcohol = catalog.being.get("drink", set()) & catalog.having.get("alcohol", set())
    alcohol -= catalog.having.get("non alcoholic", set())
    if wish.for_child:
        return alcohol | catalog.being.get("coffee", set())
    asked = any(vocabulary().is_a(term, "alcohol") or term == "drink" for term in wish.terms)
    staples = catalog.being.get("staple", set()) if "main" in wish.terms else set()
    return staples | (set() if asked else alcohol - _keyed(catalog, wish.among))


def _one_size_each(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Many menus list each size as a dish: "Fries (R)", "Fries (L)"."""
    seen: set[frozenset[str]] = set()
    for entry in entries:
        if entry.without_size not in seen:
            seen.add(entry.without_size)
            yield entry


def ruled_out(catalog: Catalog, wish: Wish, guest: Guest) -> list[Entry]:
    """The dishes of the kind wished for that conflict, in the menu's order."""
    pools = [pool for term in wish.terms if (pool := _plainly(catalog, term))]
    entries = [entry for entry in catalog.entries if all(entry in pool for pool in pools)]
    passed = set(_passing(entries, guest))
    return [entry for entry in entries if entry not in passed]


def _attempts(catalog: Catalog, wish: Wish, lacking: Sequence[str]) -> Iterator[tuple[Fit, list[set[Entry]]]]:
    """Ever looser readings of the wish. Each is one pool of dishes, or several to take from in turn."""
    everything = _keyed(catalog, wish.among) or set(catalog.entries)
    kinds = [term for term in wish.terms if vocabulary().is_a(term, "dish")]
    foods = [term for term in wish.terms if vocabulary().is_food(term)]

    def with_all(terms: Iterable[str], *, loosely: bool = False) -> set[Entry]:
        return everything.intersection(*((_loosely if loosely else _plainly)(catalog, term) for term in terms))

    yield "exact", [with_all(wish.terms)]
    if len(kinds) > 1 and not lacking and not with_all(kinds):
        # "A burger and a drink" is two wishes.
        others = [term for term in wish.terms if term not in kinds]
        yield "exact", [with_all([kind, *others]) or with_all([kind]) for kind in kinds]
    yield "exact", [with_all(wish.terms, loosely=True)]
    yield "exact", [_keyed(catalog, wish.picks)]
    for terms in (foods, kinds):
        if left := [term for term in terms if term not in lacking]:
            yield "close", [with_all(left, loosely=True)]
    yield "close", [with_all([term], loosely=True) for term in kinds or foods or wish.terms]
    wider = {term for kind in kinds for term in vocabulary().above(kind) if vocabulary().is_a(term, "dish")}
    for term in sorted(wider - {"dish", *kinds}, key=lambda term: (-len(vocabulary().above(term)), term)):
        yield "other", [with_all([term])]
    # Nothing stands in for a dessert or a drink.
    if not any(vocabulary().is_a(kind, "dessert", "drink") for kind in kinds) or lacking:
        yield "other", [set().union(*(catalog.being.get(course, ()) for course in _PLATES)) or set(catalog.entries)]


def _keyed(catalog: Catalog, keys: Iterable[str]) -> set[Entry]:
    return {catalog.by_key[key] for key in keys if key in catalog.by_key}


def _plainly(catalog: Catalog, term: str) -> set[Entry]:
    return (catalog.being if vocabulary().is_a(term, "dish") else catalog.having).get(term, set())


def _loosely(catalog: Catalog, term: str) -> set[Entry]:
    """Going by descriptions too, though a tiramisu made with coffee is no coffee."""
    courses = vocabulary().above(term).intersection(COURSES)
    courses |= _PLATES if courses & _PLATES else set()
    described = catalog.having.get(term, set())
    return _plainly(catalog, term) | {entry for entry in described if not courses or entry.course in courses}


def _orderable(catalog: Catalog, pool: set[Entry], wish: Wish, guest: Guest, rejected: set[Entry]) -> Iterator[Entry]:
    """Best first, and lazily, since a long menu has thousands that would do. Adds to `rejected` as it goes."""
    pool = pool.difference(rejected, _keyed(catalog, wish.besides), *(catalog.having.get(t, ()) for t in wish.without))
    ranked = (entry for entry in _ranked(catalog, pool, wish, guest) if not entry.dish.sold_out and wish.affords(entry))
    while batch := list(islice(ranked, _BATCH)):
        passed = _passing(batch, guest)
        rejected.update(set(batch).difference(passed))
        yield from passed


def _passing(entries: list[Entry], guest: Guest) -> list[Entry]:
    passed = set(map(id, allowed([entry.dish for entry in entries], guest)))
    return [entry for entry in entries if id(entry.dish) in passed]


def _ranked(catalog: Catalog, pool: set[Entry], wish: Wish, guest: Guest) -> Iterator[Entry]:
    if wish.order:
        priced = (entry for entry in catalog.by_price if entry in pool)
        return priced if wish.order == "cheapest" else iter(sorted(priced, key=_highest_price, reverse=True))

    def being(*terms: str) -> set[Entry]:
        return set().union(*(catalog.being.get(term, ()) for term in terms))

    first_course = "dessert" if "sweet" in wish.terms else "main"
    preferences = [
        _keyed(catalog, wish.picks),
        *(catalog.having.get(hint, set()) for hint in wish.hints),
        pool - being("condiment") if "bread" in wish.terms else pool - being("condiment", "staple"),
        *map(being, wish.terms),
        pool - being("alcohol"),
        being("kids") if wish.for_child else pool - being("kids"),
        pool - catalog.having.get("spicy", set()) - being("set") if wish.for_child else pool,
        being(*_PLATES, first_course),
        catalog.with_allergen_data if guest.allergies else pool,
        being(*guest.diets),
        {entry for entry in pool if entry.dish.category},
        being(first_course),
        set(catalog.by_price),
        being(*(term for like in guest.likes for term in vocabulary().terms_in(like))),
        being("signature"),
    ]
    return _preferring(pool, preferences)


def _highest_price(entry: Entry) -> Decimal:
    return max(price.amount for price in entry.dish.prices)


def _preferring(entries: set[Entry], preferences: Sequence[set[Entry]]) -> Iterator[Entry]:
    """Each preference outweighs all that follow it. Among equals, one from each section of the menu in turn."""
    if not preferences:
        yield from sorted(entries, key=attrgetter("place_in_section", "position"))
        return
    for group in (entries & preferences[0], entries - preferences[0]):
        if group:
            yield from _preferring(group, preferences[1:])
