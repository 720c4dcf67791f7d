"""Bringing a collection into step with files."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..documents import read_passages
from ..errors import CollectionError, DocumentError
from ..settings import settings
from .catalog import DEFAULT, SAMPLE, named
from .collection import check_dimension
from .embedders import query_vector
from .files import Found, Listing, listing
from .indexing import BATCH, ReadFile, indexed
from .stores.protocol import Change, FileRecord, Keep, Remove, Store, Write

Progress = Callable[[float, float], None]
"""Told how much of the work is done, and how much there is, in files."""


@dataclass
class Report:
    """What a sync did. The lists hold sources."""

    embedder: str
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    passages: int = 0
    """How many were written."""
    unsupported: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A message for each file or folder that could not be read. What the collection held of it stays."""


def _quiet(done: float, total: float) -> None:
    pass


def sync(paths: Iterable[Path | str], collection: str = DEFAULT, progress: Progress = _quiet) -> Report:
    """Index what is new or changed under `paths`, and forget the files that have left those folders."""
    store = named(collection).store
    if store.name == SAMPLE:
        raise CollectionError(f'"{SAMPLE}" holds the bundled documents. Choose another name with --collection.')
    found = listing([Path(path) for path in paths])
    return _sync(found, store, settings().embeddings, found.lost, progress)


def mirror(folder: Path, store: Store) -> None:
    """Make the store hold this folder and nothing else, by the local model."""
    found = listing([folder])
    _sync(found, store, "local", lambda path: path not in found.files, _quiet)


def holds_exactly(folder: Path, store: Store) -> bool:
    """By content, wherever the folder was when it was indexed."""
    held = {(file.source, file.digest) for file in store.files().values()} if store.header() else None
    return held == {(file.source, file.digest()) for file in listing([folder]).files.values()}


def _sync(found: Listing, store: Store, embedder: str, lost: Callable[[str], bool], progress: Progress) -> Report:
    with store.locked():
        header = store.header()
        known = store.files() if header else {}
        report = Report(header.embedder if header else embedder, unsupported=found.unsupported, skipped=found.problems)
        changes, stale = _compare(found, known, lost, report)
        if not header and not stale:
            return report
        dimension = header.dimension if header and not stale else len(query_vector(report.embedder, "dimension"))
        if header:
            check_dimension(store.name, header, dimension)
        with store.writing(report.embedder, dimension) as write:
            _index(stale, known, write, report, progress)
            # Last, so that a renamed file is never missing from the collection.
            if changes:
                write(changes)
    return report


def _compare(
    found: Listing, known: dict[str, FileRecord], lost: Callable[[str], bool], report: Report
) -> tuple[list[Change], list[Found]]:
    """The changes that need no embedding, and the files that do."""
    unlisted = {path: file for path, file in known.items() if path not in found.files}
    movable = {(file.source, file.digest): file for file in unlisted.values() if not os.path.lexists(file.path)}
    changes: list[Change] = []
    stale: list[Found] = []
    for file in found.files.values():
        record = known.get(file.path)
        if record and len(record.source) > len(file.source):
            # It was ingested with a wider folder, whose name for it says more.
            file = replace(file, source=record.source)
        try:
            stamp = file.stamp()
            if record and (record.source, record.stamp) == (file.source, stamp):
                report.unchanged += 1
                continue
            content = file.source, file.digest()
        except OSError as error:
            report.skipped.append(f"{file.source}: {error.strerror}.")
            continue
        record = record or movable.pop(content, None)
        if record and (record.source, record.digest) == content:
            changes.append(Keep(record.path, replace(record, path=file.path, stamp=stamp)))
            unlisted.pop(record.path, None)
            report.unchanged += 1
        else:
            stale.append(file)
    for path in filter(lost, unlisted):
        changes.append(Remove(path))
        report.removed.append(known[path].source)
    return changes, stale


def _index(stale: list[Found], known: dict[str, FileRecord], write: Write, report: Report, progress: Progress) -> None:
    """Small files are embedded and written several at a time."""
    batch: list[ReadFile] = []
    for number, file in enumerate(stale, 1):
        try:
            # The stamp comes first: an edit made while the file is being read is then caught next time.
            stamp, digest = file.stamp(), file.digest()
            batch.append(ReadFile(file.path, file.source, stamp, digest, read_passages(file.location, file.source)))
            (report.replaced if file.path in known else report.added).append(file.source)
        except DocumentError as error:
            report.skipped.append(str(error))
        except OSError as error:
            report.skipped.append(f"{file.source}: {error.strerror}.")
        passages = sum(len(read.passages) for read in batch)
        if batch and (passages >= BATCH or number == len(stale)):
            write([*indexed(batch, report.embedder, partial(_advance, progress, number, len(batch), len(stale)))])
            report.passages += passages
            batch = []
    progress(len(stale), len(stale))


def _advance(progress: Progress, read: int, in_batch: int, files: int, embedded: int, passages: int) -> None:
    progress(read - in_batch * (1 - embedded / passages), files)
