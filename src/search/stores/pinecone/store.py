"""A collection in a Pinecone namespace."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from platformdirs import user_cache_path

from ....documents.passage import Passage
from ....errors import ModelError
from ...terms import TermIds
from ..lock import writer_lock
from ..protocol import Entry, FileRecord, Header, Probe, Shortlist, Statistics, Write, entry_id, version_of
from . import records
from .client import Client, Metadata
from .contents import Contents
from .ledger import Head, Ledger
from .writer import Writer

FRESH_SECONDS = 1.0
"""How long a revision is trusted for anything but a search, which spares a turn several requests."""

# A response may take 4 MB.
_MOST_CANDIDATES = 300
# Pinecone refuses a dense vector of zeros.
_LEAST_DENSE_SHARE = 0.001


@dataclass(frozen=True)
class _Revision:
    head: Head | None
    contents: Contents
    versions: frozenset[str]


class PineconeStore:
    def __init__(self, client: Client, name: str) -> None:
        self.name = name
        self._client = client
        self._namespace = records.namespace(name)
        self._ledger = Ledger(client, name)
        self._loading = threading.Lock()
        self._revision = _Revision(None, Contents(), frozenset())
        self._trusted_until = 0.0

    def header(self, fresh: bool = False) -> Header | None:
        head = self._current(fresh).head
        return head.header if head else None

    def files(self) -> dict[str, FileRecord]:
        return dict(self._current().contents.files)

    def statistics(self, terms: TermIds) -> Statistics:
        return self._current().contents.statistics(terms)

    def candidates(self, probe: Probe, shortlists: list[Shortlist]) -> list[Entry]:
        found = {id_: metadata for one in shortlists for id_, metadata in self._nearest(probe, one).items()}
        entries = [records.entry(id_, metadata, len(probe.vector)) for id_, metadata in found.items()]
        # Strangers may belong to a revision that has just been published.
        strangers = any(version_of(entry.id) not in self._revision.versions for entry in entries)
        versions = self._current(fresh=strangers).versions
        return [entry for entry in entries if version_of(entry.id) in versions]

    def passages(self, path: str, numbers: Sequence[int]) -> dict[str, Passage]:
        version = self._current().contents.versions.get(path)
        ids = [records.PREFIX + entry_id(version, number) for number in sorted(numbers)] if version else []
        found = self._client.fetch(self._namespace, ids)
        return {id_.removeprefix(records.PREFIX): records.passage(found[id_]) for id_ in ids if id_ in found}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Orders the writers of this machine; `Writer` deals with those of others."""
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
        existed = self._ledger.withdraw()
        ids = self._client.ids(self._namespace, records.PREFIX)
        self._client.delete(self._namespace, ids)
        self._ledger.discard_all_but(None)
        return existed or bool(ids)

    def _nearest(self, probe: Probe, shortlist: Shortlist) -> dict[str, Metadata]:
        dense = records.floats(probe.vector * max(1 - shortlist.keyword_share, _LEAST_DENSE_SHARE))
        sparse = records.sparse(probe.terms, probe.weights * shortlist.keyword_share)
        where: Metadata = {"hansang": {"$eq": True}}
        if shortlist.language:
            where["language"] = {"$eq": shortlist.language}
        if shortlist.sources:
            where["source"] = {"$in": list(shortlist.sources)}
        return self._client.nearest(self._namespace, dense, sparse, min(shortlist.size, _MOST_CANDIDATES), where)

    def _current(self, fresh: bool = False) -> _Revision:
        if fresh or time.monotonic() >= self._trusted_until:
            # Asked outside the lock, so that in an outage searches fail side by side and not one after another.
            head = self._ledger.head()
            with self._loading:
                if head != self._revision.head:
                    head, contents = self._ledger.latest()
                    self._revision = _Revision(head, contents, frozenset(contents.versions.values()))
                self._trusted_until = time.monotonic() + FRESH_SECONDS
        return self._revision
