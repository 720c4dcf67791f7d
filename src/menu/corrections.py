"""Corrects one dish of a menu. Fields that a correction does not name stay as they are."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ..errors import MenuError
from .allergens import with_inferred_marks
from .importing.remarks import CHECK
from .model import AddOn, Dish, Frozen, Mark, Menu, Price, declared_marks
from .reading.attributes import declared_in
from .reading.entries import quoted
from .reading.notes import says_sold_out, with_parsed_notes
from .reading.phrases import name_key
from .reading.sheet_context import allergens_warned_of
from .reading.sheets import MAX_CELL_LENGTH, tidy

Text = Annotated[str, Field(max_length=MAX_CELL_LENGTH), AfterValidator(tidy)]
SingleLine = Annotated[Text, AfterValidator(lambda text: " ".join(text.split()))]


class TypedPrice(Frozen):
    amount: Annotated[Decimal, Field(ge=0, max_digits=13, decimal_places=3)]
    label: SingleLine = ""
    was: str | None = None
    """The label before the correction. Add-on prices refer to sizes by their labels."""


class Correction(Frozen):
    """The fields of a `Dish` that are to change."""

    name: SingleLine | None = None
    aliases: tuple[SingleLine, ...] | None = None
    category: SingleLine | None = None
    description: Text | None = None
    extras: Text | None = None
    prices: tuple[TypedPrice, ...] | None = None
    declared: dict[SingleLine, Literal["contains", "may_contain", "removable"]] | None = None
    """The level of each allergen that the dish is declared to have."""
    covers: frozenset[SingleLine] | None = None
    unknown_allergens: tuple[SingleLine, ...] | None = None
    diets: frozenset[Literal["vegan", "vegetarian"]] | None = None
    sold_out: bool | None = None


def corrected(menu: Menu, place: int | None, correction: Correction | None) -> Menu:
    """Return the menu with the dish at index `place` corrected.

    If `place` is None, a dish is added. If `correction` is None, the dish is deleted.
    """
    if place is not None and not 0 <= place < len(menu.dishes):
        raise MenuError(f"The menu has no dish at place {place}.")
    dishes = list(menu.dishes)
    old = Dish(name="") if place is None else dishes.pop(place)
    if correction is not None:
        dish = _corrected(old, correction, menu.currency)
        _check(dish, old, dishes)
        dish = _in_its_section(dish, old, dishes, menu.notes)
        dishes.insert(_end_of_section(dish, dishes) if place is None else place, dish)
    # A change to one dish also affects the set meals that include it, and the dishes that share its fryer.
    return menu.model_copy(update={"dishes": with_inferred_marks(map(_only_declared, dishes), menu.notes)})


def _corrected(old: Dish, correction: Correction, currency: str) -> Dish:
    changes: dict[str, Any] = {field: value for field, value in correction if value is not None}
    changes["details"] = tuple(detail for detail in old.details if detail[0] != CHECK)
    if (declared := changes.pop("declared", None)) is not None:
        changes["marks"] = tuple(Mark(allergen=a, level=declared[a], basis="declared") for a in sorted(declared) if a)
    if correction.aliases is not None:
        changes["aliases"] = tuple(dict.fromkeys(filter(None, correction.aliases)))
    if correction.diets is not None:
        changes["unsuited_diets"] = old.unsuited_diets - correction.diets
    if correction.prices is not None:
        changes["prices"] = tuple(Price(amount=price.amount, label=price.label) for price in correction.prices)
        changes["add_ons"] = tuple(_resized(add_on, correction.prices) for add_on in old.add_ons)
    dish = _only_declared(old.model_copy(update=changes))
    return _with_new_notes(dish, old, currency) if _text_fields(dish) != _text_fields(old) else dish


def _text_fields(dish: Dish) -> tuple[str, ...]:
    return dish.name, dish.category, dish.description, dish.extras


def _resized(add_on: AddOn, sizes: Sequence[TypedPrice]) -> AddOn:
    labels = {size.was: size.label for size in sizes if size.was}
    prices = tuple(Price(amount=price.amount, label=labels.get(price.label, price.label)) for price in add_on.prices)
    return add_on.model_copy(update={"prices": prices})


def _with_new_notes(dish: Dish, old: Dish, currency: str) -> Dish:
    """Parse the dish's edited text, and apply only what differs from the old text.

    Its other values may come from other rows and columns of the file, so they are kept.
    """
    before, after = (
        with_parsed_notes(
            Dish(**each.model_dump(include={"name", "category", "description", "extras", "prices"})), currency
        )
        for each in (old, dish)
    )
    reread = {name_key(add_on.name) for add_on in set(before.add_ons) ^ set(after.add_ons)}
    changes: dict[str, Any] = {
        field: getattr(after, field)
        for field in ("minimum", "hours", "hours_text")
        if getattr(after, field) != getattr(before, field)
    }
    stated, known = declared_in(after.description, {}), declared_in(before.description, {})
    marked = {mark.allergen for mark in dish.marks} | known.levels.keys()
    marks = (Mark(allergen=a, level=level, basis="declared") for a, level in stated.levels.items() if a not in marked)
    unknown = (word for word in stated.unknown if word not in known.unknown)
    changes |= {
        "description": after.description,
        "extras": after.extras,
        "add_ons": (
            *(add_on for add_on in dish.add_ons if name_key(add_on.name) not in reread),
            *(add_on for add_on in after.add_ons if name_key(add_on.name) in reread),
        ),
        "diets": (dish.diets - (before.diets - after.diets)) | (after.diets - before.diets - dish.unsuited_diets),
        "marks": (*dish.marks, *marks),
        "unknown_allergens": tuple(dict.fromkeys([*dish.unknown_allergens, *unknown])),
    }
    if says_sold_out(dish.description) != says_sold_out(old.description):
        changes["sold_out"] = says_sold_out(dish.description)
    return dish.model_copy(update=changes)


def _check(dish: Dish, old: Dish, others: Sequence[Dish]) -> None:
    if not dish.name:
        raise MenuError("A dish needs a name.")
    if _key(dish) != _key(old) and _key(dish) in map(_key, others):
        raise MenuError(f"This section has another {quoted(dish.name)}. Give that one a second size instead.")
    if dish.prices != old.prices and len({price.label.casefold() for price in dish.prices}) < len(dish.prices):
        raise MenuError(f"{quoted(dish.name)} has several prices. Give each a size of its own.")


def _key(dish: Dish) -> tuple[str, str]:
    return name_key(dish.name), name_key(dish.category)


def _in_its_section(dish: Dish, old: Dish, others: Sequence[Dish], notes: Sequence[str]) -> Dish:
    """Give a dish that is new to a section the section's other names, and the allergen warnings about it."""
    if old.name and dish.category == old.category:
        return dish
    sections = {each.category for each in (dish, old, *others)} - {""}
    warned = {allergen for note in notes for allergen in allergens_warned_of(note, dish.category, sections)}
    warned -= {mark.allergen for mark in dish.marks}
    marks = (Mark(allergen=allergen, level="may_contain", basis="declared") for allergen in sorted(warned))
    # An alias that all dishes of a section share is a translation of it. Any other alias is a second section.
    translations = _shared_aliases(old.category, [old, *others])
    other_sections = (name for name in old.category_aliases if name not in translations and name != dish.category)
    aliases = tuple(dict.fromkeys([*_shared_aliases(dish.category, others), *other_sections]))
    return dish.model_copy(update={"marks": (*dish.marks, *marks), "category_aliases": aliases})


def _shared_aliases(section: str, dishes: Sequence[Dish]) -> list[str]:
    first, *others = [dish.category_aliases for dish in dishes if dish.category == section] or [()]
    return [name for name in first if all(name in aliases for aliases in others)]


def _end_of_section(dish: Dish, others: Sequence[Dish]) -> int:
    return max((at + 1 for at, other in enumerate(others) if other.category == dish.category), default=len(others))


def _only_declared(dish: Dish) -> Dish:
    add_ons = tuple(add_on.model_copy(update={"marks": declared_marks(add_on)}) for add_on in dish.add_ons)
    return dish.model_copy(update={"marks": declared_marks(dish), "add_ons": add_ons})
