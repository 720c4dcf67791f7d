"""What a menu's notes say about ordering a dish: add-ons, the fewest to order, and when it is served."""

from .add_ons import as_dish
from .serving import find_zone, is_served

__all__ = ["as_dish", "find_zone", "is_served"]
