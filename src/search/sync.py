"""Filling and emptying collections by name."""

from collections.abc import Callable, Iterable
from pathlib import Path, PurePath

from ..errors import CollectionError
from ..settings import settings
from ..text.language import normalized
from .catalog import DEFAULT, SAMPLE, named
from .collection import Collection
from .embedders import dimension_of
from .files import listing
from .paths import UPLOAD, as_named, path_key, real_file, real_folder
from .stores.protocol import FileRecord, RemoveFile
from .updating import Progress, Report, ignore_progress, update


def sync(
    paths: Iterable[Path | str], collection: str = DEFAULT, progress: Progress = ignore_progress, prune: bool = False
) -> Report:
    """Index what is new or changed under `paths`, and forget the files that have left those folders.

    With `prune`, also forget every file that came from anywhere else, and allow a folder to lose most of its files.
    """
    store = writable(collection).store
    return update(store, listing([Path(path) for path in paths]), settings().embeddings, prune, progress)


def forget(paths: Iterable[Path | str], collection: str = DEFAULT) -> list[str]:
    """Take out files, each named by its source, its path or a folder above it. Gives their sources."""
    return remove_files(lambda files: files_named(paths, files), collection)


def remove_files(choose: Callable[[list[FileRecord]], Iterable[FileRecord]], collection: str) -> list[str]:
    """Take out those of its files that `choose` gives. Gives their sources."""
    opened = writable(collection)
    with opened.store.locked():
        header = opened.header(fresh=True)
        chosen = list(choose(list(opened.store.files().values())))
        with opened.store.writing(header.embedder, header.dimension) as write:
            write([RemoveFile(file.path) for file in chosen])
    return [file.source for file in chosen]


def remove(collection: str) -> None:
    store = named(collection).store
    with store.locked():
        if not store.drop():
            raise CollectionError(f'There is no collection "{store.name}". See `hansang collections list`.')


def start_over(collection: str) -> None:
    """As `remove`, but an empty collection is left in its place."""
    store, embedder = writable(collection).store, settings().embeddings
    dimension = dimension_of(embedder)
    with store.locked():
        store.drop()
        with store.writing(embedder, dimension) as write:
            write([])


def writable(name: str) -> Collection:
    """A collection that may be written."""
    collection = named(name)
    if collection.store.name == SAMPLE:
        raise CollectionError(f'"{SAMPLE}" holds the bundled documents. Choose another name with --collection.')
    return collection


def files_named(paths: Iterable[Path | str], files: list[FileRecord]) -> list[FileRecord]:
    """The files that are named by their sources, their paths or folders above them."""
    return list({file.path: file for path in paths for file in _files_at(Path(path), files)}.values())


def _files_at(path: Path, files: list[FileRecord]) -> list[FileRecord]:
    whole = path_key(as_named(path))
    places = {real_file(whole), real_folder(whole)}
    on_disk = [file for file in files if not file.path.startswith(UPLOAD)]
    if under := [file for file in on_disk if any(map(PurePath(real_file(file.path)).is_relative_to, places))]:
        return under
    same = [file for file in files if file.source == normalized(path.as_posix())]
    if not same:
        raise CollectionError(f"{path} is not in the collection. See `hansang collections files`.")
    if len(same) > 1:
        raise CollectionError(f"{path} could mean {' or '.join(file.path for file in same)}. Give the whole path.")
    return same
