"""Recognising a folder that was renamed or moved, even if some of its files were edited too."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from .files import Found, Listing
from .stores.protocol import FileRecord


def after_moves(known: dict[str, FileRecord], found: Listing) -> dict[str, FileRecord]:
    """The known files by their real paths, with those of a moved folder under its new one."""
    gone = {PurePath(path) for path in known if path not in found.files and not os.path.lexists(path)}
    known = dict(known)
    for (old, new), names in _likely_moves(gone, known, found):
        held = {path.relative_to(old) for path in gone if path.is_relative_to(old)}
        names = [name for name in names if name in held and str(new / name) not in known]
        is_most = bool(names) and 2 * len(names) >= len(held)
        # A folder that is still there may only be unmounted, so equal names alone don't show a move.
        is_moved = (is_most and not os.path.lexists(old)) or any(
            is_copy(found.files[str(new / name)], known[str(old / name)]) for name in names
        )
        for name in (held if is_most else names) if is_moved else ():
            if str(new / name) not in known:
                known[str(new / name)] = known.pop(str(old / name))
                gone.remove(old / name)
    return known


def is_copy(file: Found, record: FileRecord) -> bool:
    return content_of(record.digest) in contents_of([file])


def contents_of(files: Iterable[Found]) -> set[str]:
    contents = set()
    for file in files:
        # A file that can't be read is reported when it is indexed.
        with suppress(OSError):
            contents.add(content_of(file.digest()))
    return contents


def content_of(digest: str) -> str:
    """Without the reader's version."""
    return digest.partition(":")[2]


def _likely_moves(
    gone: set[PurePath], known: dict[str, FileRecord], found: Listing
) -> list[tuple[tuple[PurePath, PurePath], list[PurePath]]]:
    """Pairs of an old and a new folder, with the files that left one and came to the other. Most files first."""
    new_folders = defaultdict(list)
    for path, file in found.files.items():
        if path not in known:
            new_folders[PurePath(path).parts[-file.depth :]].append(PurePath(path).parents[file.depth - 1])
    moves = defaultdict(list)
    for old in sorted(gone):
        for depth, folder in enumerate(old.parents, 1):
            for new in new_folders.get(old.parts[-depth:], ()):
                moves[folder, new].append(PurePath(*old.parts[-depth:]))
    return sorted(moves.items(), key=lambda move: -len(move[1]))
