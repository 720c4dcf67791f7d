"""Synonyms within a language and across the two."""

from functools import cache

from .. import words
from .keywords import Keyword
from .terms import terms


@cache
def _groups() -> dict[frozenset[str], list[str]]:
    found: dict[frozenset[str], list[str]] = {}
    for group in map(str.split, words.load("synonyms")["groups"]):
        for word in group:
            found.setdefault(frozenset(terms(word)), []).extend(other for other in group if other != word)
    return found


def synonyms(word: Keyword) -> list[str]:
    return _groups().get(word.terms, [])
