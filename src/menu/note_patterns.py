"""Loads and compiles the regular expressions in words/menu_notes.toml."""

import re
from functools import cache

from .. import words

_CLAUSE_BREAK = re.compile(r"[;|\n()\[\]※*!]|[,.](?!\d)|\s[-–—/·]\s")
_ABBREVIATED = re.compile(r"\b(min)\.", re.IGNORECASE)


def _alternatives(topic: str, name: str) -> list[str]:
    lines = words.load("menu_notes")[topic][name].strip("\n").split("\n")
    return [re.sub(r"(?<!\?P)<(\w+)>", lambda other: f"(?:{source(topic, other[1])})", line) for line in lines]


def source(topic: str, name: str) -> str:
    return "|".join(_alternatives(topic, name))


@cache
def pattern(topic: str, name: str) -> re.Pattern[str]:
    return re.compile(source(topic, name), re.IGNORECASE)


@cache
def forms(topic: str, name: str = "forms") -> list[re.Pattern[str]]:
    """Return one pattern for each line. They can't be joined, since their groups share names."""
    return [re.compile(line, re.IGNORECASE) for line in _alternatives(topic, name)]


@cache
def _hint(topic: str) -> re.Pattern[str]:
    return re.compile(source(topic, "hint"))


def hints_at(topic: str, text: str) -> bool:
    """Test quickly whether a text may be about the topic, so that most texts skip the slower patterns."""
    return bool(_hint(topic).search(text.lower()))


def whole_clauses(topic: str, text: str) -> list[re.Match[str]]:
    """Return the clauses of a text that fully match one of the topic's forms."""
    if not hints_at(topic, text):
        return []
    clauses = (" ".join(clause.split()) for clause in _CLAUSE_BREAK.split(_ABBREVIATED.sub(r"\1 ", text)))
    return [
        found for clause in clauses if len(clause) < 80 for form in forms(topic) if (found := form.fullmatch(clause))
    ]
