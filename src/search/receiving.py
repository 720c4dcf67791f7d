"""Adding files that come with their sources, as uploads do. Each replaces the file that has its source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..documents.limits import MAX_FILE_BYTES
from ..errors import DocumentError
from ..settings import settings
from ..text.language import normalized
from .files import Found, Listing
from .paths import UPLOAD
from .planning import SyncPlan
from .stores.protocol import FileRecord, Keep
from .sync import writable
from .updating import Progress, Reading, Report, apply_plan, ignore_progress, report_for

MOST_FILES, MOST_BYTES = 100, MAX_FILE_BYTES
"""In one upload."""
LONGEST_SOURCE = 500


@dataclass(frozen=True)
class IncomingFile:
    location: Path
    name: str
    """The source to give it, with any folders. It is a label, and nothing is opened by it."""
    path: str = ""
    """Where the sender has it, by which the sender's next sync knows it."""
    replaces: str = ""
    """The stored path of a file with another source, whose place it takes."""


@dataclass(frozen=True)
class _Labelled(Found):
    label: str

    @property
    def source(self) -> str:
        return self.label


def receive(
    files: Sequence[IncomingFile],
    collection: str,
    progress: Progress = ignore_progress,
    reading: Reading = lambda source: None,
) -> Report:
    store = writable(collection).store
    with store.locked():
        header = store.header(fresh=True)
        plan = _planned(files, store.files() if header else {})
        report = report_for(plan, Listing(), header.embedder if header else settings().embeddings)
        apply_plan(plan, store, report, progress, reading)
    return report


def source_from(name: str) -> str:
    parts = re.sub(r"[\x00-\x1f\x7f]", " ", normalized(name)).split("/")
    source = "/".join(part for part in parts if part not in ("", ".", ".."))
    if not 0 < len(source) <= LONGEST_SOURCE:
        raise DocumentError(f"{name[:80]}: a name has 1 to {LONGEST_SOURCE} characters, with its folders. Rename it.")
    return source


def _planned(files: Sequence[IncomingFile], held: dict[str, FileRecord]) -> SyncPlan:
    plan, sources, paths = SyncPlan(), set(), set()
    by_source = {record.source: record for record in held.values()}
    for incoming in files:
        try:
            source = source_from(incoming.name)
        except DocumentError as error:
            plan.problems.append(str(error))
            continue
        same_source = by_source.get(source)
        # A file from a folder stays that folder's, so that the next sync doesn't add it a second time.
        path = incoming.path or (same_source.path if same_source else UPLOAD + source)
        if source in sources or path in paths:
            plan.problems.append(f"{source}: it was sent twice, and only the first was taken.")
            continue
        sources.add(source)
        paths.add(path)
        file = _Labelled(incoming.location, path, 0, source)
        old = [record for record in (same_source, held.get(path), held.get(incoming.replaces)) if record]
        if same_source and all(record is same_source for record in old) and file.was_read_as(same_source.digest):
            plan.unchanged += 1
            if path != same_source.path:
                plan.keep.append(Keep(same_source.path, replace(same_source, path=path)))
        else:
            plan.index.append((file, old))
    return plan
