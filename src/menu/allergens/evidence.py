"""How surely, and from where, a food is known to be in a dish."""

from collections.abc import Iterable

from ..model import Basis, Level
from .foods import ALLERGENS

_LEVELS: tuple[Level, ...] = ("contains", "removable", "may_contain", "usually")
_BASES: tuple[Basis, ...] = ("declared", "name", "description", "part")
_RANKS = {(level, basis): (i, j) for i, level in enumerate(_LEVELS) for j, basis in enumerate(_BASES)}

Evidence = tuple[Level, Basis]
Findings = dict[str, Evidence]
"""Food ids with the best evidence for each. Shrimp is there as "shrimp" alone: "crustacean" would also mean crab."""


def note(findings: Findings, food: str, evidence: Evidence) -> None:
    if food not in findings or _RANKS[evidence] < _RANKS[findings[food]]:
        findings[food] = evidence


def surest(findings: Findings, among: Iterable[str]) -> str:
    """The food with the best evidence; of equals, an allergen before another food."""
    return min(among, key=lambda food: (_RANKS[findings[food]], food not in ALLERGENS, food))
