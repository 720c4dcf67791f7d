"""Finding collections by name."""

import re
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

from ..errors import CollectionError
from ..settings import settings
from ..text.language import normalized
from .collection import Collection
from .results import Searchable, Summary
from .sample import index_samples
from .stores.embedded import SUFFIX, EmbeddedStore

if TYPE_CHECKING:
    from .stores.pinecone.client import Client

DEFAULT, SAMPLE = "default", "sample"

_NAME = re.compile(r"\w[\w-]{0,63}")
_opening = threading.Lock()
_temporary: dict[str, Collection] = {}


def open_collection(name: str | None = None) -> Searchable:
    """With no name, `default`, or the bundled `sample` until something is ingested. Blocks; cheap after the first."""
    return existing(name)


def existing(name: str | None) -> Collection:
    collection = named(name_in_use(name))
    if collection.store.name == SAMPLE:
        index_samples(collection.store)
    collection.header()
    return collection


def name_in_use(name: str | None) -> str:
    if name or named(DEFAULT).store.header():
        return named(name or DEFAULT).store.name
    # The owner has documents on this disk, or is serving guests: the sample is not what they meant.
    if _pinecone_client() and (settings().api_key or (_folder() / f"{DEFAULT}{SUFFIX}").exists()):
        raise CollectionError(
            f'The Pinecone index "{settings().pinecone_index_name}" has no collection "{DEFAULT}". Run `hansang ingest '
            "PATH` with the same PINECONE_ settings, or unset them to answer from the documents on this disk."
        )
    return SAMPLE


def collections() -> list[Summary]:
    """Those that exist now. It loads no model and indexes nothing; with Pinecone, it also proves the key."""
    if client := _pinecone_client():
        from .stores.pinecone.manifest import collection_names

        names = {*collection_names(client), SAMPLE}
    else:
        names = {file.stem for file in _folder().glob(f"*{SUFFIX}") if _NAME.fullmatch(file.stem)}
    return [collection.summary() for collection in map(named, sorted(names)) if collection.store.header()]


def named(name: str) -> Collection:
    """The collection of this name, which need not exist yet."""
    name = folded(name)
    if not _NAME.fullmatch(name):
        raise CollectionError(f"{name[:80]!r} can't name a collection. Use up to 64 letters, digits, - and _.")
    with _opening:
        if name in _temporary:
            return _temporary[name]
        if name != SAMPLE and (client := _pinecone_client()):
            return _in_pinecone(client, name)
        return _embedded(_folder() / f"{name}{SUFFIX}")


@contextmanager
def temporary_collection(folder: Path) -> Iterator[str]:
    """Give a new name to a collection kept in `folder`, never in Pinecone. The name works until the block ends."""
    name = f"temporary-{uuid.uuid4().hex}"
    _temporary[name] = Collection(EmbeddedStore(folder / f"{name}{SUFFIX}"))
    try:
        yield name
    finally:
        del _temporary[name]


def folded(name: str) -> str:
    """In lower case, or two names would be one file on macOS and Windows."""
    return normalized(name).lower()


def is_in_pinecone() -> bool:
    return bool(settings().pinecone_api_key and settings().pinecone_index_name)


def _folder() -> Path:
    return settings().home.expanduser().absolute() / "collections"


def _pinecone_client() -> "Client | None":
    chosen = settings()
    key, index = chosen.pinecone_api_key, chosen.pinecone_index_name
    if not (key and index):
        return None
    return _connected(key, index, chosen.pinecone_controller_host, chosen.pinecone_cloud, chosen.pinecone_region)


@cache
def _connected(key: SecretStr, index: str, host: str | None, cloud: str, region: str) -> "Client":
    from .stores.pinecone.client import Client

    return Client(key.get_secret_value().strip(), index, host, cloud, region)


@cache
def _embedded(file: Path) -> Collection:
    return Collection(EmbeddedStore(file))


@cache
def _in_pinecone(client: "Client", name: str) -> Collection:
    from .stores.pinecone.store import PineconeStore

    return Collection(PineconeStore(client, name))
