"""Which of a question's words a text has."""

from ..text.sounds import spelling_in
from .keywords import keywords
from .synonyms import synonyms
from .terms import terms


def mentions(question: str, text: str) -> list[bool]:
    """For each of the question's keywords, whether the text has it, a synonym, or its spelling in the other script."""
    present = set(terms(text))
    return [
        any(
            2 * len(present.intersection(terms(one))) > len(set(terms(one)))
            for one in filter(None, [word.text, *synonyms(word), spelling_in(text, word.text)])
        )
        for word in keywords(question)
    ]


def share_mentioned(question: str, text: str) -> float:
    held = mentions(question, text)
    return sum(held) / max(len(held), 1)
