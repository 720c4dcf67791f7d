"""A running server's collections. A sync is planned here, where the files are, and the server reads what it lacks."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx

from ..errors import CollectionError, SettingsError
from ..search.catalog import DEFAULT
from ..search.files import Found, Listing, listing, version_for
from ..search.paths import depth_of, real_file
from ..search.planning import SyncPlan, planned
from ..search.receiving import MOST_BYTES, MOST_FILES
from ..search.results import Summary
from ..search.stores.protocol import FileRecord
from ..search.sync import files_named
from ..search.updating import Report, report_for
from ..server.addresses import is_loopback
from .remote import explained, json_of, key_for, path_segment

Progress = Callable[[float, float, str], None]
"""Takes the number of files done, the total, and a description of the current step."""
Change = tuple[Found, list[FileRecord]]
"""A file to send, and the records that it replaces."""

SECONDS_BETWEEN_POLLS = 0.3
FAILED_POLLS = 10
"""In a row, before the server is given up on."""


class RemoteCollections:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._overview = self._call("GET")
        self.embedder: str = self._overview["embedder"]

    def summaries(self) -> list[Summary]:
        return [Summary(**each) for each in self._overview["collections"]]

    def files(self, collection: str | None) -> list[FileRecord]:
        contents = self._call("GET", collection or DEFAULT)
        if not contents["embedder"]:
            raise CollectionError(f'There is no collection "{contents["name"]}". See `hansang collections list --url`.')
        return list(map(_record, contents["files"]))

    def forget(self, paths: Iterable[str], collection: str) -> list[str]:
        return self._remove_files(files_named(paths, self.files(collection)), collection)

    def remove(self, collection: str) -> None:
        self._call("DELETE", collection)

    def sync(self, paths: list[Path], collection: str, progress: Progress, prune: bool) -> Report:
        if cause := self._overview["refusal"]:
            raise CollectionError(cause)
        found, contents = listing(paths), self._call("GET", collection)
        plan = planned(found, map(_record, contents["files"]), prune, lambda path: _is_foreign(path, found))
        report = report_for(plan, found, contents["embedder"] or self.embedder)
        changes = plan.index + _moved(plan, found)
        report.unchanged -= len(changes) - len(plan.index)
        done, written = 0, set()
        for batch in _batches(changes, report):
            part = self._upload(batch, collection, _batch_progress(progress, done, len(batch), len(changes)))
            written |= _add_to_report(part, batch, report)
            done += len(batch)
        # Last, so that a renamed file is never missing from the collection.
        if gone := [record for record in plan.remove if record.path not in written]:
            self._remove_files(gone, collection)
        return report

    def _remove_files(self, files: list[FileRecord], collection: str) -> list[str]:
        return list(self._call("POST", collection, "forget", json={"paths": [file.path for file in files]}))

    def _upload(self, batch: list[Change], collection: str, progress: Callable[[float, str], None]) -> Report:
        abouts = [
            {"source": new.source, "path": new.path, "replaces": old[0].path if old else ""} for new, old in batch
        ]
        with ExitStack() as opened:
            # Numbered, since files from different folders may have one name.
            files = [
                ("files", (f"{number}{file.location.suffix[:10]}", opened.enter_context(file.location.open("rb"))))
                for number, (file, _) in enumerate(batch)
            ]
            form = httpx.Request("POST", "", files=files, data={"about": list(map(json.dumps, abouts))})
            job = self._call(
                "POST", collection, "uploads", content=_chunks_with_progress(form, progress), headers=form.headers
            )
        failures = 0
        while not (job["report"] or job["error"]):
            step = job["step"]
            progress(step["share"], f"Reading {step['file']}" if step["stage"] == "reading" else step["stage"].title())
            time.sleep(SECONDS_BETWEEN_POLLS * (1 + failures))
            try:
                job, failures = self._call("GET", collection, "uploads", job["id"]), 0
            except (httpx.HTTPError, SettingsError):  # A proxy may answer with its own page while an instance restarts.
                failures += 1
                if failures == FAILED_POLLS:
                    raise
        if job["error"]:
            raise CollectionError(job["error"])
        return Report(**job["report"])

    def _call(self, method: str, *parts: str, **options: Any) -> Any:
        path = "/".join(["/owner/documents", *map(path_segment, parts)])
        return json_of(self._http.request(method, path, **options))


@contextmanager
def collections_at(url: str) -> Iterator[RemoteCollections]:
    headers = {"x-api-key": key} if (key := key_for(url)) else {}
    # With a transport of its own, the client ignores HTTP_PROXY, which would get this machine's key unencrypted.
    transport = httpx.HTTPTransport() if is_loopback(httpx.URL(url).host) else None
    timeout = httpx.Timeout(300, connect=10)
    with explained(url), httpx.Client(base_url=url, headers=headers, timeout=timeout, transport=transport) as http:
        yield RemoteCollections(http)


def _record(file: dict[str, Any]) -> FileRecord:
    """The server has its own readers, so it decides whether a file must be read again."""
    version = version_for(file["source"]) if file["is_current"] else ""
    return FileRecord(file["path"], file["source"], "", f"{version}:{file['content']}", "", {"en": file["passages"]})


def _is_foreign(path: str, found: Listing) -> bool:
    """Whether another machine probably sent the file, so that its absence here does not mean it was deleted."""
    return not os.path.lexists(path) and not found.lost(real_file(path))


def _moved(plan: SyncPlan, found: Listing) -> list[Change]:
    """Return the files that have moved. They are sent again, but the server only notes their new paths."""
    by_path = {file.path: file for file in found.files.values()}
    moves = [keep for keep in plan.keep if keep.path != keep.file.path and keep.file.path in by_path]
    return [(replace(by_path[keep.file.path], depth=depth_of(keep.file.source)), []) for keep in moves]


def _batches(changes: list[Change], report: Report) -> Iterator[list[Change]]:
    """Split the changes into batches that fit one upload. A file that can't be sent is reported."""
    batch: list[Change] = []
    room = MOST_BYTES
    for file, old in changes:
        try:
            size = file.size()
            file.location.open("rb").close()
            cause = f"it is too large: {size / 1e6:,.1f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB. Split it"
        except OSError as error:
            size, cause = MOST_BYTES + 1, str(error.strerror)
        if size > MOST_BYTES:
            (report.pictures if file.is_picture and not old else report.skipped).append(f"{file.source}: {cause}.")
            continue
        if size > room or len(batch) == MOST_FILES:
            yield batch
            batch, room = [], MOST_BYTES
        batch.append((file, old))
        room -= size
    if batch:
        yield batch


def _batch_progress(progress: Progress, done: int, count: int, total: int) -> Callable[[float, str], None]:
    return lambda share, doing: progress(done + share * count, total, doing)


def _chunks_with_progress(form: httpx.Request, progress: Callable[[float, str], None]) -> Iterator[bytes]:
    sent, size = 0, int(form.headers["content-length"])
    assert isinstance(form.stream, httpx.SyncByteStream)
    for chunk in form.stream:
        sent += len(chunk)
        progress(0, f"Sending {sent / 1e6:,.1f} of {size / 1e6:,.1f} MB")
        yield chunk


def _add_to_report(part: Report, batch: list[Change], report: Report) -> set[str]:
    """Add one batch's report to the whole. Return the paths that were written."""
    report.embedder = part.embedder
    report.added += part.added
    report.replaced += part.replaced
    report.unchanged += part.unchanged
    report.passages += part.passages
    report.skipped += part.skipped
    report.warnings += part.warnings
    report.pictures += part.pictures
    return {file.path for file, _ in batch if file.source in part.added + part.replaced}
