"""A collection in a Pinecone namespace."""

import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from platformdirs import user_cache_path

from ....documents.passage import Passage
from ....errors import ModelError
from ...terms import TermIds
from ..lock import writer_lock
from ..protocol import FileRecord, Header, Probe, Shortlist, Statistics, StoredPassage, Write, entry_id, version_of
from . import records
from .client import Client
from .contents import CollectionState
from .manifest import FORMAT, Head, Manifest
from .searcher import Searcher
from .writer import Writer

FRESH_SECONDS = 1.0
"""How long a revision is trusted for anything but a search. This saves several requests in each turn."""

# A response may take 4 MB.
_MOST_CANDIDATES = 300


@dataclass(frozen=True)
class _Revision:
    head: Head | None
    contents: CollectionState
    versions: frozenset[str]


class PineconeStore:
    def __init__(self, client: Client, name: str) -> None:
        self.name = name
        self._client = client
        self._namespace = records.namespace(name)
        self._manifest = Manifest(client, name)
        self._searcher = Searcher(client, name, self._current_ids)
        self._loading = threading.Lock()
        self._revision = _Revision(None, CollectionState(), frozenset())
        self._trusted_until = 0.0

    def header(self, fresh: bool = False) -> Header | None:
        head = self._current(fresh).head
        return head.header if head else None

    def files(self) -> dict[str, FileRecord]:
        return dict(self._current().contents.files)

    def statistics(self, terms: TermIds) -> Statistics:
        return self._current().contents.statistics(terms)

    def candidates(self, probe: Probe, shortlists: list[Shortlist]) -> list[StoredPassage]:
        """Download whole records. Only a collection in an earlier format is searched this way."""
        entries: dict[str, StoredPassage] = {}
        for shortlist in shortlists:
            query = records.query(probe, shortlist, {"hansang": {"$eq": True}})
            found = self._client.nearest(self._namespace, query, min(shortlist.size, _MOST_CANDIDATES))
            decoded = (records.entry(id_, metadata, len(probe.vector)) for id_, metadata in found.items())
            entries |= {entry.id: entry for entry in decoded}
        current = self._current_ids(entries)
        return [entry for entry in entries.values() if entry.id in current]

    def remote(self) -> Searcher | None:
        head = self._current().head
        return self._searcher if head and head.format == FORMAT else None

    def passages(self, path: str, numbers: Sequence[int]) -> dict[str, Passage]:
        version = self._current().contents.versions.get(path)
        return self._searcher.read([entry_id(version, number) for number in sorted(numbers)] if version else [])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock out this machine's other writers. `Writer` deals with those of other machines."""
        with writer_lock(user_cache_path("hansang") / "pinecone" / f"{self.name}.lock", self.name):
            try:
                yield
            finally:
                self._trusted_until = 0

    @contextmanager
    def writing(self, embedder: str, dimension: int) -> Iterator[Write]:
        self._client.prepare(dimension)
        writer = Writer(self._client, self.name, embedder, dimension)
        try:
            yield writer.write
        except ModelError:
            # Keep the embeddings that have been paid for.
            writer.finish()
            raise
        writer.finish()

    def drop(self) -> bool:
        if not self._client.exists():
            return False
        existed = self._manifest.remove_head()
        ids = self._client.ids(self._namespace, records.PREFIX)
        self._client.delete(self._namespace, ids)
        windows = records.windows_namespace(self.name)
        self._client.delete(windows, self._client.ids(windows))
        self._manifest.discard_all_but(None)
        return existed or bool(ids)

    def _current_ids(self, ids: Collection[str]) -> set[str]:
        # Unknown ids may belong to a revision that has just been published.
        has_unknown = any(version_of(id_) not in self._revision.versions for id_ in ids)
        versions = self._current(fresh=has_unknown).versions
        return {id_ for id_ in ids if version_of(id_) in versions}

    def _current(self, fresh: bool = False) -> _Revision:
        if fresh or time.monotonic() >= self._trusted_until:
            # Asked outside the lock, so that in an outage searches fail side by side and not one after another.
            head = self._manifest.head()
            with self._loading:
                if head != self._revision.head:
                    head, contents = self._manifest.latest()
                    self._revision = _Revision(head, contents, frozenset(contents.versions.values()))
                self._trusted_until = time.monotonic() + FRESH_SECONDS
        return self._revision
