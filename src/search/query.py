"""A query's terms, and how much each counts."""

from dataclasses import dataclass

import numpy as np

from ..text.language import Language, language_of
from . import bm25
from .keywords import keywords
from .results import Method
from .stores.protocol import Probe, Store
from .synonyms import synonyms
from .terms import sound_term, term_ids, terms
from .vectors import Vectors

# Question words and particles are rare in documents, so IDF alone would take them for the subject.
_FILLER_WEIGHT = 0.25
# A match by sound, as a share of a match by spelling. Unrelated words can sound alike.
_SOUND_WEIGHT = 0.6
_SYNONYM_WEIGHT = 0.5
_SHORTEST_LOANWORD = 3
LONGEST_QUERY = 2000


@dataclass(frozen=True)
class Query:
    text: str
    probe: Probe
    language: Language
    method: Method
    average_length: float


def shortened(text: str) -> str:
    """Keep the start and the end of a long text, where a pasted letter has its question."""
    half = LONGEST_QUERY // 2
    return text if len(text) <= LONGEST_QUERY else f"{text[: half - 1]}\n{text[-half:]}"


def weighted_query(text: str, vector: Vectors, method: Method, store: Store) -> Query:
    """Weight the query's terms. The typed terms' weights add up to 1, so that scores compare between queries."""
    subjects = keywords(text)
    subject_terms = {term for keyword in subjects for term in keyword.terms}
    typed = {term: 1.0 if term in subject_terms else _FILLER_WEIGHT for term in terms(text)}
    sounds = {
        code: _SOUND_WEIGHT * len(keyword.terms)
        for keyword in subjects
        if not keyword.text.isascii() and len(keyword.text) >= _SHORTEST_LOANWORD
        if (code := sound_term(keyword.text))
    }
    # Each synonym can count for as much of the word as `_SYNONYM_WEIGHT`, however many terms either has.
    others = sounds | {
        term: _SYNONYM_WEIGHT * len(keyword.terms) / len(terms(other))
        for keyword in subjects
        for other in synonyms(keyword)
        for term in terms(other)
        if term not in typed
    }
    ids = term_ids([*typed, *others])
    statistics = store.statistics(ids)
    weights = bm25.idf(statistics.frequencies, statistics.passages) * [*typed.values(), *others.values()]
    weights /= weights[: len(typed)].sum() or 1
    held = np.flatnonzero(statistics.frequencies)
    ids, first = np.unique(ids[held], return_index=True)
    probe = Probe(ids, weights[held][first], vector)
    return Query(text, probe, language_of(text), method, statistics.average_length)
