"""Whether a model's wording may reach the guest. If not, the template's does."""

import re
from collections.abc import Sequence

from ... import words
from ...language import language_of
from ...menu.allergens import claims_safety, conflicts
from ...menu.model import Dish
from ...menu.queries.catalog import Entry
from ...menu.queries.money import currency_marks
from ...menu.queries.phrases import folded
from ...menu.queries.vocabulary import COURSES, vocabulary
from ...menu.spelling import is_hangul
from .protocol import Visit
from .reading import Reading

LONGEST_WORDING = 400

_MARKUP = re.compile(r"[<>{}\[\]`*#|\\@\n]|://|www\.")


def may_be_said(visit: Visit, text: str, offered: Sequence[Entry]) -> bool:
    if not 0 < len(text) <= LONGEST_WORDING:
        return False
    rest = folded(text)
    for name in sorted((name for e in offered for name in (e.dish.name, *e.dish.aliases)), key=len, reverse=True):
        rest = rest.replace(folded(name), ",")
    return not (
        _MARKUP.search(rest)
        or language_of(rest, visit.language) != visit.language
        or _speaks_of_money(rest)
        or claims_safety(rest)
        or _names_another_dish(visit, text, offered)
        # "Lovely with our peanut sauce" names no dish and makes no claim.
        or conflicts(Dish(name="", description=rest), visit.guest)
    )


def _speaks_of_money(text: str) -> bool:
    marks = (mark[0] for mark in currency_marks().finditer(text))
    # A Korean unit is a syllable of many other words, so it is matched with its number.
    in_latin = any(not is_hangul(mark) for mark in marks)
    return in_latin or bool(re.search(rf"\d|{words.table('money')['talk']}", text))


def _names_another_dish(visit: Visit, text: str, offered: Sequence[Entry]) -> bool:
    """One from the menu, in whole or in part, or a kind of dish that none of those offered is."""
    said = Reading(visit.catalog, text)
    for mention in said.found:
        if any(entry in offered for entry in mention.entries):
            continue
        if mention.exact:
            return True
        if said.is_guess(mention):
            continue
        # Its other words may be praise, or ingredients from the descriptions.
        terms = [
            t for t in mention.terms if not (vocabulary().is_taste(t) or vocabulary().is_a(t, "size") or t in COURSES)
        ]
        is_dish = len(terms) > 1 or any(map(vocabulary().is_food, terms))
        if is_dish and not any(all(map(entry.has, terms)) for entry in offered):
            return True
    return False
