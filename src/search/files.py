"""Finding the files under the paths that a user names."""

import codecs
import errno
import hashlib
import os
import stat
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..documents import PICTURE_SUFFIXES, SUFFIXES, WITH_OCR, reader_version
from .paths import as_named, path_key, real_file, real_folder, source_of

# Raise it when the same passages would give other terms or vectors: the next ingest then redoes them.
_INDEX_VERSION = 2
_LONGEST_BLANK = 1024
# Hidden files, Office's lock files, and what macOS adds to an archive.
_HIDDEN = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class Found:
    """A file on disk that can be ingested."""

    location: Path
    path: str
    """As the user named it, with any links to folders in it."""
    depth: int
    """How many parts of the path its source shows."""

    @property
    def source(self) -> str:
        return source_of(self.path, self.depth)

    @property
    def is_picture(self) -> bool:
        """True for a picture. Folders hold logos and photos too, so a picture with no text is not an error."""
        return self.location.suffix.lower() in PICTURE_SUFFIXES

    def stamp(self) -> str:
        status = self._status()
        # The change time reveals an edit that kept the size and restored the modified time.
        return f"{self._version()}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"

    def size(self) -> int:
        return self._status().st_size

    def digest(self) -> str:
        self._status()  # Opening a pipe would wait for ever.
        with self.location.open("rb") as file:
            return f"{self._version()}:{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"

    def was_read_as(self, digest: str) -> bool:
        """Tell whether the file has this digest. Text from OCR stays valid on a machine with no Tesseract."""
        return self.digest() in (digest, digest.replace(WITH_OCR, ""))

    def is_blank(self) -> bool:
        with self.location.open("rb") as file:
            return not file.read(_LONGEST_BLANK).removeprefix(codecs.BOM_UTF8).strip() and not file.read(1)

    def _version(self) -> str:
        return version_for(self.location.name)

    def _status(self) -> os.stat_result:
        status = self.location.stat()
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        return status


def version_for(name: str) -> str:
    """Return the version of the code that reads and indexes a file of this name. Stamps and digests begin with it."""
    return f"{reader_version(Path(name))}.{_INDEX_VERSION}"


@dataclass
class Listing:
    """The files and folders under some paths, keyed by their real paths."""

    files: dict[str, Found] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    """The folders that the user named."""
    empty: set[str] = field(default_factory=set)
    """Folders with no folder in them, and no document but pictures."""
    unreadable: set[str] = field(default_factory=set)
    unsupported: list[str] = field(default_factory=list)
    """Files of other formats, and links to folders, which are not followed."""
    problems: list[str] = field(default_factory=list)

    def add_unreadable(self, path: Path, error: OSError) -> None:
        self.unreadable.add(real_folder(path_key(path)))
        self.problems.append(f"{path_key(path)}: {error.strerror}. Nothing was removed for it.")

    def lost(self, real_path: str) -> bool:
        """Whether a file that was once there is known to have left one of the folders."""
        if real_path in self.files:
            return False
        above = {real_path, *map(str, PurePath(real_path).parents)}
        # A hidden file that was ingested by name is not listed, and is not lost.
        return bool(above & self.folders) and not above & self.unreadable and not os.path.isfile(real_path)  # noqa: PTH113


def listing(paths: list[Path]) -> Listing:
    found = Listing()
    # The widest folder comes first, and so gives a file its source.
    for path in sorted(map(as_named, paths), key=os.path.realpath):
        try:
            if path.is_dir():
                found.folders.add(real_folder(path_key(path)))
                _walk(path, found)
            else:
                path.stat()
                found.files.setdefault(real_file(path_key(path)), Found(path, path_key(path), 1))
        except OSError as error:
            found.add_unreadable(path, error)
    return found


def _walk(root: Path, found: Listing) -> None:
    # Links are followed once, here, so that one that is repointed meanwhile can't mix two folders.
    real_root = root.resolve()
    walk = os.walk(real_root, onerror=lambda error: found.add_unreadable(Path(error.filename), error))
    for folder, folders, names in walk:
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        names = sorted(name for name in names if not name.startswith(_HIDDEN))
        relative = PurePath(folder).relative_to(real_root)
        real = PurePath(real_folder(path_key(root / relative)))
        if not folders and not any(PurePath(name).suffix.lower() in SUFFIXES - PICTURE_SUFFIXES for name in names):
            found.empty.add(str(real))
        found.unsupported += [f"{path_key(relative / name)}/" for name in folders if _is_link(folder, name)]
        for name in names:
            if PurePath(name).suffix.lower() in SUFFIXES:
                file = Found(Path(folder, name), path_key(root / relative / name), len(relative.parts) + 1)
                found.files.setdefault(path_key(real / name), file)
            else:
                found.unsupported.append(path_key(relative / name))


def _is_link(folder: str, name: str) -> bool:
    # Unlike pathlib's, this doesn't raise in a folder that may not be entered.
    return os.path.islink(Path(folder, name))  # noqa: PTH114
