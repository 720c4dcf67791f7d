"""Bringing a store into step with a listing of files."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from ..documents import read_passages
from ..errors import DocumentError
from .collection import check_dimension
from .embedders import query_vector
from .files import Found, Listing
from .indexing import BATCH, ReadFile, indexed
from .stores.protocol import FileRecord, Keep, Remove, Store, Write

Progress = Callable[[float, float], None]
"""Told how much of the work is done, and how much there is, in files."""


@dataclass
class Report:
    """What a sync did. Files are named by their sources."""

    embedder: str
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    passages: int = 0
    """How many were written."""
    unsupported: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Files that are gone from some other place than the folders of this sync, and so were kept."""
    skipped: list[str] = field(default_factory=list)
    """A message for each file or folder that could not be read. What the collection held of it stays."""
    warnings: list[str] = field(default_factory=list)
    """A message for each file that was read only in part."""


def quiet(done: float, total: float) -> None:
    pass


def update(store: Store, found: Listing, embedder: str, prune: bool, progress: Progress = quiet) -> Report:
    """`embedder` is for a new collection. With `prune`, files that are not in the listing leave, wherever they are."""
    with store.locked():
        header = store.header(fresh=True)
        known = store.files() if header else {}
        report = Report(header.embedder if header else embedder, unsupported=found.unsupported)
        report.skipped += found.problems
        stale, kept, unlisted = _compare(found, known, report)
        removals = _removals(found, unlisted, prune, report)
        if not header and not stale:
            return report
        dimension = header.dimension if header and not stale else len(query_vector(report.embedder, "dimension"))
        if header:
            check_dimension(store.name, header, dimension)
        with store.writing(report.embedder, dimension) as write:
            _index(stale, known, write, report, progress)
            # Last, so that a renamed file is never missing from the collection.
            if kept or removals:
                write([*kept, *removals])
    return report


def _compare(
    found: Listing, known: dict[str, FileRecord], report: Report
) -> tuple[list[Found], list[Keep], list[FileRecord]]:
    """The files to index, those that were only touched or moved, and the known ones that were not found."""
    unlisted = {path: file for path, file in known.items() if path not in found.files}
    movable = {(file.source, file.digest): file for file in unlisted.values() if not os.path.lexists(file.path)}
    stale: list[Found] = []
    kept: list[Keep] = []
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
            content = file.source, file.digest() if record or movable else ""
        except OSError as error:
            report.skipped.append(f"{file.source}: {error.strerror}.")
            continue
        record = record or movable.pop(content, None)
        if record and (record.source, record.digest) == content:
            kept.append(Keep(record.path, replace(record, path=file.path, stamp=stamp)))
            unlisted.pop(record.path, None)
            report.unchanged += 1
        else:
            stale.append(file)
    return stale, kept, list(unlisted.values())


def _removals(found: Listing, unlisted: list[FileRecord], prune: bool, report: Report) -> list[Remove]:
    removals = []
    for file in unlisted:
        # A mistyped path must not empty a collection.
        if found.lost(file.path) or (prune and found.files and not found.problems):
            removals.append(Remove(file.path))
            report.removed.append(file.source)
        elif not found.problems and not os.path.lexists(file.path):
            report.missing.append(file.source)
    return removals


def _index(stale: list[Found], known: dict[str, FileRecord], write: Write, report: Report, progress: Progress) -> None:
    """Small files are embedded and written several at a time."""
    batch: list[ReadFile] = []
    for number, file in enumerate(stale, 1):
        try:
            if file.path in known and file.is_blank():
                write([Remove(file.path)])
                report.removed.append(file.source)
            batch.append(_read(file, report))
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


def _read(file: Found, report: Report) -> ReadFile:
    stamp = file.stamp()
    passages = read_passages(file.location, file.source, report.warnings.append)
    digest = file.digest()
    # A file that was edited while it was being read must not pass for unchanged next time.
    return ReadFile(file.path, file.source, stamp, digest if file.stamp() == stamp else "", passages)


def _advance(progress: Progress, read: int, in_batch: int, files: int, embedded: int, passages: int) -> None:
    progress(read - in_batch * (1 - embedded / passages), files)
