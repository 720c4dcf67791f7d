"""What a table has told the waiter."""

from typing import Literal

from .model import Frozen

Diet = Literal["vegetarian", "vegan", "pescatarian", "no_pork", "no_alcohol"]


class Guest(Frozen):
    """Stored in threads and guest memory. A companion's allergy counts as the guest's own."""

    allergies: tuple[str, ...] = ()
    """Allergen ids, or any other ingredient by its name."""
    avoids: tuple[str, ...] = ()
    """Likewise, for what the guest doesn't eat or like without being allergic."""
    diets: tuple[Diet, ...] = ()
    likes: tuple[str, ...] = ()
