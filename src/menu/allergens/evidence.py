"""Records how sure it is that a food is in a dish, and how that is known."""

from collections.abc import Iterable

from ..model import LEVELS, Basis, Level
from .foods import ALLERGENS

_BASES: tuple[Basis, ...] = ("declared", "name", "description", "part")
_RANKS = {(level, basis): (i, j) for i, level in enumerate(LEVELS) for j, basis in enumerate(_BASES)}

Evidence = tuple[Level, Basis]
FoodEvidence = dict[str, Evidence]
"""Food ids with the best evidence for each. Shrimp is there as "shrimp" alone: "crustacean" would also mean crab."""


def record(found_foods: FoodEvidence, food: str, evidence: Evidence) -> None:
    if food not in found_foods or _RANKS[evidence] < _RANKS[found_foods[food]]:
        found_foods[food] = evidence


def surest(found_foods: FoodEvidence, among: Iterable[str]) -> str:
    """Returns the food with the best evidence. Of two equal ones, an allergen comes first."""
    return min(among, key=lambda food: (_RANKS[found_foods[food]], food not in ALLERGENS, food))
