"""Bringing an image's `documents/` to a disk that outlives the image. Run this module before the server.

The owner changes the same collection by uploads. So only what has changed in the folder since the last start is
applied, and for each source the later change wins.
"""

import json
import sys
from pathlib import Path

from ..errors import HansangError
from ..settings import settings
from .catalog import DEFAULT, is_in_pinecone
from .files import listing
from .moves import content_of
from .receiving import IncomingFile, receive
from .stores.protocol import check_format
from .sync import remove_files, writable

FORMAT = 1


def apply_changes(folder: Path) -> list[str]:
    """Gives a message for each file that can't be read. The next start tries it again."""
    if is_in_pinecone() or not settings().home_is_shared:
        return []
    state_file = settings().home.expanduser() / "project-documents.json"
    before = _read(state_file)
    found = listing([folder] if folder.exists() else [])
    if found.problems:
        return found.problems
    files = {file.source: file for file in found.files.values()}
    now = {source: content_of(file.digest()) for source, file in files.items()}
    held = _contents()
    # A file that the collection already has is passed too, since a newer reader may have to read it again.
    due = [source for source in now if now[source] != before.get(source) or now[source] == held.get(source)]
    skipped = receive([IncomingFile(files[source].location, source) for source in due], DEFAULT).skipped if due else []
    if gone := {source for source in before.keys() - now.keys() if held.get(source) == before[source]}:
        remove_files(lambda records: [record for record in records if record.source in gone], DEFAULT)
    held = _contents()
    applied = {source: now[source] if now[source] == held.get(source) else before.get(source, "") for source in now}
    if applied != before:
        _write(state_file, applied)
    return skipped


def _contents() -> dict[str, str]:
    store = writable(DEFAULT).store
    return {file.source: content_of(file.digest) for file in store.files().values()} if store.header() else {}


def _read(state_file: Path) -> dict[str, str]:
    if not state_file.exists():
        return {}
    stored = json.loads(state_file.read_text("utf-8"))
    check_format(DEFAULT, stored["format"], FORMAT)
    return dict(stored["contents"])


def _write(state_file: Path, contents: dict[str, str]) -> None:
    # Instances may start at once, or be killed midway.
    with writable(DEFAULT).store.locked():
        draft = state_file.with_suffix(".draft")
        draft.write_text(json.dumps({"format": FORMAT, "contents": contents}), "utf-8")
        draft.replace(state_file)


if __name__ == "__main__":
    try:
        problems = apply_changes(Path("documents"))
    except (HansangError, OSError) as error:
        problems = [str(error)]
    for problem in problems:
        print(f"documents/ is not served in full. {problem}", file=sys.stderr)
