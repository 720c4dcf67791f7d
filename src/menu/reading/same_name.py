"""Tells two dishes with the same name, such as a kids' burger and a main one, from one dish that is listed twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

from .entries import RawEntry
from .phrases import is_heading_word, name_key

MAX_SAME_NAME = 50

Group = list[RawEntry]


def split_same_name(groups: Sequence[Group]) -> list[Group]:
    """Split groups of entries that share a name into groups that are one dish each."""
    unpriced = {name_key(group[0].names[0]): group for group in groups if not _amounts(group)}
    dishes: list[Group] = []
    taken: set[int] = set()
    for group in groups:
        parts = _dishes_in(group) if len(group) > 1 else [group]
        for part in parts if len(parts) > 1 else ():
            for other in _under_longer_names(part, unpriced):
                part += other
                taken.add(id(other))
        dishes += parts
    return [dish for dish in dishes if id(dish) not in taken]


def _dishes_in(group: Group) -> list[Group]:
    shown = [entry for entry in group if not entry.hidden]
    tables = {entry.table for entry in shown if entry.prices and entry.categories} or {e.table for e in shown[:1]}
    sections: dict[frozenset[str], Group] = defaultdict(list)
    others: Group = []
    is_priced = bool(_amounts(shown))
    for entry in group:
        # Beside a priced row, one with no price may only be listing that dish's allergens.
        is_sold = entry.prices or entry.is_from_plain_sheet or entry.attributes.sold_out or entry.is_priced_on_request
        is_listing = entry.table in tables and not entry.hidden and (is_sold or (entry.categories and not is_priced))
        (sections[_sections([entry])] if is_listing else others).append(entry)
    if not 1 < len(sections) <= MAX_SAME_NAME:
        return [group]
    dishes: list[Group] = []
    for rows in sorted(sections.values(), key=_is_featured):
        if same := next((dish for dish in dishes if not _differ(dish, rows)), None):
            same += rows
        else:
            dishes.append(rows)
    if len(dishes) == 1:
        return [group]
    # A row from elsewhere, such as an allergen list, counts for every dish unless its section or price says which.
    known = [(_sections(dish), _amounts(dish)) for dish in dishes]
    for entry in others:
        fits = [(len(titles & _sections([entry])), bool(amounts & _amounts([entry]))) for titles, amounts in known]
        for dish, fit in zip(dishes, fits, strict=True):
            if fit == max(fits):
                dish.append(entry)
    return dishes


def _differ(one: Group, other: Group) -> bool:
    """Return whether two groups are different dishes.

    Across tables only the prices are compared, since one table may translate the other or list more allergens.
    """
    mine, theirs = _amounts(one), _amounts(other)
    if one[0].table != other[0].table or _is_featured(other):
        return not (mine <= theirs or theirs <= mine)
    if mine != theirs:
        return True
    if any(entry.attributes.sold_out for entry in one) != any(entry.attributes.sold_out for entry in other):
        return True
    # An empty cell is not a difference.
    return any(
        first and second and first != second
        for first, second in zip(_allergens_and_descriptions(one), _allergens_and_descriptions(other), strict=True)
    )


def _allergens_and_descriptions(rows: Group) -> tuple[set[str], set[str]]:
    checked = [entry.attributes for entry in rows if entry.attributes.has_allergen_data]
    # The "" tells a dish with no allergens from one with no data.
    allergens = {word for attributes in checked for word in ("", *attributes.levels, *attributes.unknown)}
    return allergens, {name_key(text) for entry in rows for text in entry.descriptions}


def _under_longer_names(dish: Group, unpriced: Mapping[str, Group]) -> list[Group]:
    """Find the dish under its section and name together: an allergen list may call it "Kids Burger"."""
    name = name_key(dish[0].names[0])
    keys = sorted(key for section in _sections(dish) for key in (section + name, name + section))
    return [unpriced[key] for key in keys if key in unpriced and unpriced[key][0].table != dish[0].table]


def _is_featured(rows: Group) -> bool:
    """Return whether the rows are in a section such as "Popular", which repeats dishes from other sections."""
    return any(is_heading_word(title, "showcases") for title in rows[0].categories)


def _sections(rows: Group) -> frozenset[str]:
    return frozenset(name_key(title) for entry in rows for title in entry.categories)


def _amounts(rows: Group) -> set[Decimal]:
    return {price.amount for entry in rows for price, _ in entry.prices}
