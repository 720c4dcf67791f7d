"""Allergies and diets: what dishes hold, what guests declare, and where the two conflict."""

from .conflicts import Conflict, allowed, conflicts, unknowns
from .contents import foods_of
from .foods import ALLERGENS, KOREAN_LABEL, label
from .marks import undeclared, with_inferred_marks
from .mentions import allergens_named, foods_in, ingredients_named

__all__ = [
    "ALLERGENS",
    "KOREAN_LABEL",
    "Conflict",
    "allergens_named",
    "allowed",
    "conflicts",
    "foods_in",
    "foods_of",
    "ingredients_named",
    "label",
    "undeclared",
    "unknowns",
    "with_inferred_marks",
]
