"""Compares a saved menu with the version before it, so that allergen data is not lost by accident."""

from ..errors import MenuError
from .allergens import with_inferred_marks
from .model import Dish, Menu, declared_marks

Key = tuple[str, str]


class AllergenLossGuard:
    """Remembers the last allergen data of each dish."""

    def __init__(self) -> None:
        self._dishes: dict[Key, Dish] = {}

    def checked(self, menu: Menu) -> Menu:
        """Return the menu, with the old allergens restored to any dish that has lost its data.

        Raises `MenuError` if half or more of the dishes with allergens have lost them.
        """
        # Fall back to the name alone, since a dish's section may have come from the rows that were lost.
        by_name = {old.name: old for old in self._dishes.values()}
        pairs = [(old, new) for new in menu.dishes if (old := self._dishes.get(_key(new)) or by_name.get(new.name))]
        lost = {_key(new): old for old, new in pairs if not _has_data(new) and _allergens(old) - _allergens(new)}
        if lost and len(lost) * 2 >= sum(bool(_allergens(old)) for old, _ in pairs):
            raise MenuError(
                f'Most dishes have lost their allergens, such as "{next(iter(lost))[0]}". Put them back, or write '
                '"none" for a dish that has none.'
            )
        self._dishes = lost | {_key(dish): dish for dish in menu.dishes if _has_data(dish)}
        if not lost:
            return menu
        dishes = (_with_allergens_of(lost[_key(dish)], dish) if _key(dish) in lost else dish for dish in menu.dishes)
        return menu.model_copy(update={"dishes": with_inferred_marks(dishes, menu.notes)})


def _key(dish: Dish) -> Key:
    return dish.name, dish.category


def _has_data(dish: Dish) -> bool:
    return bool(dish.covers or dish.unknown_allergens)


def _allergens(dish: Dish) -> set[str]:
    return {mark.allergen for mark in declared_marks(dish)}


def _with_allergens_of(old: Dish, new: Dish) -> Dish:
    return new.model_copy(update={"marks": tuple(dict.fromkeys([*declared_marks(old), *new.marks]))})
