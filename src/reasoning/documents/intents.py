"""Classifies a user's message, from the example lines in `words/examples_documents.toml`."""

from functools import lru_cache

from ... import words
from ..classifier import Classifier, Examples
from ..probabilities import Probabilities

FILE_MARK = "@"
"""In an example line, this stands for a file's name."""


def examples() -> Examples:
    return [(intent, line) for intent, lines in words.load("examples_documents").items() for line in lines.splitlines()]


def _prepared(line: str) -> str:
    return " ".join(line.lower().split())


_classifier = Classifier("assistant", examples, _prepared)


@lru_cache(maxsize=1024)
def intents_of(line: str) -> Probabilities[str]:
    """Return the probability of each intent. This blocks."""
    return _classifier.probabilities(_prepared(line))
