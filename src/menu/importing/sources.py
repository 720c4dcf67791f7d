"""Loads a menu's files as text, and reads them without a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...documents import PICTURE_SUFFIXES, SUFFIXES, read_blocks
from ...documents.blocks import MINOR_HEADING, Block
from ...documents.spreadsheets import is_workbook
from ...errors import DocumentError, MenuError
from ...text.decoding import decoded
from ...text.language import normalized
from ..model import Menu
from ..reading import read_menu
from ..reading.files import DELIMITED, OPTIONS_FILE, TEXTS, WORKBOOKS, contents, visible_files
from ..reading.menu import sheets_in
from ..reading.prices import amounts_in
from ..reading.sheets import Row, Sheet
from ..reading.text import text_sheets

READ_DIRECTLY = WORKBOOKS + DELIMITED + TEXTS


@dataclass(frozen=True)
class Source:
    path: Path
    pages: dict[int | None, str]
    """The text of each page that has any. A file without pages has all its text under `None`."""
    exact: bool = True
    """False if any of the text came from OCR, or if a page gave none."""
    warnings: tuple[str, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    """The sheets of a file that is read directly, kept so that it is parsed only once."""

    @property
    def name(self) -> str:
        return normalized(self.path.name)

    @property
    def text(self) -> str:
        return "\n\n".join(self.pages.values())

    @property
    def has_complete_lists(self) -> bool:
        """Whether allergen lists are complete. In a PDF or a picture, an allergen may be an icon, or be misplaced."""
        return self.exact and self.path.suffix.lower() != ".pdf"

    @property
    def is_read_directly(self) -> bool:
        return self.path.suffix.lower() in READ_DIRECTLY


def sources_in(paths: Sequence[Path]) -> list[Source]:
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise MenuError(f"{path}: no such file or folder.")
        files += [f for f in visible_files(path) if f.suffix.lower() in SUFFIXES] if path.is_dir() else [path]
    sources = [_source(file) for file in dict.fromkeys(files) if file.name.lower() != OPTIONS_FILE]
    if not sources:
        raise MenuError(f"{', '.join(map(str, paths))}: no menu file here.")
    return sources


def read_by_rules(sources: Sequence[Source]) -> Menu:
    """Read the sources without a model. Raises `MenuError` as `read_menu` does."""
    by_path = {source.path: source for source in sources}
    return read_menu(list(by_path), lambda path: _sheets_of(by_path[path]))


def _sheets_of(source: Source) -> Sequence[Sheet]:
    if source.is_read_directly:
        return source.sheets
    text = "\n".join(map(_with_priced_headings_as_dishes, source.text.splitlines()))
    return text_sheets(source.name, text, is_csv=False)


def _source(path: Path) -> Source:
    suffix = path.suffix.lower()
    if suffix in READ_DIRECTLY:
        sheets = tuple(sheets_in(path))  # This refuses a file that is neither text nor a workbook.
        return Source(path, {None: _text_of(contents(path), sheets)}, sheets=sheets)
    warnings: list[str] = []
    try:
        blocks = read_blocks(path, warnings.append)
    except DocumentError as error:
        if suffix not in (".pdf", *PICTURE_SUFFIXES):
            raise MenuError(str(error)) from None
        return Source(path, {}, exact=False, warnings=(str(error),))  # A model may still read its pictures.
    pages: dict[int | None, list[str]] = {}
    for block in blocks:
        pages.setdefault(block.page, []).append(_as_markdown(block))
    exact = not (warnings and suffix == ".pdf") and not any(block.scanned for block in blocks)
    return Source(path, {page: "\n".join(lines) for page, lines in pages.items()}, exact, tuple(warnings))


def _text_of(data: bytes, sheets: Sequence[Sheet]) -> str:
    if not is_workbook(data):
        return decoded(data)
    return "\n".join(
        line
        for sheet in sheets
        if not sheet.hidden
        for line in [f"\n# {sheet.title}", *(" | ".join(row.cells).replace("\n", "; ") for row in _shown(sheet))]
    )


def _shown(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if not sheet.hides(row)]


def _as_markdown(block: Block) -> str:
    if not block.level:
        return block.text
    return f"\n**{block.text}**" if block.level >= MINOR_HEADING else f"\n# {block.text}"


def _with_priced_headings_as_dishes(line: str) -> str:
    """Rewrite a heading with a price as a dish, even if its name looks like a sentence."""
    text = line.strip("#* ")
    price = next((amount for amount in amounts_in(text) if amount.currency and amount.start), None)
    if not (price and line.startswith(("# ", "**"))):
        return line
    return f"Name: {text[: price.start]} | Price: {text[price.start :]}"
