"""A lock that allows one writer for each collection."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...errors import CollectionError


@contextmanager
def writer_lock(file: Path, collection: str) -> Iterator[None]:
    """Wait for the lock. The system frees it when its holder dies."""
    lock = FileLock(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            print(f'Waiting for another process that is writing "{collection}".', file=sys.stderr, flush=True)
            lock.acquire()
    except OSError as error:
        cause = f'The collection "{collection}" can\'t be written: {error.strerror}.'
        raise CollectionError(f"{cause} Set HANSANG_HOME to a folder that can be.") from None
    try:
        yield
    finally:
        lock.release()
