"""Remembering the pictures in which OCR found no words, so that a folder's photos slow only its first ingest."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..documents import tesseract
from ..errors import NoTextError
from ..settings import settings
from .files import Found


@contextmanager
def skip_if_textless(file: Found) -> Iterator[None]:
    """Wrap the reading of a picture. Its digest has the file reader's version, so a new version tries it again."""
    mark = settings().home.expanduser() / "wordless-pictures" / file.digest().replace(":", "-")
    if mark.exists():
        raise NoTextError(f"{file.source}: it is a picture. {tesseract.NO_WORDS}")
    try:
        yield
    except NoTextError:
        if not tesseract.install_hint():
            with suppress(OSError):  # With Pinecone, nothing else needs the folder to be writable.
                mark.parent.mkdir(parents=True, exist_ok=True)
                mark.touch()
        raise
