"""What kind of thing a reader's message is, learnt from the example lines in `words/reader_examples.toml`."""

from functools import lru_cache

from ... import words
from ..classifier import Classifier, Examples
from ..probabilities import Probabilities

FILE_MARK = "@"
"""Stands for a file's name."""


def examples() -> Examples:
    return [(intent, line) for intent, lines in words.load("reader_examples").items() for line in lines.splitlines()]


def _prepared(line: str) -> str:
    return " ".join(line.lower().split())


_classifier = Classifier("reader", examples, _prepared)


@lru_cache(maxsize=1024)
def intents_of(line: str) -> Probabilities[str]:
    """Blocks."""
    return _classifier.probabilities(_prepared(line))
