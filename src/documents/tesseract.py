"""Runs Tesseract, the OCR program, if it is installed."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from ..errors import DocumentError
from .limits import MAX_OCR_SECONDS

if TYPE_CHECKING:
    from PIL.Image import Image

LANGUAGES = ("kor", "eng")
NO_WORDS = "OCR found no words that it could read."
INSTALL = (
    "Debian or Ubuntu: `apt install tesseract-ocr tesseract-ocr-kor`. macOS: `brew install tesseract tesseract-lang`. "
    "Windows: `winget install UB-Mannheim.TesseractOCR`, with Korean, and put it on PATH."
)


class OcrToken(NamedTuple):
    """A word, or in Korean a part of one."""

    text: str
    after_space: bool
    confidence: float
    line: tuple[str, ...]
    """The same for all the tokens of one line."""
    area: tuple[int, int, int, int]


def languages() -> tuple[str, ...] | None:
    """Return the languages that Tesseract has data for, or `None` if it is not installed."""
    program = shutil.which("tesseract")
    return _languages(program) if program else None


@cache
def _languages(program: str) -> tuple[str, ...]:
    try:
        return tuple(_run(program, "--list-langs").splitlines()[1:])
    except DocumentError:
        return ()


def install_hint() -> str:
    """Say what must be installed before scans can be read. Return "" if nothing is missing."""
    installed = languages()
    if installed is None:
        return f"Such text is skipped until you install Tesseract, for OCR. {INSTALL}"
    missing = " and ".join(language for language in LANGUAGES if language not in installed)
    if missing:
        return f"Such text is skipped until you install Tesseract's OCR data for {missing}. {INSTALL}"
    return ""


def read(pictures: "list[Image]", language: str, are_lines: bool) -> list[list[OcrToken]]:
    """Return the tokens in each picture. A picture holds one line if `are_lines`, or else a block of lines."""
    found: list[list[OcrToken]] = [[] for _ in pictures]
    if not pictures:
        return found
    with TemporaryDirectory() as folder:
        pages, output = Path(folder, "pages.tif"), Path(folder, "read")
        pictures[0].save(pages, save_all=True, append_images=pictures[1:])
        options = ["--psm", "7" if are_lines else "6", "--dpi", "300", "-l", language]
        for switch in ("preserve_interword_spaces", "tessedit_create_tsv", "tessedit_create_txt"):
            options += ["-c", f"{switch}=1"]
        _run("tesseract", str(pages), str(output), *options)
        tsv, text = (output.with_suffix(suffix).read_text("utf-8", "replace") for suffix in (".tsv", ".txt"))
    end = 0
    for row in tsv.split("\n")[1:-1]:
        _, page, block, paragraph, line, _, *box, confidence, word = row.split("\t")
        if word := word.strip():
            # The TSV output has each Korean syllable as a word. Only the plain text shows where the spaces are.
            start = max(text.find(word, end), end)
            left, top, width, height = map(int, box)
            area = left, top, left + width, top + height
            found[int(page) - 1].append(OcrToken(word, start > end, float(confidence), (block, paragraph, line), area))
            end = start + len(word)
    return found


def _run(*command: str) -> str:
    # Its own threads make it slower, and far slower on a busy machine.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", env=environment, timeout=MAX_OCR_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise DocumentError(f"Tesseract took more than {MAX_OCR_SECONDS} seconds. Try a cleaner scan.") from None
    except OSError as error:
        raise DocumentError(f"Tesseract can't be started ({error.strerror}). Install it again.") from error
    if done.returncode:
        raise DocumentError(f"Tesseract failed ({' '.join(done.stderr.split())[-200:]}). Install it again.")
    return done.stdout
