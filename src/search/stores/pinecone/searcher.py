"""Searching a collection with few bytes, since Pinecone meters what it sends."""

import threading
from collections.abc import Callable, Collection

from ....documents.passage import Passage
from ...vectors import Vectors, best_cosines
from ..protocol import Probe, Shortlist
from . import records
from .client import Client

CACHED_PASSAGES = 5000

# A passage's windows share its keywords, and so fill a shortlist together.
_WINDOWS_A_PASSAGE = 6
_MOST_MATCHES = 10_000


class Searcher:
    """Implements `Remote`. `current` keeps the ids that belong to the collection's current revision."""

    def __init__(self, client: Client, collection: str, current: Callable[[Collection[str]], set[str]]) -> None:
        self._client, self._current = client, current
        self._passages, self._windows = records.namespace(collection), records.windows_namespace(collection)
        # It can't go stale: a file that changes gets new ids.
        self._cache: dict[str, Passage] = {}
        self._caching = threading.Lock()

    def scores(self, probe: Probe, shortlist: Shortlist, parts: frozenset[str]) -> dict[str, float]:
        query = records.query(probe, shortlist, {"parts": {"$in": sorted(parts)}} if parts else {})
        count = shortlist.size * _WINDOWS_A_PASSAGE
        while True:
            windows = self._client.scores(self._windows, query, min(count, _MOST_MATCHES))
            found = _best_of_each(windows)
            current = self._current(found)
            # Long passages, or those of an ingest that is under way, may have crowded the others out.
            if len(current) >= shortlist.size or len(windows) < count:
                return {id_: score for id_, score in found.items() if id_ in current}
            count *= 4

    def cosines(self, vector: Vectors, ids: list[str]) -> dict[str, float]:
        query = {"vector": records.floats(vector), "filter": {"key": {"$in": ids}}}
        found = _best_of_each(self._client.scores(self._windows, query, _MOST_MATCHES)) if ids else {}
        # A query is approximate, and may miss what a fetch finds.
        missed = self._client.fetch(self._passages, [records.PREFIX + id_ for id_ in ids if id_ not in found])
        entries = [records.entry(id_, metadata, len(vector)) for id_, metadata in missed.items()]
        cosines = best_cosines(vector, [entry.windows for entry in entries])
        return found | {entry.id: cosine for entry, cosine in zip(entries, cosines, strict=True)}

    def read(self, ids: list[str]) -> dict[str, Passage]:
        with self._caching:
            found = {id_: self._cache[id_] for id_ in ids if id_ in self._cache}
        found |= self._downloaded([id_ for id_ in ids if id_ not in found])
        with self._caching:
            # The last used go to the end.
            for id_, passage in found.items():
                self._cache.pop(id_, None)
                self._cache[id_] = passage
            for id_ in list(self._cache)[:-CACHED_PASSAGES]:
                del self._cache[id_]
        return {id_: found[id_] for id_ in ids if id_ in found}

    def _downloaded(self, ids: list[str]) -> dict[str, Passage]:
        found = self._client.select(self._passages, ids, records.PASSAGE_FIELDS)
        # A search may miss some, and finds none of an earlier format.
        missed = [records.PREFIX + id_ for id_ in ids if records.PREFIX + id_ not in found]
        found |= self._client.fetch(self._passages, missed)
        return {id_.removeprefix(records.PREFIX): records.passage(metadata) for id_, metadata in found.items()}


def _best_of_each(windows: dict[str, float]) -> dict[str, float]:
    """Return each passage's highest score. In rising order, a better window overwrites a worse one."""
    return {records.owner(id_): score for id_, score in sorted(windows.items(), key=lambda item: item[1])}
