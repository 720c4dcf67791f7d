"""Scores how well each search method ranks the expected sources."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log2
from statistics import fmean, median
from typing import get_args

from ...search.results import Hit, Method, Searchable
from .questions import LabelledQuestion

DEPTH = 10
_PASSAGES = 50
"""This many passages usually come from at least `DEPTH` different files."""


@dataclass(frozen=True)
class SearchScore:
    method: Method
    first: float
    """The share of questions whose best passage is from a right source."""
    top_5: float
    """The share with such a passage among the five that a graph is given."""
    ndcg_10: float
    """nDCG over files, each ranked by its best passage."""
    median_ms: float


def search_scores(
    collection: Searchable, questions: Sequence[LabelledQuestion], on_question: Callable[[], None]
) -> list[SearchScore]:
    rows: dict[Method, list[tuple[bool, bool, float, float]]] = {method: [] for method in get_args(Method)}
    for question in questions:
        # Untimed, or whichever method went first would pay for embedding the query, which is then cached.
        collection.search(question.text, 1)
        for method, scores in rows.items():
            started = time.perf_counter()
            hits = collection.search(question.text, _PASSAGES, method=method)
            taken = time.perf_counter() - started
            right = [question.source_at(hit["source"], hit["page"]) is not None for hit in hits]
            scores.append((any(right[:1]), any(right[:5]), ndcg(question, hits), taken * 1000))
        on_question()
    columns = {method: list(zip(*scores, strict=True)) for method, scores in rows.items()}
    return [
        SearchScore(m, fmean(first), fmean(top), fmean(gain), median(ms))
        for m, (first, top, gain, ms) in columns.items()
    ]


def ndcg(question: LabelledQuestion, hits: Sequence[Hit]) -> float:
    places = dict.fromkeys((hit["source"], hit["page"] if question.page else None) for hit in hits)
    unfound = dict(question.sources)
    gains = [unfound.pop(question.source_at(*place) or "", 0) for place in places]
    return _discounted(gains) / _discounted(sorted(question.sources.values(), reverse=True))


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains[:DEPTH], 1))
