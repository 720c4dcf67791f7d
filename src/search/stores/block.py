"""A few thousand passages in memory, laid out for scoring them all at once."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from .. import bm25
from ..terms import TermIds
from ..vectors import Packed, Vectors
from .protocol import Probe, Shortlist, Statistics

BLOCK_SIZE = 8192

# Most of a large collection's search is spent in `cosines`, which releases the interpreter lock.
_threads = ThreadPoolExecutor(os.cpu_count(), "cosines")


class IndexBlock:
    """An inverted index and a matrix. It never changes: a write makes the store build a new one."""

    def __init__(self, rows: list[int], korean: list[bool], terms: list[TermIds], centres: Packed) -> None:
        self.rows = np.array(rows, np.int64)
        self.korean = np.array(korean, bool)
        self.lengths = np.array([len(passage) for passage in terms], np.float32)
        # They stay in bytes, which take a quarter of the memory of floats and are as quick to score.
        self._centres = centres
        self._norms = np.maximum(np.linalg.norm(centres.astype(np.float32), axis=1), 1e-12)
        places = np.repeat(np.arange(len(rows), dtype=np.uint64), self.lengths.astype(np.int64))
        postings, counts = np.unique(np.concatenate(terms).astype(np.uint64) << 16 | places, return_counts=True)
        self._places = (postings & 0xFFFF).astype(np.uint16)
        self._counts = np.minimum(counts, 255).astype(np.uint8)
        vocabulary, sizes = np.unique((postings >> 16).astype(np.uint32), return_counts=True)
        self._vocabulary = vocabulary
        self._starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)

    def frequencies(self, terms: TermIds) -> NDArray[np.int64]:
        starts, ends = self._postings(terms)
        return (ends - starts).astype(np.int64)

    def keyword_scores(self, probe: Probe, average_length: float) -> NDArray[np.float32]:
        starts, ends = self._postings(probe.terms)
        # The empty slice is for a query with no terms, since `concatenate` needs at least one array.
        runs = [slice(0), *map(slice, starts.tolist(), ends.tolist())]
        places = np.concatenate([self._places[run] for run in runs], dtype=np.intp)
        counts = np.concatenate([self._counts[run] for run in runs], dtype=np.float32)
        scores = bm25.saturation(counts, self.lengths[places], average_length)
        scores *= np.repeat(probe.weights.astype(np.float32), ends - starts)
        return np.bincount(places, scores, len(self.rows)).astype(np.float32)

    def cosines(self, vector: Vectors) -> Vectors:
        # einsum stays on this thread, where BLAS would wake its own and leave them spinning.
        return np.asarray(np.einsum("pd,d->p", self._centres, vector) / self._norms)

    def _postings(self, terms: TermIds) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Where each term's postings start and end; an absent term's are empty."""
        first, after = self._vocabulary.searchsorted(terms, "left"), self._vocabulary.searchsorted(terms, "right")
        return self._starts[first], self._starts[after]


def statistics(blocks: list[IndexBlock], terms: TermIds) -> Statistics:
    frequencies = sum((block.frequencies(terms) for block in blocks), np.zeros(len(terms), np.int64))
    return Statistics(sum(len(block.rows) for block in blocks), _average_length(blocks), frequencies)


def shortlisted_rows(
    blocks: list[IndexBlock], probe: Probe, shortlists: list[Shortlist], within: dict[tuple[str, ...], list[int]]
) -> list[int]:
    """`within` has the rows of each set of sources that a shortlist is limited to."""
    if not blocks:
        return []
    average_length = _average_length(blocks)
    cosines = _threads.map(lambda block: block.cosines(probe.vector), blocks)
    rows = np.concatenate([block.rows for block in blocks])
    korean = np.concatenate([block.korean for block in blocks])
    keyword = np.concatenate([block.keyword_scores(probe, average_length) for block in blocks])
    dense = np.concatenate(list(cosines))
    chosen: set[int] = set()
    for shortlist in shortlists:
        scores = shortlist.keyword_share * keyword + (1 - shortlist.keyword_share) * dense
        allowed = np.flatnonzero(korean == (shortlist.language == "ko")) if shortlist.language else np.arange(len(rows))
        if shortlist.sources:
            allowed = allowed[np.isin(rows[allowed], within[shortlist.sources])]
        if len(allowed) > shortlist.size:
            allowed = allowed[np.argpartition(-scores[allowed], shortlist.size)[: shortlist.size]]
        chosen.update(rows[allowed].tolist())
    return sorted(chosen)


def _average_length(blocks: list[IndexBlock]) -> float:
    return sum(float(block.lengths.sum()) for block in blocks) / max(sum(len(block.rows) for block in blocks), 1)
