"""How much of a question a piece of text mentions."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from math import log1p

import numpy as np
from numpy.typing import NDArray

from ....search.keywords import Keyword, keywords
from ....search.loanwords import spelling_in
from ....search.results import Hit
from ....search.terms import terms
from ..protocol import Inquiry
from .synonyms import synonyms

SYNONYM = 0.85
NAME_WEIGHT, VERB_WEIGHT = 1.4, 0.4
EVERYDAY_WEIGHT = 0.6
"""For a short word that the collection lacks: more likely the asker's own wording than another subject."""
CARRIED_WEIGHT = 0.4
"""For a word that a follow-up takes from an earlier turn."""
SMALL_COLLECTION = 30
"""With this many passages, a word that none has counts half: a few pages lack most words."""

Shares = NDArray[np.float64]


@dataclass(frozen=True)
class Wanted:
    word: Keyword
    spellings: list[frozenset[str]]
    """Its terms, and those of the same name in the other script."""
    synonyms: list[frozenset[str]]

    def share(self, present: Set[str]) -> float:
        spelled = max(len(spelling & present) / len(spelling) for spelling in self.spellings)
        return max(spelled, SYNONYM * any(synonym <= present for synonym in self.synonyms))


@dataclass(frozen=True)
class Sought:
    """A query's keywords, weighed by their rarity in the collection."""

    keywords: list[Wanted]
    weights: Shares
    """They add up to 1."""
    unknown: list[Keyword]
    """Those that the collection has nowhere."""

    def mentions(self, text: str) -> Shares:
        """For each keyword, the share of its terms that the text has."""
        present = _terms_in(text)
        return np.array([keyword.share(present) for keyword in self.keywords])

    def coverage(self, hit: Hit) -> float:
        return float(self.mentions(_whole(hit)) @ self.weights)

    def greatest_gap(self, hit: Hit) -> float:
        """The weight of the weightiest keyword that the passage lacks."""
        return float(self.weights[self.mentions(_whole(hit)) <= 0.5].max(initial=0))


def sought(inquiry: Inquiry, query: str, hits: Sequence[Hit]) -> Sought:
    text = "\n".join(map(_whole, hits))
    wanted = [_wanted(word, text) for word in keywords(query)]
    rarity = inquiry.collection.rarity(list({term for w in wanted for one in w.spellings + w.synonyms for term in one}))
    passages = inquiry.collection.summary().passages
    absent = log1p(passages / 1.5) * passages / (passages + SMALL_COLLECTION)
    own = {word.terms for word in keywords(inquiry.question)}

    def weight(each: Wanted) -> float:
        held = [max(rarity[term] for term in one) for one in each.spellings + each.synonyms if one <= rarity.keys()]
        rare = min(held, default=absent * (EVERYDAY_WEIGHT if _is_everyday(each.word) else 1))
        return rare * _importance(each.word) * (1 if each.word.terms in own else CARRIED_WEIGHT)

    weights = np.array([weight(each) for each in wanted])
    unknown = [each.word for each in wanted if not each.share(rarity.keys())]
    return Sought(wanted, weights / (weights.sum() or 1), unknown)


@lru_cache(maxsize=1024)
def _terms_in(text: str) -> frozenset[str]:
    """Remembered, since grading and then quoting read the same sentences."""
    return frozenset(terms(text))


def _wanted(word: Keyword, text: str) -> Wanted:
    spellings = filter(None, [word.text, spelling_in(text, word.text)])
    return Wanted(word, [frozenset(terms(one)) for one in spellings], [frozenset(terms(s)) for s in synonyms(word)])


def _importance(word: Keyword) -> float:
    if word.is_verb:
        return VERB_WEIGHT
    return NAME_WEIGHT if word.is_name and word.text[0].isalpha() else 1


def _is_everyday(word: Keyword) -> bool:
    return not word.is_name and len(word.text) <= (6 if word.text.isascii() else 2)


def _whole(hit: Hit) -> str:
    return f"{hit['source']}\n{hit['heading']}\n{hit['text']}"
