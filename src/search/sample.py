"""Keeps the `sample` collection up to date with the bundled documents."""

import sys
import threading

from .. import samples
from .files import listing
from .stores.protocol import Store
from .updating import update

_lock = threading.Lock()
_checked: set[Store] = set()


def index_samples(store: Store) -> None:
    """Compare contents once in each process. An index that is up to date is not written, wherever it was built."""
    with _lock:
        exists = store.header()
        if exists and store in _checked:
            return
        found = listing([samples.DOCUMENTS])
        held = {(file.source, file.digest) for file in store.files().values()} if exists else set()
        if held != {(file.source, file.digest()) for file in found.files.values()}:
            print("Indexing the sample documents.", file=sys.stderr, flush=True)
            update(store, found, "local", prune=True)
        _checked.add(store)
