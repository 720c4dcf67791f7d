"""Changes a collection in Pinecone so that each file is replaced atomically."""

import time
import uuid
from collections import defaultdict

from ....errors import CollectionError
from ..protocol import Change, Keep, Put, RemoveFile, StoredPassage, entry_id, version_of
from . import records
from .client import Client, wait_until
from .contents import CollectionState
from .manifest import FORMAT, Head, Manifest

CHECKPOINT_SECONDS = 30
"""At most this much work is lost to a crash."""
_UPGRADED_AT_ONCE = 200


class Writer:
    """New records are written beside the old. They count once a revision names them, and then the old are deleted."""

    def __init__(self, client: Client, collection: str, embedder: str, dimension: int) -> None:
        self._client, self._collection = client, collection
        self._embedder, self._dimension = embedder, dimension
        self._namespace = records.namespace(collection)
        self._windows = records.windows_namespace(collection)
        self._manifest = Manifest(client, collection)
        self._after_a_crash = bool(self._manifest.claimant())
        self._token = ""
        self._head: Head | None = None
        self._contents = CollectionState()
        # Ids, by namespace.
        self._unconfirmed: defaultdict[str, list[str]] = defaultdict(list)
        self._superseded: defaultdict[str, list[str]] = defaultdict(list)
        self._unpublished_since: float | None = None

    def write(self, changes: list[Change]) -> None:
        self._begin()
        self._unpublished_since = self._unpublished_since or time.monotonic()
        files, versions = self._contents.files, self._contents.versions
        puts = [change for change in changes if isinstance(change, Put)]
        self._remove_files(
            [put.file.path for put in puts] + [gone.path for gone in changes if isinstance(gone, RemoveFile)]
        )
        for change in changes:
            if isinstance(change, Keep) and change.path in files:
                del files[change.path]
                files[change.file.path], versions[change.file.path] = change.file, versions.pop(change.path)
        self._add_files(puts)
        if time.monotonic() - self._unpublished_since >= CHECKPOINT_SECONDS:
            self._publish()

    def finish(self) -> None:
        if (head := self._manifest.head()) and head.format < FORMAT:
            self._begin()
        if self._unpublished_since:
            self._publish()
        if self._after_a_crash:
            self._delete_leftovers()
        if self._token:
            self._manifest.release()

    def _begin(self) -> None:
        """Of two machines that write at once, the later goes on and the earlier stops."""
        if self._token:
            return
        self._token = uuid.uuid4().hex
        self._manifest.claim(self._token, self._dimension)
        self._head, self._contents = self._manifest.latest()
        if self._head and self._head.header.embedder != self._embedder:
            raise self._conflict_error()
        if self._head and self._head.format < FORMAT:
            self._upgrade()

    def _upgrade(self) -> None:
        """Write every passage again from its own record, with no embedding. Searches go on meanwhile."""
        ids = self._ids(list(self._contents.files))
        for at in range(0, len(ids), _UPGRADED_AT_ONCE):
            self._upsert(self._entries(ids[at : at + _UPGRADED_AT_ONCE]))
        self._publish()

    def _ids(self, paths: list[str]) -> list[str]:
        files, versions = self._contents.files, self._contents.versions
        return [
            records.PREFIX + entry_id(versions[path], number)
            for path in paths
            if path in files
            for number in range(files[path].passage_count)
        ]

    def _entries(self, ids: list[str]) -> list[StoredPassage]:
        found = self._client.fetch(self._namespace, ids)
        return [records.entry(id_, metadata, self._dimension) for id_, metadata in found.items()]

    def _remove_files(self, paths: list[str]) -> None:
        files, versions = self._contents.files, self._contents.versions
        ids = self._ids(paths)
        for entry in self._entries(ids):
            self._contents.count(entry.terms, -1)
            self._superseded[self._windows] += records.window_ids(entry)
        self._superseded[self._namespace] += ids
        for path in paths:
            files.pop(path, None)
            versions.pop(path, None)

    def _add_files(self, puts: list[Put]) -> None:
        entries = [entry for put in puts for entry in put.entries]
        for entry in entries:
            self._contents.count(records.kept_terms(entry), 1)
        self._upsert(entries)
        for put in puts:
            self._contents.files[put.file.path] = put.file
            self._contents.versions[put.file.path] = version_of(put.entries[0].id)

    def _upsert(self, entries: list[StoredPassage]) -> None:
        average = self._contents.average_length()
        passages = [records.record(entry, average) for entry in entries]
        windows = [window for entry in entries for window in records.window_records(entry, average)]
        for namespace, made in ((self._namespace, passages), (self._windows, windows)):
            self._client.upsert(namespace, made)
            self._unconfirmed[namespace] += [record["id"] for record in made[-1:]]

    def _publish(self) -> None:
        head = self._manifest.stage(self._contents, self._embedder, self._dimension)
        wait_until(self._all_visible, "Pinecone doesn't show the new passages")
        self._check_claim()
        self._manifest.publish(head)
        for namespace, ids in self._superseded.items():
            self._client.delete(namespace, ids)
        if self._head:
            self._manifest.discard(self._head)
        self._unconfirmed.clear()
        self._superseded.clear()
        self._head, self._unpublished_since = head, None

    def _all_visible(self) -> bool:
        """Check the last record of each write, which is enough since a namespace applies writes in order."""
        return all(len(self._client.fetch(namespace, ids)) == len(ids) for namespace, ids in self._unconfirmed.items())

    def _delete_leftovers(self) -> None:
        """Delete what a writer that died left behind."""
        self._begin()
        current = set(self._contents.versions.values())
        for namespace, prefix in ((self._namespace, records.PREFIX), (self._windows, None)):
            ids = self._client.ids(namespace, prefix)
            self._check_claim()
            leftovers = [id_ for id_ in ids if version_of(id_.removeprefix(records.PREFIX)) not in current]
            self._client.delete(namespace, leftovers)
        self._manifest.discard_all_but(self._head)

    def _check_claim(self) -> None:
        if self._manifest.claimant() != self._token or self._manifest.head() != self._head:
            raise self._conflict_error()

    def _conflict_error(self) -> CollectionError:
        return CollectionError(f'Another machine is writing "{self._collection}". Run this again when it has finished.')
