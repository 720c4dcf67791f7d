"""Detects an allergic reaction in a guest's message, and safety claims in a model's reply."""

import re

from ...text.normalizing import folded_by_letter, tidied
from .foods import ALLERGENS, parts_of
from .mentions import mentions
from .patterns import masked, pattern


def is_emergency(text: str) -> bool:
    """Whether a reaction seems to be happening now. A description of what usually happens is no emergency."""
    text, clause_end = folded_by_letter(tidied(text)), pattern("alarms", "emergency", "clause_end")

    def says(name: str, words: str) -> bool:
        return bool(pattern("alarms", "emergency", name).search(words))

    for sentence in re.split(r"[.!?\n]+", text):
        for call in pattern("alarms", "emergency", "calls").finditer(sentence):
            if not says("hypothetical", sentence[max(0, call.start() - 60) : call.start()]):
                return True
        for sign in pattern("alarms", "emergency", "signs").finditer(sentence):
            before, after = sentence[max(0, sign.start() - 80) : sign.start()], sentence[sign.end() : sign.end() + 80]
            if says("absent", before) or says("absent_after", after):
                continue
            around = before + sign[0] + after
            if says("now", around) or says("happening", around):
                return True
            lead_in, lead_out = clause_end.split(before)[-1] + sign[0], clause_end.split(after)[0]
            is_usual = says("usually", before + sign[0]) or says("usually_near", lead_in)
            if not (is_usual or says("usually_after", lead_out) or says("figurative", around)):
                return True
    return False


def claims_safety(text: str) -> bool:
    """Whether the text calls food safe, or says that an allergen is absent. Only the menu's data may say that."""
    text = folded_by_letter(tidied(text))
    allergens = [found for found in mentions(text) if any(part.food in ALLERGENS for part in parts_of(found.food))]
    return bool(
        pattern("alarms", "safety", "claims").search(text)
        or pattern("alarms", "safety", "absence").search(masked(text, allergens))
    )
