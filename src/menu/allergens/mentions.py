"""Finds the foods that a text names."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ... import words
from ...text.korean import final_consonant, is_hangul, particles
from ...text.normalizing import folded_by_letter, tidied
from ...text.phrases import Phrases, spellings, uncovered
from ...words import listed
from .foods import ALLERGENS, foods, kinds_of, members, narrowest, parts_of
from .other_languages import foods_by_tone, foods_in_compound, foreign_names

_ALLERGY = re.compile("알[레래러르럴]")
_NO_FOOD = ""
_POSSIBLE_COMPOUND = re.compile("[a-z]{6,}")
_SHORTEST_MISSPELT = 7  # shorter names are one letter from everyday words


class Mention(NamedTuple):
    start: int
    end: int
    food: str


@cache
def food_names() -> dict[str, str]:
    """Returns the food's id for each folded spelling of each name. A look-alike has "" as its id."""
    exact = {folded_by_letter(name): id for id, food in foods().items() for name in food.names}
    exact |= dict.fromkeys(listed(words.load("allergens")["matching"]["look_alikes"]), _NO_FOOD)
    return foreign_names() | {form: id for name, id in exact.items() for form in spellings(name)} | exact


@cache
def _phrases() -> Phrases[str]:
    return Phrases(food_names().items(), exact=True)


@cache
def _words(kind: str) -> tuple[str, ...]:
    return tuple(words.load("allergens")["matching"][kind].split())


@cache
def _short_words() -> frozenset[str]:
    return frozenset(_words("whole_words") + _words("listed_words"))


@cache
def _after_a_food() -> tuple[str, ...]:
    return particles("basic", "other") + _words("after_a_food")


def mentions(text: str) -> list[Mention]:
    """Returns the foods in a text that is folded by letter, in order."""
    # The word for allergy is blanked, or 생선 알레르기 would start with 생선 알, roe.
    matches = _phrases().find(_ALLERGY.sub("  ", text))
    found = [Mention(start, end, food) for start, end, (food,) in matches if food]
    if _POSSIBLE_COMPOUND.search(text):
        for start, word in uncovered(text, matches, _POSSIBLE_COMPOUND):
            found += [Mention(start, start + len(word), food) for food in _in_unknown_word(word)]
        found.sort(key=attrgetter("start"))
    short = _short_words()
    if not any(text[start:end] in short for start, end, _ in found):
        return found
    starts, ends = {m.start for m in found}, {m.end for m in found}
    return [m for m in found if text[m.start : m.end] not in short or _is_a_word(text, m, starts, ends)]


def _is_a_word(text: str, mention: Mention, starts: set[int], ends: set[int]) -> bool:
    """Whether a short Korean name is that food here: not 밀 in 비밀, nor 게 in 맵지 않게."""
    start, end, _ = mention
    word, before, after = text[start:end], text[max(0, start - 12) : start], text[end : end + 12]
    if word == "회" and before.rstrip()[-1:].isdigit() and before.rstrip()[-2:-1] in " ([:":
        return False  # a count of times, as in 1회 제공량
    before_allergy = bool(_ALLERGY.match(after.lstrip()))
    if word in _words("listed_words"):
        in_list = re.match(r" ?[,/·)]|(?:이?랑|[과와]) ", after) or (not after and re.search(r"(?:^|[,/·] ?)$", before))
        return not is_hangul(before[-1:]) and bool(before_allergy or in_list)
    follows_food = start in ends or any(
        before.endswith(joiner) and start - len(joiner) in ends for joiner in _after_a_food()
    )
    opens = not is_hangul(before[-1:]) or follows_food or before.endswith(_words("topics"))
    closes = not is_hangul(after[:1]) or after.startswith(_after_a_food() + _words("cooking")) or end in starts
    if word == "게" and not before_allergy and not is_hangul(after[:1]) and _ends_in_an_adjective(before):
        return False
    if word in _words("endings") and len(word) > 1 and not is_hangul(after[:1]) and not before.endswith("이"):
        return True
    return opens and closes


def _ends_in_an_adjective(before: str) -> bool:
    """Whether the last word ends in ㄴ or ㄹ, as an adjective before a noun does: 매운, 먹을."""
    word = before.split()[-1] if before.strip() else " "
    return (
        is_hangul(word[-1])
        and final_consonant(word[-1]) in ("ㄴ", "ㄹ")
        and word not in _words("topics")
        and word not in food_names()
    )


@lru_cache(maxsize=50_000)
def _in_unknown_word(word: str) -> tuple[str, ...]:
    """Returns the foods in a compound (crabcake, swordfish, Erdnusssauce) or a misspelling (mozarella)."""
    known = food_names()
    if len(word) > 24 or word.endswith(("less", "free")):
        return ()
    if food := misspelt(word, _SHORTEST_MISSPELT):
        return (food,)
    for cut in range(3, len(word) - 2):
        head, tail = word[:cut], word[cut:]
        if known.get(head) and known.get(tail) and len(tail) > 3:
            return known[head], known[tail]
    pieces = [stem for stem in _words("stems") if word.startswith(stem)]
    pieces += [tail for tail in _words("tails") if word.endswith((tail, tail + "s"))]
    return tuple([known[piece] for piece in pieces] or foods_in_compound(word))


def misspelt(word: str, shortest: int = 3) -> str | None:
    """Returns the allergenic food whose name has the word's first letter, and is one typing error from it."""
    letters = unicodedata.normalize("NFD", word)  # so that a typing error in Hangul is one letter, not a syllable
    spelt = _spellings(max(shortest, 5) if is_hangul(word[0]) else shortest).get(letters[0], {})
    near = process.extractOne(letters, list(spelt), scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
    return spelt[near[0]] if near else None


@cache
def _spellings(shortest: int) -> dict[str, dict[str, str]]:
    """Returns the names by their first letter. Allergens come first in foods.toml, so they win a tie."""
    spelt: dict[str, dict[str, str]] = defaultdict(dict)
    for id, food in foods().items():
        is_allergen = id in ALLERGENS or members(id) != [id]
        english = [name for name in food.names if name.isascii()]
        for name in food.names if any(part.food in ALLERGENS for part in parts_of(id)) else ():
            letters = unicodedata.normalize("NFD", folded_by_letter(name))
            # A short word is one typing error from too many rare names: "but" from buta, "stone" from scone.
            is_main = (name == english[0] and not food.prepared) or (is_allergen and name not in english[2:])
            if len(letters) >= (shortest if is_main else max(shortest, 8)):
                spelt[letters[0]] |= {letters: id, letters + "s": id}
    return spelt


def foods_in(text: str) -> frozenset[str]:
    """Returns the ids of the foods and kinds of dish that a text names, in any language of the word files."""
    return frozenset(mention.food for mention in mentions(folded_by_letter(tidied(text)))) | foods_by_tone(text)


def ingredients_named(text: str) -> frozenset[str]:
    """Returns what a column heading or a list of allergens names: allergen ids, and other foods such as garlic."""
    found: set[str] = set()
    for named in foods_in(text):
        for food in members(named):
            found |= narrowest(kinds_of(food)) or (set() if foods()[food].prepared else {food})
    return frozenset(found - {"vegetarian"})


def allergens_named(text: str) -> frozenset[str]:
    """Returns the allergen ids that a column heading or a list of allergens names."""
    return ingredients_named(text).intersection(ALLERGENS)
