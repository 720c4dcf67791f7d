"""Merges entries into dishes. Entries with the same name are one dish, whatever their spacing and punctuation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from rapidfuzz import fuzz, process

from ...errors import MenuError
from ..allergens import ALLERGENS
from ..allergens.dish_text import foods_described
from ..model import Dish, Level, Mark, Price
from .attributes import DishAttributes
from .entries import RawEntry, ReadResults, quoted
from .notes import with_parsed_notes
from .phrases import name_key
from .same_name import MAX_SAME_NAME, split_same_name

_MAX_COMPARISONS = 10_000_000


def merge_entries(results: ReadResults, currency: str) -> list[Dish]:
    groups = _grouped(results.entries)
    _copy_allergens_to_similar_names(groups, results.problems)
    listed = (group for group in groups if not all(entry.hidden for entry in group))
    return [with_parsed_notes(_merged_dish(group), currency, _shared_notes(group)) for group in listed]


def _grouped(entries: Sequence[RawEntry]) -> list[list[RawEntry]]:
    groups: list[list[RawEntry]] = []
    by_name: dict[str, list[RawEntry]] = {}
    by_alias: dict[str, dict[int, list[RawEntry]]] = defaultdict(dict)
    for entry in sorted((entry for entry in entries if entry.names), key=lambda entry: entry.hidden):
        keys = [name_key(name) for name in entry.names]
        if keys[0] in by_name:
            matches = [by_name[keys[0]]]
        else:
            # Two rows of one table may share a translation, such as "Dumplings", and still be two dishes.
            same_name = {at: group for key in keys for at, group in islice(by_alias[key].items(), MAX_SAME_NAME)}
            matches = [group for group in same_name.values() if group[0].table != entry.table]
        if not matches:
            groups.append(by_name.setdefault(keys[0], []))
            matches = groups[-1:]
        for group in matches:
            group.append(entry)
            for key in keys:
                by_alias[key][id(group)] = group
    groups = split_same_name(groups)
    _merge_by_id([entry for entry in entries if not entry.names], groups)
    return groups


def _merge_by_id(nameless: Iterable[RawEntry], groups: Sequence[list[RawEntry]]) -> None:
    by_id: dict[str, list[list[RawEntry]]] = defaultdict(list)
    for group in groups:
        for number in {entry.id for entry in group}:
            by_id[number].append(group)
    for entry in nameless:
        if not by_id[entry.id]:
            raise MenuError(f"{entry.place}: has no dish name, and no dish has its number {quoted(entry.id)}.")
        for group in by_id[entry.id]:
            group.append(entry)


def _copy_allergens_to_similar_names(groups: Sequence[list[RawEntry]], problems: list[str]) -> None:
    """Copy allergens to a priced dish that has none, from an unpriced dish with a similar name.

    A price list and an allergen list may spell a dish differently, and its allergens must not be lost.
    """
    priced = [any(entry.prices for entry in group) for group in groups]
    with_data = [any(entry.attributes.has_allergen_data for entry in group if not entry.prices) for group in groups]
    unpriced = [
        group
        for group, has_price, has_data in zip(groups, priced, with_data, strict=True)
        if has_data and not has_price
    ]
    tables = {group[0].table for group in unpriced}
    lacking = [
        group
        for group, has_price, has_data in zip(groups, priced, with_data, strict=True)
        if has_price and not has_data and tables - {group[0].table}
    ]
    if len(unpriced) * len(lacking) > _MAX_COMPARISONS:
        raise MenuError(f"{unpriced[0][0].place}: thousands of its dishes have no price. Is it part of this menu?")
    keys = [name_key(group[0].names[0]) for group in unpriced]
    for group in lacking:
        key = name_key(group[0].names[0])
        similar = process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=75)
        within = (
            index
            for index, other in enumerate(keys)
            if min(len(key), len(other)) > 2 and (key in other or other in key)
        )
        index = similar[2] if similar else next(within, None)
        if index is None or unpriced[index][0].table == group[0].table:
            continue
        other = unpriced[index]
        allergens = sorted({allergen for entry in other for allergen in entry.attributes.levels})
        group[0].attributes.mark(allergens, "may_contain")
        group[0].attributes.unknown += (word for entry in other for word in entry.attributes.unknown)
        effect = f", so it may contain {', '.join(allergens)}" if allergens else ""
        problems.append(
            f"{group[0].place}: {quoted(group[0].names[0])} may be the {quoted(other[0].names[0])} of "
            f"{other[0].place}{effect}. If they are one dish, give them the same name."
        )


def _merged_dish(group: Sequence[RawEntry]) -> Dish:
    attributes = DishAttributes()
    for entry in group:
        attributes.add(
            DishAttributes(levels=entry.attributes.levels, unknown=entry.attributes.unknown)
            if entry.hidden
            else entry.attributes
        )
    # Priced entries come first, since the price list has the names and sections that guests see.
    shown = sorted((entry for entry in group if not entry.hidden), key=lambda entry: not entry.prices)
    attributes.mark(_allergens_in_hidden_text(group, shown), "may_contain")
    name, *aliases = dict.fromkeys(name for entry in shown for name in entry.names)
    category, *categories = dict.fromkeys(text for entry in shown for text in entry.categories) or [""]
    return Dish(
        name=name,
        aliases=tuple(aliases),
        category=category,
        category_aliases=tuple(categories),
        description="\n".join(dict.fromkeys(text for entry in shown for text in entry.descriptions)),
        extras="\n".join(dict.fromkeys(text for entry in shown for text in entry.extras)),
        prices=_prices(shown),
        marks=tuple(_declared(*mark) for mark in sorted(attributes.levels.items())),
        covers=frozenset(attributes.covers),
        unknown_allergens=tuple(dict.fromkeys(attributes.unknown)),
        diets=frozenset(attributes.diets - attributes.unsuited_diets),
        unsuited_diets=frozenset(attributes.unsuited_diets),
        spicy=attributes.spicy,
        details=tuple(dict.fromkeys(detail for entry in shown for detail in entry.details)),
        sold_out=_is_sold_out(shown),
    )


def _allergens_in_hidden_text(group: Sequence[RawEntry], shown: Sequence[RawEntry]) -> list[str]:
    """Return the allergens that are named in a hidden column of ingredients."""
    hidden = {text for entry in group for text in entry.descriptions}.difference(*(e.descriptions for e in shown))
    found = foods_described(Dish(name="", description="\n".join(sorted(hidden)))) if hidden else {}
    return [food for food, (level, _) in found.items() if food in ALLERGENS and level != "usually"]


def _shared_notes(group: Sequence[RawEntry]) -> list[str]:
    """Return the notes that all entries share. A lunch note doesn't apply to a dish that is also under dinner."""
    first, *others = [entry for entry in group if entry.prices and not entry.hidden] or group
    return [note for note in first.notes if all(note in entry.notes for entry in others)]


def _is_sold_out(entries: Sequence[RawEntry]) -> bool:
    """Return whether the whole dish is sold out, and not only some of its sizes."""
    if not any(entry.attributes.sold_out for entry in entries):
        return False
    sizes = {tuple(price for price, _ in entry.prices) for entry in entries if entry.prices}
    gone = {tuple(price for price, _ in entry.prices) for entry in entries if entry.attributes.sold_out}
    return () in gone or sizes <= gone


def _prices(entries: Sequence[RawEntry]) -> tuple[Price, ...]:
    priced = [entry for entry in entries if entry.prices]
    if len(priced) == 1 and len(priced[0].prices) == 1:
        [(price, _)] = priced[0].prices
        return (price,)
    priced = [entry for entry in priced if not entry.attributes.sold_out] or priced
    found: dict[tuple[object, str], Price] = {}
    for entry, variant in zip(priced, _variants(priced), strict=True):
        for price, _ in entry.prices:
            labelled = price if price.label or not variant else Price(amount=price.amount, label=variant)
            found.setdefault((price.amount, price.label), labelled)
    return tuple(found.values())


def _variants(entries: Sequence[RawEntry]) -> list[str]:
    """Return a label for each row that gives the dish a different price, such as "Glass" and "Bottle"."""
    if len({entry.prices[0][0].amount for entry in entries}) > 1:
        for texts in (
            [entry.categories[-1] if entry.categories else "" for entry in entries],
            [entry.descriptions[0] if entry.descriptions else "" for entry in entries],
            [entry.details[0][1] if entry.details else "" for entry in entries],
        ):
            if len(set(texts)) > 1 and max(map(len, texts)) <= 30:
                return texts
    return [""] * len(entries)


@cache
def _declared(allergen: str, level: Level) -> Mark:
    return Mark(allergen=allergen, level=level, basis="declared")
