"""Chooses the reader for a file, and explains why if the file can't be read."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from ..errors import DocumentError, NoTextError
from . import tesseract
from .blocks import Block, Unread
from .chunking import clean_blocks, split_into_passages
from .limits import MAX_CHARACTERS, MAX_FILE_BYTES, MAX_TEXT_BYTES, TOO_MUCH_TEXT
from .passage import Passage

READER_VERSION = 4
"""Increase it when the same file would give other passages, so that the next ingest reads every file again."""
WITH_OCR = "+ocr"

_TEXT_FORMATS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".csv": "delimited",
    ".tsv": "delimited",
}
_PICTURE_FORMATS = dict.fromkeys((".png", ".jpg", ".jpeg"), "picture")
_FORMATS = {
    **_TEXT_FORMATS,
    **_PICTURE_FORMATS,
    ".pdf": "pdf",
    ".hwp": "hwp",
    ".hwpx": "hwp",
    ".docx": "word",
    ".pptx": "slides",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
}
SUFFIXES = frozenset(_FORMATS)
"""In lower case; a file's own may be in any."""
TEXT_SUFFIXES = frozenset(_TEXT_FORMATS)
PICTURE_SUFFIXES = frozenset(_PICTURE_FORMATS)


def reader_version(path: Path) -> str:
    """Return the version of this file's reader. For PDFs and pictures it also says whether OCR is installed."""
    may_be_scanned = path.suffix.lower() in {".pdf", *PICTURE_SUFFIXES}
    return f"{READER_VERSION}{WITH_OCR}" if may_be_scanned and not tesseract.install_hint() else str(READER_VERSION)


def read_passages(path: Path, source: str, warn: Callable[[str], object] = lambda message: None) -> list[Passage]:
    """Return the file's passages, at least one, or raise `DocumentError`.

    `warn` is called for each part that could not be read. Errors and warnings begin with `source`.
    """
    return split_into_passages(read_blocks(path, warn, source), source)


def read_blocks(path: Path, warn: Callable[[str], object] = lambda message: None, source: str = "") -> list[Block]:
    """As `read_passages`, but return whole blocks. Messages begin with `source`, or else with the file's name."""
    source = source or path.name
    unread: list[str] = []
    try:
        blocks = list(clean_blocks(_blocks(path, unread)))
    except DocumentError as error:
        raise DocumentError(f"{source}: {error}") from error
    except OSError as error:
        raise DocumentError(f"{source}: it can't be opened ({error.strerror or error}).") from error
    if not blocks:
        raise NoTextError(f"{source}: {' '.join(unread) or 'it holds no text.'}")
    for cause in unread:
        warn(f"{source}: {cause}")
    return blocks


def _blocks(path: Path, unread: list[str]) -> Iterator[Block]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise DocumentError(f"this kind of file isn't read. Save it as one of {' '.join(sorted(SUFFIXES))}")
    size, limit = path.stat().st_size, MAX_TEXT_BYTES if suffix in _TEXT_FORMATS else MAX_FILE_BYTES
    if not size:
        raise DocumentError("it is empty.")
    if size > limit:
        raise DocumentError(f"it is too large: {size / 1e6:,.1f} MB, and the limit is {limit / 1e6:.0f} MB. Split it.")
    characters = 0
    for block in import_module(f".formats.{_FORMATS[suffix]}", __package__).read(path):
        if isinstance(block, Unread):
            unread.append(block.cause)
            continue
        characters += len(block.text)
        if characters > MAX_CHARACTERS:
            raise DocumentError(TOO_MUCH_TEXT)
        yield block
