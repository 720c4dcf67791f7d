"""Finds and opens the files that make up a menu."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import MenuError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITED = (".csv", ".tsv")
TEXTS = (".txt", ".md", ".markdown")
UNREADABLE = (".pdf", ".doc", ".docx", ".hwp", ".hwpx", ".pptx", ".numbers", ".xlsb", ".json", ".html", ".htm", ".rtf")
MAX_BYTES = 50_000_000
OPTIONS_FILE = "menu.toml"
KINDS = "xlsx, xls, ods, CSV, TSV, text or Markdown"


class UnreadableMenu(MenuError):
    """The files can't be read this way, but may be read in another. `fix` says how, for a command-line user."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(f"{cause} {fix}".strip())
        self.cause = cause


def menu_files(paths: Sequence[Path]) -> list[Path]:
    """Return the given files and the menu files in the given folders, without Excel's and LibreOffice's lock files."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files += [file for file in visible_files(path) if file.suffix.lower() in WORKBOOKS + DELIMITED + TEXTS]
        elif not path.is_file():
            raise MenuError(f"{path}: no such file or folder.")
        elif path.name.lower() != OPTIONS_FILE and not path.name.startswith("~$"):
            files.append(path)
    if not files:
        names = ", ".join(map(str, paths))
        raise MenuError(f"{names}: no menu file here. The waiter reads {KINDS}; `hansang menu import` reads more.")
    return list(dict.fromkeys(files))


def visible_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith((".", "~$")))


def options_file(paths: Sequence[Path]) -> Path | None:
    folders = (path if path.is_dir() else path.parent for path in paths)
    beside = (file for folder in folders for file in folder.glob("*") if file.name.lower() == OPTIONS_FILE)
    return next(beside, None)


def contents(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise MenuError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB. Save a copy without pictures.")
    return data


def unread_files(paths: Sequence[Path]) -> list[Path]:
    """Return the files in the folders that look like part of the menu, but whose format can't be read directly."""
    beside = (file for path in paths if path.is_dir() for file in visible_files(path))
    return [file for file in beside if file.suffix.lower() in UNREADABLE]
