"""Priced add-ons."""

from .model import AddOn, Dish


def as_dish(add_on: AddOn) -> Dish:
    """Return the add-on as a dish, so that it can be checked against a guest's allergies and diet."""
    return Dish(name=add_on.name, prices=add_on.prices, marks=add_on.marks, unknown_allergens=add_on.unknown_allergens)
