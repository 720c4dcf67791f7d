"""Recognising a folder that was renamed or moved, even if some of its files were edited too."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from .files import Found, Listing
from .stores.protocol import FileRecord


def after_moves(known: dict[str, FileRecord], found: Listing) -> dict[str, FileRecord]:
    """Return the known files by their real paths, with the files of a moved folder under the new folder."""
    # A folder that is named again has not moved, even if it is missing.
    named = found.folders | found.unreadable
    gone = [
        PurePath(path)
        for path in sorted(known.keys() - found.files.keys())
        if not os.path.lexists(path) and named.isdisjoint([path, *map(str, PurePath(path).parents)])
    ]
    held = defaultdict(list)
    for path in gone:
        for folder in path.parents:
            held[folder].append(path.relative_to(folder))
    moves, known = _likely_moves(gone, known, found), dict(known)
    for (old, new), names in moves:
        names = [name for name in names if str(old / name) in known and str(new / name) not in known]
        if not names:
            continue
        copies = [name for name in names if _is_copy(found.files[str(new / name)], known[str(old / name)])]
        for name in _moved(old, held[old], names, copies):
            if str(old / name) in known and str(new / name) not in known:
                known[str(new / name)] = known.pop(str(old / name))
    return known


def _moved(old: PurePath, held: list[PurePath], names: list[PurePath], copies: list[PurePath]) -> list[PurePath]:
    """Return the files that moved. Of those `old` held, `names` are in the new folder, and `copies` are unchanged."""
    # A folder that is still there may only be unmounted, and then equal names show nothing.
    alike = copies if os.path.lexists(old) else names
    if copies and 2 * len(alike) >= len(held):
        return held
    return alike if copies or 2 * len(alike) > len(held) else []


def _is_copy(file: Found, record: FileRecord) -> bool:
    return content_of(record.digest) in contents_of([file])


def contents_of(files: Iterable[Found]) -> set[str]:
    contents = set()
    for file in files:
        # A file that can't be read is reported when it is indexed.
        with suppress(OSError):
            contents.add(content_of(file.digest()))
    return contents


def content_of(digest: str) -> str:
    """Return the content hash of a digest, without the file reader's version."""
    return digest.partition(":")[2]


def _likely_moves(
    gone: list[PurePath], known: dict[str, FileRecord], found: Listing
) -> list[tuple[tuple[PurePath, PurePath], list[PurePath]]]:
    """Pairs of an old and a new folder, with the files that left one and came to the other. Most files first."""
    new_folders, same_names = defaultdict(list), defaultdict(list)
    for path, file in found.files.items():
        if path not in known:
            name, new = PurePath(path).parts[-file.depth :], PurePath(path).parents[file.depth - 1]
            new_folders[name].append(new)
            same_names[new.name, name].append(new)
    moves = defaultdict(list)
    for old in gone:
        for depth, folder in enumerate(old.parents, 1):
            # Where many folders hold such a file, one that has kept its own name is the one.
            for new in same_names.get((folder.name, old.parts[-depth:])) or new_folders.get(old.parts[-depth:]) or []:
                moves[folder, new].append(PurePath(*old.parts[-depth:]))
    return sorted(moves.items(), key=lambda move: -len(move[1]))
