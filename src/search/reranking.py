"""Putting the best few hits in order with the cross-encoder."""

import threading
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, zip_longest
from math import inf
from typing import TYPE_CHECKING

from ..documents.chunking import HEADING_SEPARATOR
from ..documents.sentences import sentences
from .keywords import keywords
from .results import Earlier, Hit
from .structure import body_lines
from .synonyms import synonyms
from .terms import terms

if TYPE_CHECKING:
    from .local_model.reranker import LocalReranker

CANDIDATES = 10
"""The number of hits that are reranked."""
SCORE_WEIGHT = 12
"""The model alone ranks worse than it does with this many times the search score added."""
# Bytes of each candidate that the model scores, by its rank. Its time follows their sum.
_EXCERPT_BYTES = (900,) * 3 + (300,) * (CANDIDATES - 3)

_SCORED_ALONE = 3
# For a hit that the reranker has not scored.
_USUAL_RELEVANCE = -2.5

_loading = threading.Lock()


def logits(question: str, texts: Sequence[str]) -> list[float]:
    """Score how well each text answers the question. This blocks, and the first call downloads the model."""
    with _loading:
        model = _model()
    return model.logits(question, texts)


@cache
def _model() -> "LocalReranker":
    from .local_model.reranker import LocalReranker

    return LocalReranker()


def reranked(question: str, hits: list[Hit], earlier: Earlier | None) -> list[Hit]:
    best = hits[:CANDIDATES]
    asked = earlier.joined(question) if earlier else question
    scores = logits(asked, [_excerpt(asked, hit, size) for hit, size in zip(best, _EXCERPT_BYTES, strict=False)])
    if earlier:
        # The answer to the earlier question would win by far, so only the follow-up's own words can score above 0.
        alone = logits(question, [_excerpt(question, hit, _EXCERPT_BYTES[-1]) for hit in best[:_SCORED_ALONE]])
        scores = [max(min(joined, 0), own) for joined, own in zip_longest(scores, alone, fillvalue=-inf)]
    for hit, score in zip(best, scores, strict=True):
        hit["relevance"] = round(score, 2)
    return sorted(best, key=strength, reverse=True) + hits[CANDIDATES:]


def strength(hit: Hit) -> float:
    """Return the value that orders hits. It compares between queries: from about -5 for no match to 20."""
    return hit.get("relevance", _USUAL_RELEVANCE) + SCORE_WEIGHT * hit["score"]


def _excerpt(question: str, hit: Hit, size: int) -> str:
    """Return the passage's last headings, and the run of sentences that has most of the question's words."""
    headings = hit["heading"].split(HEADING_SEPARATOR)
    body = [sentence for line in body_lines(hit) for sentence in sentences(line)]
    wanted = {term for word in keywords(question) for one in (word.text, *synonyms(word)) for term in terms(one)}
    held = [wanted.intersection(terms(sentence)) for sentence in body]
    ends = list(accumulate(len(sentence.encode()) for sentence in body))
    runs = [
        (start, max(start + 1, bisect(ends, size + (ends[start - 1] if start else 0)))) for start in range(len(body))
    ]
    start, end = max(runs, key=lambda run: len(set().union(*held[slice(*run)])), default=(0, 0))
    return f"{HEADING_SEPARATOR.join(headings[-2:])}\n{' '.join(body[start:end])}".strip()
