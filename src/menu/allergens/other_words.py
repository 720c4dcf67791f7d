"""Decides whether a word that is not a known food is a filler, a misspelt food or a new one."""

from functools import cache, lru_cache

from ... import words
from ...text.korean import is_hangul, particles
from ...words import listed
from .mentions import food_names, misspelt
from .patterns import compiled, pattern

_LONGEST_NAME = 30


@cache
def _fillers() -> frozenset[str]:
    return frozenset(words.load("hearing")["words"]["fillers"].split())


@cache
def not_food() -> frozenset[str]:
    return frozenset(listed(words.load("hearing")["words"]["not_food"]))


def stem(word: str) -> str:
    """Returns a Korean word without its particle."""
    ending = next(filter(word.endswith, particles("after_unknown_food")), "")
    return word.removesuffix(ending)


@lru_cache(maxsize=10_000)
def is_filler(word: str) -> bool:
    if word in _fillers() or not stem(word) or stem(word) in _fillers() or (word.endswith("ly") and len(word) > 5):
        return True
    return starts_with_a_person(word)


def starts_with_a_person(text: str) -> bool:
    return bool(compiled("hearing", "\n".join(words.load("hearing")["people"].values())).match(text))


def named(word: str) -> str | None:
    """Returns the food for a word where a food is expected: a known one, a misspelt allergen, or the word itself."""
    if len(word) > _LONGEST_NAME or (len(word) < 3 and not is_hangul(word[0])):
        return None
    if food := food_names().get(word) or (word not in not_food() and misspelt(word)):
        return food
    return None if pattern("hearing", "words", "not_a_noun").search(word) else word
