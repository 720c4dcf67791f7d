"""Ordering a store's candidates. Every store is ranked by this same code."""

import numpy as np

from ..language import Language, other_language
from . import bm25
from .query import Query
from .results import Hit
from .stores.protocol import Entry, Shortlist
from .terms import TermIds
from .vectors import unit

_KEYWORD_SHARE = 0.6
# Across languages only names and numbers can match, so meaning counts for more there, and must clear a small bar.
_TRANSLATED_KEYWORD_SHARE, _TRANSLATION_PENALTY = 0.3, 0.05
# About a sentence, in terms.
_SPAN = 30
_SPARE_CANDIDATES = 50


def shortlists(query: Query, k: int, only: Language | None) -> list[Shortlist]:
    size = k + _SPARE_CANDIDATES
    if query.method != "hybrid":
        return [Shortlist(float(query.method == "keyword"), only, size)]
    lists = [Shortlist(_KEYWORD_SHARE, only, size)]
    if only != query.language:
        lists.append(Shortlist(0, other_language(query.language), size))
    return lists


def ranked(query: Query, candidates: list[Entry]) -> list[Hit]:
    hits = [_scored(query, entry) for entry in candidates]
    if query.method == "keyword":
        hits = [hit for hit in hits if hit["keyword"]]
    return sorted(hits, key=lambda hit: (-hit["score"], hit["source"], hit["text"]))


def _scored(query: Query, entry: Entry) -> Hit:
    keyword = _keyword_score(query, entry.terms)
    dense = float((unit(entry.windows) @ query.probe.vector).max())
    fused = _mixed(keyword, dense, _KEYWORD_SHARE)
    if entry.passage["language"] != query.language:
        fused = max(fused, _mixed(keyword, dense, _TRANSLATED_KEYWORD_SHARE) - _TRANSLATION_PENALTY)
    score = {"hybrid": fused, "keyword": keyword, "dense": dense}[query.method]
    return Hit(**entry.passage, id=entry.id, score=round(score, 4), keyword=round(keyword, 4), dense=round(dense, 4))


def _mixed(keyword: float, dense: float, keyword_share: float) -> float:
    return keyword_share * keyword + (1 - keyword_share) * dense


def _keyword_score(query: Query, terms: TermIds) -> float:
    """The mean of BM25 and of the most that one span holds: the words of an answer stand together."""
    weights = query.probe.weights
    places, matched = np.nonzero(terms[:, None] == query.probe.terms)
    if not len(places):
        return 0.0
    # Row n counts each query term among the first n matches.
    running = np.zeros((len(places) + 1, len(weights)), np.int32)
    running[np.arange(1, len(places) + 1), matched] = 1
    running = running.cumsum(axis=0)
    in_span = running[places.searchsorted(places + _SPAN)] > running[:-1]
    whole = bm25.saturation(running[-1], len(terms), query.average_length) @ weights
    return float(whole + (in_span @ weights).max()) / 2
