"""Finding collections by name."""

import re
import sys
import threading
from functools import cache
from pathlib import Path

from .. import samples
from ..errors import CollectionError
from ..language import normalized
from ..settings import settings
from .collection import Collection
from .results import Searchable, Summary
from .stores.embedded import SUFFIX, EmbeddedStore

DEFAULT, SAMPLE = "default", "sample"

_NAME = re.compile(r"\w[\w-]{0,63}")
_opening = threading.Lock()
_sampling = threading.Lock()


def open_collection(name: str | None = None) -> Searchable:
    """With no name, `default`, or the bundled `sample` until something is ingested. Blocks; cheap after the first."""
    return existing(name)


def existing(name: str | None) -> Collection:
    if not name:
        name = DEFAULT if named(DEFAULT).store.header() else SAMPLE
    collection = named(name)
    if collection.store.name == SAMPLE:
        with _sampling:
            _index_samples(collection)
    collection.header()
    return collection


def collections() -> list[Summary]:
    """Those that exist now. It loads no model and indexes nothing."""
    names = sorted(file.stem for file in _folder().glob(f"*{SUFFIX}") if _NAME.fullmatch(file.stem))
    return [collection.summary() for collection in map(named, names) if collection.store.header()]


def named(name: str) -> Collection:
    """The collection of this name, which need not exist yet."""
    # Lower case, or two names would be one file on macOS and Windows.
    name = normalized(name).lower()
    if not _NAME.fullmatch(name):
        raise CollectionError(f"{name[:80]!r} can't name a collection. Use up to 64 letters, digits, - and _.")
    with _opening:
        return _embedded(_folder() / f"{name}{SUFFIX}")


def _folder() -> Path:
    return settings().home.expanduser().absolute() / "collections"


@cache
def _embedded(file: Path) -> Collection:
    return Collection(EmbeddedStore(file))


_sampled: set[Collection] = set()


def _index_samples(collection: Collection) -> None:
    """Compared by content once a process, so that an index that is up to date is never written to."""
    from .sync import holds_exactly, mirror

    if collection in _sampled and collection.store.header():
        return
    if not holds_exactly(samples.DOCUMENTS, collection.store):
        print("Indexing the sample documents (once).", file=sys.stderr, flush=True)
        mirror(samples.DOCUMENTS, collection.store)
    _sampled.add(collection)
