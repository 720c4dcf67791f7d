"""A file's three names.

Its path is stored as the user named it. Its real path, with links to folders followed as they point now, says which
stored file it is. Its source is the end of its path, which citations show.

An upload from a browser has no path, so its source stands in, behind a prefix.
"""

import os
import sys
from pathlib import Path, PurePath

from ..text.language import normalized

UPLOAD = "upload:"


def as_named(path: Path) -> Path:
    """Make the path absolute but keep its links, even a link by which the shell entered the current folder."""
    path = path.expanduser()
    for current in (os.environ.get("PWD", ""), ""):
        named = Path(os.path.normpath(Path(current, path).absolute()))
        # PWD may be out of date, and ".." after a link leads elsewhere than it reads.
        if os.path.realpath(named) == os.path.realpath(path):
            return named
    return Path(os.path.realpath(path))


def path_key(path: PurePath) -> str:
    """Return the path as valid Unicode, even if the name on disk is not."""
    text = os.fsencode(path).decode("utf-8", "backslashreplace")
    # Only on macOS do a composed and a decomposed name mean the same file.
    return normalized(text) if sys.platform == "darwin" else text


def real_folder(path: str) -> str:
    return path_key(PurePath(os.path.realpath(path)))


def real_file(path: str) -> str:
    """Follow links to folders only. A link to a file counts as a file of its own."""
    named = PurePath(path)
    return str(PurePath(real_folder(str(named.parent)), named.name))


def source_of(path: str, depth: int) -> str:
    return normalized("/".join(PurePath(path).parts[1:][-depth:]))


def depth_of(source: str) -> int:
    return source.count("/") + 1
