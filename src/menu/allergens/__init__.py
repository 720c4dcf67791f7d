"""Finds what dishes contain, what guests declare, and where the two conflict."""

from .alarms import claims_safety, is_emergency
from .conflicts import Conflict, Reason, allowed, conflicts, unknowns
from .contents import foods_of
from .declarations import Declarations, hear, taking_back
from .foods import ALLERGENS, KOREAN_LABEL, covered_by, label
from .marks import undeclared, with_inferred_marks
from .mentions import allergens_named, foods_in, ingredients_named
from .model_findings import with_model_findings
from .other_languages import OtherLanguage, allergen_label, allergens_in, names_an_allergy, other_language_of

__all__ = [
    "ALLERGENS",
    "KOREAN_LABEL",
    "Conflict",
    "Declarations",
    "OtherLanguage",
    "Reason",
    "allergen_label",
    "allergens_in",
    "allergens_named",
    "allowed",
    "claims_safety",
    "conflicts",
    "covered_by",
    "foods_in",
    "foods_of",
    "hear",
    "ingredients_named",
    "is_emergency",
    "label",
    "names_an_allergy",
    "other_language_of",
    "taking_back",
    "undeclared",
    "unknowns",
    "with_inferred_marks",
    "with_model_findings",
]
