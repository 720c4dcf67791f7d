"""Ordering a store's candidates. Every store is ranked by this same code."""

from collections.abc import Sequence

import numpy as np

from . import bm25
from .query import Query
from .results import Hit, hit_of
from .stores.protocol import Candidate
from .structure import is_filler, numbered_parts, part_bonus
from .terms import TermIds

KEYWORD_SHARE = 0.6
# Across languages only names and numbers can match, so meaning counts for more there, and must clear a small bar.
TRANSLATED_KEYWORD_SHARE, TRANSLATION_PENALTY = 0.3, 0.05
_FILLER_SHARE, SAME_FILE_BONUS = 0.5, 0.15
# About a sentence, in terms.
_SPAN = 30


def ranked(query: Query, candidates: Sequence[Candidate], cosines: list[float]) -> list[Hit]:
    if not candidates:
        return []
    keywords = _keyword_scores(query, [entry.terms for entry in candidates])
    parts = numbered_parts(query.text)
    hits = [_hit(query, parts, *scored) for scored in zip(candidates, keywords, cosines, strict=True)]
    if query.method == "keyword":
        hits = [hit for hit in hits if hit["keyword"]]
    return _in_order(hits)


def ranked_as_follow_up(own: list[Hit], joined: list[Hit], source: str) -> list[Hit]:
    """Rank by the mean score with and without the question before, plus a bonus for the file that answered it."""
    alone = {hit["id"]: hit["score"] for hit in own}
    for hit in joined:
        mean = (hit["score"] + alone.get(hit["id"], 0)) / 2
        bonus = SAME_FILE_BONUS if hit["source"] == source else 0
        hit["score"] = round(mean + bonus, 4)
    return _in_order(joined)


def _in_order(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit["score"], hit["source"], hit["text"]))


def _hit(query: Query, parts: frozenset[str], entry: Candidate, keyword: float, dense: float) -> Hit:
    fused = _mixed(keyword, dense, KEYWORD_SHARE)
    if entry.passage["language"] != query.language:
        fused = max(fused, _mixed(keyword, dense, TRANSLATED_KEYWORD_SHARE) - TRANSLATION_PENALTY)
    fused = fused * _FILLER_SHARE if is_filler(entry.passage, query.text) else fused + part_bonus(entry.passage, parts)
    score = {"hybrid": fused, "keyword": keyword, "dense": dense}[query.method]
    return hit_of(entry.passage, entry.id, score, keyword, dense)


def _mixed(keyword: float, dense: float, keyword_share: float) -> float:
    return keyword_share * keyword + (1 - keyword_share) * dense


def _keyword_scores(query: Query, passages: list[TermIds]) -> list[float]:
    """Return the mean of BM25 and of the best span's weight, since the words of an answer are close together."""
    wanted, weights = query.probe.terms, query.probe.weights
    lengths = np.array([len(terms) for terms in passages])
    terms = np.concatenate(passages)
    # A match is a place in `terms`, the passage that owns the place, and the query's term that stands there.
    places = np.flatnonzero(np.isin(terms, wanted))
    owners = lengths.cumsum().searchsorted(places, "right")
    matched = wanted.searchsorted(terms[places])

    counts = np.zeros((len(passages), len(wanted)))
    np.add.at(counts, (owners, matched), 1)
    whole = (bm25.saturation(counts, lengths[:, None], query.average_length) * weights).sum(axis=1)

    # A span starts at each match. The added gap keeps it out of the next passage.
    spaced = places + owners * _SPAN
    ends = spaced.searchsorted(spaced + _SPAN)
    in_span = np.zeros(len(places))
    for term, weight in enumerate(weights):
        seen = np.concatenate([[0], np.cumsum(matched == term)])
        in_span += weight * (seen[ends] > seen[:-1])
    nearest = np.zeros(len(passages))
    np.maximum.at(nearest, owners, in_span)
    return list(((whole + nearest) / 2).tolist())
