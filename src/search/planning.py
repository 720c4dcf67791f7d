"""Deciding what a sync changes: which files are indexed, kept and removed, and under which sources."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from ..documents import TEXT_SUFFIXES
from ..text.language import normalized
from .files import Found, Listing
from .moves import after_moves, content_of, contents_of
from .paths import UPLOAD, depth_of, real_file
from .stores.protocol import FileRecord, Keep

MOSTLY_GONE = (
    "{folder}: {gone} of its {held} files are gone or empty, as when a drive is not mounted, so none was removed. "
    "If you removed them yourself, ingest with --prune and name every folder that the collection should keep."
)


@dataclass
class SyncPlan:
    index: list[tuple[Found, list[FileRecord]]] = field(default_factory=list)
    """Each with the records that it replaces."""
    keep: list[Keep] = field(default_factory=list)
    remove: list[FileRecord] = field(default_factory=list)
    unchanged: int = 0
    missing: list[FileRecord] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def planned(
    found: Listing, records: Iterable[FileRecord], prune: bool, is_foreign: Callable[[str], bool] = lambda path: False
) -> SyncPlan:
    """Plan a sync. Uploads, and files with another machine's paths, are identified by their sources alone."""
    plan = SyncPlan()
    same_file, by_source = _identified(records, is_foreign)
    known = after_moves({path: first for path, (first, *_) in same_file.items()}, found)
    gone = {path for path in known if found.lost(path)}
    # A new picture may have no text, and so doesn't show that a folder is the one that was meant.
    documents = {path for path, file in found.files.items() if path in known or not file.is_picture}
    # A mistyped path must not empty a collection.
    prunes = prune and documents and not found.problems
    if prunes:
        gone = known.keys() - found.files.keys()
    others = {path: record for path, record in known.items() if path not in found.files and path not in gone}
    if not found.problems:
        plan.missing = [record for record in others.values() if not os.path.lexists(record.path)]
    blank: set[str] = set()
    for path, file in _with_sources(found.files, known, others.values()).items():
        same_source = by_source.pop(file.source, None)
        old = [record for record in (known.get(path), same_source) if record]
        try:
            if _add_to_plan(file, old, plan) and path in known and _was_emptied(file, prune):
                # A failed copy leaves no bytes at all. White space was saved on purpose.
                (blank if file.size() else gone).add(path)
        except OSError as error:
            if file.is_picture and path not in known:
                plan.index.append((file, []))  # It is reported with the other pictures.
            else:
                plan.problems.append(f"{file.source}: {error.strerror}.")
    if not prune or found.problems:
        gone -= _protected(gone, known, found, documents, plan.problems)
    plan.remove = [known[path] for path in sorted(gone | blank)]
    if prunes:
        # An upload has no folder that could be named to keep it.
        plan.remove += [record for record in by_source.values() if not record.path.startswith(UPLOAD)]
    # A link may have been repointed to a folder that the collection holds too.
    plan.remove += [record for path in sorted(gone | found.files.keys()) for record in same_file[path][1:]]
    return plan


def _identified(
    records: Iterable[FileRecord], is_foreign: Callable[[str], bool]
) -> tuple[defaultdict[str, list[FileRecord]], dict[str, FileRecord]]:
    """Split the records into those identified by their real paths and those identified by their sources."""
    same_file, by_source = defaultdict(list), {}
    for record in records:
        if record.path.startswith(UPLOAD) or is_foreign(record.path):
            by_source[record.source] = record
        else:
            same_file[real_file(record.path)].append(record)
    return same_file, by_source


def _with_sources(
    files: dict[str, Found], known: dict[str, FileRecord], others: Iterable[FileRecord]
) -> dict[str, Found]:
    """Make each source unique, by adding the folders above the file."""
    files = {path: _as_known(path, file, known.get(path)) for path, file in files.items()}
    taken = {record.source: normalized(record.path) for record in others}
    while True:
        holders = defaultdict(set, {source: {path} for source, path in taken.items()})
        for file in files.values():
            holders[file.source].add(normalized(file.path))
        shared = {
            path: replace(file, depth=file.depth + 1)
            for path, file in files.items()
            if len(holders[file.source]) > 1 and file.depth < len(PurePath(file.path).parents)
        }
        if not shared:
            return files
        files |= shared


def _as_known(real_path: str, file: Found, record: FileRecord | None) -> Found:
    if not record:
        return file
    # A path through a link is kept, since the link may be repointed later.
    is_linked = file.path == real_path != record.path and real_file(record.path) == real_path
    # A source from a wider folder says more.
    return replace(file, path=record.path if is_linked else file.path, depth=max(file.depth, depth_of(record.source)))


def _add_to_plan(file: Found, old: list[FileRecord], plan: SyncPlan) -> bool:
    """Add the file to the plan, and say whether it must be indexed."""
    stamp, record = file.stamp(), old[0] if len(old) == 1 else None
    if not record or record.source != file.source or (record.stamp != stamp and not file.was_read_as(record.digest)):
        plan.index.append((file, old))
        return True
    if (record.path, record.stamp) != (file.path, stamp):
        plan.keep.append(Keep(record.path, replace(record, path=file.path, stamp=stamp)))
    plan.unchanged += 1
    return False


def _was_emptied(file: Found, prune: bool) -> bool:
    """Tell whether the user emptied the file. Only text can be saved empty: an empty PDF is damaged."""
    return (prune or file.location.suffix.lower() in TEXT_SUFFIXES) and file.is_blank()


def _protected(
    gone: set[str], known: dict[str, FileRecord], found: Listing, documents: set[str], problems: list[str]
) -> set[str]:
    """Return the missing files that must not be removed, because their folder looks like an unmounted drive."""
    if not gone:
        return set()
    folders = found.folders | found.empty
    before, now = _by_folder(known, folders), _by_folder(documents - gone, folders)
    halved = {folder: held for folder, held in before.items() if len(held) >= 2 * len(now[folder])}
    # This reads every new file, so it waits until a folder is in doubt.
    copies = contents_of(file for path, file in found.files.items() if path not in known) if halved else set()
    protected: set[str] = set()
    for folder, held in sorted(halved.items()):
        new_names = {PurePath(path).name for path in now[folder] - held}
        lost = {
            path
            for path in held & gone
            if PurePath(path).name not in new_names and content_of(known[path].digest) not in copies
        }
        if 2 * len(lost) > len(held) and not lost <= protected:
            problems.append(MOSTLY_GONE.format(folder=folder, gone=len(lost), held=len(held)))
            protected |= lost
    return protected


def _by_folder(paths: Iterable[str], folders: set[str]) -> defaultdict[str, set[str]]:
    under = defaultdict(set)
    for path in paths:
        for folder in folders.intersection(map(str, PurePath(path).parents)):
            under[folder].add(path)
    return under
