"""The allergies, diets and likes that the guests have told the waiter about."""

from typing import Literal

from .model import Frozen

Diet = Literal["vegetarian", "vegan", "pescatarian", "no_pork", "no_alcohol"]
ME = "me"


class Guest(Frozen):
    """Stored in threads and guest memory. A companion's allergy counts as the guest's own."""

    allergies: tuple[str, ...] = ()
    """Allergen ids, or any other ingredient by its name."""
    avoids: tuple[str, ...] = ()
    """Foods that the guest doesn't eat or like, but is not allergic to. They are named as in `allergies`."""
    diets: tuple[Diet, ...] = ()
    likes: tuple[str, ...] = ()
    whose: tuple[tuple[str, str], ...] = ()
    """Pairs such as ("egg", "son"), so that one person can't take back another's allergy or diet.

    An item in no pair is the guest's alone.
    """

    def __or__(self, other: "Guest") -> "Guest":
        both = {field: mine + getattr(other, field) for field, mine in self}
        named = {item for item, _ in both["whose"]}
        for guest in (self, other):
            own = named.intersection(guest.allergies + guest.diets).difference(item for item, _ in guest.whose)
            both["whose"] += tuple((item, ME) for item in sorted(own))
        return Guest(**{field: tuple(dict.fromkeys(items)) for field, items in both.items()})

    def __sub__(self, other: "Guest") -> "Guest":
        theirs = {field: set(items) for field, items in other}
        return Guest(**{field: tuple(x for x in mine if x not in theirs[field]) for field, mine in self})

    def __bool__(self) -> bool:
        return bool(self.allergies or self.avoids or self.diets or self.likes)
