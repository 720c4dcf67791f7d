"""Choosing the passages that are worth ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import inf
from statistics import mean

import numpy as np

from ..text.language import Language, other_language
from . import reranking
from .indexing import passage_terms
from .query import Query
from .ranking import KEYWORD_SHARE, SAME_FILE_BONUS, TRANSLATED_KEYWORD_SHARE, TRANSLATION_PENALTY
from .stores.protocol import Candidate, Probe, Remote, Shortlist, Store
from .structure import IN_PART, numbered_parts
from .vectors import best_cosines

_SPARE_CANDIDATES = 50
# Few are needed, since they are chosen by nearly the score that ranks them.
_SPARE_DOWNLOADS = 8

Candidates = tuple[Sequence[Candidate], list[list[float]]]
"""The candidates, and for each query their cosines with it."""


@dataclass(frozen=True)
class CandidateRequest:
    queries: list[Query]
    """The query. A follow-up has a second: itself joined to the question before."""
    k: int
    language: Language | None
    sources: tuple[str, ...]
    favoured: str
    """The file that answered the question before, if any."""


def candidates(store: Store, wanted: CandidateRequest) -> Candidates:
    if remote := store.remote():
        return _downloaded(remote, wanted)
    found = [store.candidates(query.probe, _shortlists(query, wanted)) for query in wanted.queries]
    entries = list({entry.id: entry for some in found for entry in some}.values())
    windows = [entry.windows for entry in entries]
    return entries, [best_cosines(query.probe.vector, windows) for query in wanted.queries]


def _shortlists(query: Query, wanted: CandidateRequest) -> list[Shortlist]:
    lists = [_main_shortlist(wanted, wanted.k + _SPARE_CANDIDATES)]
    if query.method == "hybrid" and wanted.language != query.language:
        lists.append(replace(lists[0], keyword_share=0, language=other_language(query.language)))
    return lists


def _main_shortlist(wanted: CandidateRequest, size: int) -> Shortlist:
    share = {"hybrid": KEYWORD_SHARE, "keyword": 1.0, "dense": 0.0}[wanted.queries[0].method]
    return Shortlist(share, wanted.language, size, wanted.sources)


def _downloaded(remote: Remote, wanted: CandidateRequest) -> Candidates:
    size, probe = max(wanted.k, reranking.CANDIDATES), _mean_probe([query.probe for query in wanted.queries])
    estimates: dict[str, float] = {}
    for shortlist, parts, bonus in _ways_to_score(wanted, size):
        for id_, score in remote.scores(probe, shortlist, parts).items():
            estimates[id_] = max(score + bonus, estimates.get(id_, -inf))
    passages = remote.read(sorted(estimates, key=lambda id_: -estimates[id_])[: size + _SPARE_DOWNLOADS])
    cosines = [remote.cosines(query.probe.vector, list(passages)) for query in wanted.queries]
    # An ingest may have deleted some meanwhile.
    found = [Candidate(id_, one, passage_terms(one)) for id_, one in passages.items() if all(id_ in c for c in cosines)]
    return found, [[known[one.id] for one in found] for known in cosines]


def _ways_to_score(wanted: CandidateRequest, size: int) -> Iterator[tuple[Shortlist, frozenset[str], float]]:
    """Yield a shortlist for each group of passages that ranking favours, with the bonus that ranking would add."""
    main = _main_shortlist(wanted, size)
    languages = [(main, 0.0)]
    parts: list[tuple[frozenset[str], float]] = [(frozenset(), 0)]
    files = [(wanted.sources, 0.0)]
    if wanted.queries[0].method == "hybrid":
        for language in sorted({query.language for query in wanted.queries if query.language != wanted.language}):
            translated = replace(main, keyword_share=TRANSLATED_KEYWORD_SHARE, language=other_language(language))
            languages.append((translated, -TRANSLATION_PENALTY))
        if any(named := [numbered_parts(query.text) for query in wanted.queries]):
            parts.append((frozenset().union(*named), IN_PART * mean(map(bool, named))))
    if wanted.favoured and (not wanted.sources or wanted.favoured in wanted.sources):
        files.append(((wanted.favoured,), SAME_FILE_BONUS))
    for (shortlist, penalty), (part, for_part), (sources, for_file) in product(languages, parts, files):
        yield replace(shortlist, sources=sources), part, penalty + for_part + for_file


def _mean_probe(probes: list[Probe]) -> Probe:
    """Return a probe whose scores are the mean of these probes' scores, which works because scores are linear."""
    terms, places = np.unique(np.concatenate([probe.terms for probe in probes]), return_inverse=True)
    weights = np.zeros(len(terms))
    np.add.at(weights, places, np.concatenate([probe.weights for probe in probes]) / len(probes))
    return Probe(terms, weights, np.mean([probe.vector for probe in probes], axis=0))
