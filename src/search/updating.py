"""Updates a store to match a listing of files."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

from ..documents import read_passages
from ..errors import DocumentError
from .collection import check_dimension
from .embedders import dimension_of
from .files import Found, Listing
from .indexing import BATCH, ReadFile, indexed
from .planning import SyncPlan, planned
from .stores.protocol import FileRecord, RemoveFile, Store, Write
from .textless_pictures import skip_if_textless

Progress = Callable[[float, float], None]
"""This is called with the number of files that are done, and the total."""
Reading = Callable[[str], object]
"""This is called with the source of each file before it is read."""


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
    """A message for each file or folder that could not be read, or is mostly gone. Its passages stay."""
    warnings: list[str] = field(default_factory=list)
    """A message for each file that was read only in part."""
    pictures: list[str] = field(default_factory=list)
    """A message for each new picture that gave no text."""


def ignore_progress(done: float, total: float) -> None:
    pass


def update(store: Store, found: Listing, embedder: str, prune: bool, progress: Progress = ignore_progress) -> Report:
    """`embedder` is for a new collection. With `prune`, files that are not in the listing leave, wherever they are."""
    with store.locked():
        header = store.header(fresh=True)
        plan = planned(found, store.files().values() if header else (), prune)
        report = report_for(plan, found, header.embedder if header else embedder)
        apply_plan(plan, store, report, progress)
    return report


def report_for(plan: SyncPlan, found: Listing, embedder: str) -> Report:
    """Start a report with what is known before any file is read."""
    return Report(
        embedder,
        removed=[record.source for record in plan.remove],
        unchanged=plan.unchanged,
        unsupported=found.unsupported,
        missing=[record.source for record in plan.missing],
        skipped=found.problems + plan.problems,
    )


def apply_plan(
    plan: SyncPlan, store: Store, report: Report, progress: Progress, reading: Reading = lambda source: None
) -> None:
    """Apply the plan. The caller must have held the store's lock since before it made the plan."""
    header = store.header()
    if not header and not plan.index:
        return
    dimension = header.dimension if header and not plan.index else dimension_of(report.embedder)
    if header:
        check_dimension(store.name, header, dimension)
    with store.writing(report.embedder, dimension) as write:
        written = _index(plan.index, write, report, progress, reading)
        # Last, so that a renamed file is never missing from the collection.
        removals = [RemoveFile(record.path) for record in plan.remove if record.path not in written]
        if plan.keep or removals:
            write([*removals, *plan.keep])


def _index(
    files: list[tuple[Found, list[FileRecord]]], write: Write, report: Report, progress: Progress, reading: Reading
) -> set[str]:
    """Gives the paths that it wrote. Small files are embedded and written several at a time."""
    written: set[str] = set()
    batch: list[ReadFile] = []
    old_paths: list[RemoveFile] = []
    for number, (file, old) in enumerate(files, 1):
        reading(file.source)
        try:
            batch.append(_read(file, report))
            (report.replaced if old else report.added).append(file.source)
            # Another file may have been written to an old path already.
            old_paths += map(RemoveFile, {record.path for record in old} - written - {file.path})
        except (DocumentError, OSError) as error:
            message = f"{file.source}: {error.strerror}." if isinstance(error, OSError) else str(error)
            (report.pictures if file.is_picture and not old else report.skipped).append(message)
        passages = sum(len(read.passages) for read in batch)
        if batch and (passages >= BATCH or number == len(files)):
            on_embedded = partial(_report_progress, progress, number, len(batch), len(files))
            write([*old_paths, *indexed(batch, report.embedder, on_embedded)])
            report.passages += passages
            written |= {read.path for read in batch}
            batch, old_paths = [], []
    progress(len(files), len(files))
    return written


def _read(file: Found, report: Report) -> ReadFile:
    stamp = file.stamp()
    with skip_if_textless(file) if file.is_picture else nullcontext():
        passages = read_passages(file.location, file.source, report.warnings.append)
    digest = file.digest()
    # A file that was edited while it was being read must not pass for unchanged next time.
    return ReadFile(file.path, file.source, stamp, digest if file.stamp() == stamp else "", passages)


def _report_progress(progress: Progress, read: int, in_batch: int, files: int, embedded: int, passages: int) -> None:
    progress(read - in_batch * (1 - embedded / passages), files)
