"""Finding the files under the paths that a user names."""

import codecs
import errno
import hashlib
import os
import stat
import sys
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..documents import READER_VERSION, SUFFIXES
from ..language import normalized

# Raise the last number when the same passages would give other terms or vectors: the next ingest then redoes them.
_VERSION = f"{READER_VERSION}.2"
_LONGEST_BLANK = 1024
# Hidden files, Office's lock files, and what macOS adds to an archive.
_HIDDEN = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class Found:
    location: Path
    path: str
    source: str

    def stamp(self) -> str:
        status = self.location.stat()
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        # The change time betrays an edit that kept the size and restored the modified time.
        return f"{_VERSION}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"

    def digest(self) -> str:
        with self.location.open("rb") as file:
            return f"{_VERSION}:{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"

    def is_blank(self) -> bool:
        with self.location.open("rb") as file:
            return not file.read(_LONGEST_BLANK).removeprefix(codecs.BOM_UTF8).strip() and not file.read(1)


@dataclass
class Listing:
    files: dict[str, Found] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    """Those that were named."""
    unreadable: set[str] = field(default_factory=set)
    unsupported: list[str] = field(default_factory=list)
    """Files of other formats, and links to folders, which are not followed."""
    problems: list[str] = field(default_factory=list)

    def lost(self, path: str) -> bool:
        """Whether a file that was once at `path` is known to have left one of the folders."""
        if path in self.files:
            return False
        above = {path, *map(str, PurePath(path).parents)}
        # A hidden file that was ingested by name is not listed, and is not lost.
        return bool(above & self.folders) and not above & self.unreadable and not os.path.isfile(path)  # noqa: PTH113


def listing(paths: list[Path]) -> Listing:
    found = Listing()
    # The widest folder comes first, and so gives a file its source.
    for path in sorted((path.expanduser().absolute() for path in paths), key=os.path.realpath):
        try:
            if path.is_dir():
                found.folders.add(path_key(path.resolve()))
                _walk(path.resolve(), found)
            else:
                path.stat()
                _add(path.parent.resolve() / path.name, PurePath(path.name), found)
        except OSError as error:
            found.problems.append(f"{path_key(path)}: {error.strerror}. Nothing was removed for it.")
    return found


def path_key(path: PurePath) -> str:
    """Valid Unicode even if the name on disk is not."""
    text = os.fsencode(path).decode("utf-8", "backslashreplace")
    # Only on macOS do a composed and a decomposed name mean the same file.
    return normalized(text) if sys.platform == "darwin" else text


def _walk(root: Path, found: Listing) -> None:
    def unreadable(error: OSError) -> None:
        found.unreadable.add(path_key(Path(error.filename)))
        found.problems.append(f"{path_key(Path(error.filename))}: {error.strerror}. Nothing was removed for it.")

    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        relative = PurePath(folder).relative_to(root)
        found.unsupported += [f"{path_key(relative / name)}/" for name in folders if _is_link(folder, name)]
        for name in sorted(name for name in names if not name.startswith(_HIDDEN)):
            if PurePath(name).suffix.lower() in SUFFIXES:
                _add(Path(folder, name), relative / name, found)
            else:
                found.unsupported.append(path_key(relative / name))


def _is_link(folder: str, name: str) -> bool:
    # Unlike pathlib's, this doesn't raise in a folder that may not be entered.
    return os.path.islink(Path(folder, name))  # noqa: PTH114


def _add(location: Path, relative: PurePath, found: Listing) -> None:
    path = path_key(location)
    found.files.setdefault(path, Found(location, path, normalized(path_key(relative)).replace(os.sep, "/")))
