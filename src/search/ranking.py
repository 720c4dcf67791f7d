"""Ordering a store's candidates. Every store is ranked by this same code."""

from dataclasses import dataclass

from ..language import Language, other_language
from . import bm25
from .results import Hit, Method
from .stores.protocol import Entry, Probe, Shortlist
from .vectors import unit

KEYWORD_SHARE = 0.6
# Keywords can't match across languages, so there the cosine stands alone, less this.
TRANSLATION_PENALTY = 0.2
_SHORTLIST = 50


@dataclass(frozen=True)
class Query:
    probe: Probe
    language: Language
    method: Method
    average_length: float


def shortlists(query: Query, k: int, only: Language | None) -> list[Shortlist]:
    size = k + _SHORTLIST
    if query.method != "hybrid":
        return [Shortlist(float(query.method == "keyword"), only, size)]
    lists = [Shortlist(KEYWORD_SHARE, only, size)]
    if only != query.language:
        lists.append(Shortlist(0, other_language(query.language), size))
    return lists


def ranked(query: Query, candidates: list[Entry]) -> list[Hit]:
    hits = [_scored(query, entry) for entry in candidates]
    if query.method == "keyword":
        hits = [hit for hit in hits if hit["keyword"]]
    return sorted(hits, key=lambda hit: (-hit["score"], hit["source"], hit["id"]))


def _scored(query: Query, entry: Entry) -> Hit:
    probe = query.probe
    counts = (entry.terms[:, None] == probe.terms).sum(axis=0)
    keyword = float(bm25.saturation(counts, len(entry.terms), query.average_length) @ probe.weights)
    dense = float((unit(entry.windows) @ probe.vector).max())
    fused = KEYWORD_SHARE * keyword + (1 - KEYWORD_SHARE) * dense
    if entry.passage["language"] != query.language:
        fused = max(fused, dense - TRANSLATION_PENALTY)
    score = {"hybrid": fused, "keyword": keyword, "dense": dense}[query.method]
    return Hit(**entry.passage, id=entry.id, score=round(score, 4), keyword=round(keyword, 4), dense=round(dense, 4))
