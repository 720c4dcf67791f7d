"""Reads the user's own questions from CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ... import words
from ...errors import ScenarioError
from ..rules import comparable, is_source
from ..yaml_files import read_text

LARGEST_FILE = 50_000_000
LONGEST_QUESTION = 8000

Row = tuple[int, dict[str, Any]]
"""A line's number, and its values."""


@dataclass(frozen=True)
class LabelledQuestion:
    text: str
    sources: Mapping[str, int] = field(default_factory=dict)
    """The files that answer it, each with its grade of relevance. With none, the right reply is `not_found`."""
    page: int | None = None
    answer: str = ""
    """Words that a right reply contains."""

    def source_at(self, source: str, page: int | None) -> str | None:
        """Return the expected source that this file and page match, if any."""
        right_page = self.page in (None, page)
        return next((wanted for wanted in self.sources if right_page and is_source(source, wanted)), None)


def questions_in(file: Path, collection_sources: Sequence[str]) -> list[LabelledQuestion]:
    """Read the questions. A source that is not in the collection is an error, or it would count as a miss."""
    rows = json_lines(file, LARGEST_FILE) if file.suffix.lower() == ".jsonl" else _csv_rows(file)
    known: set[str] = set()
    questions = []
    for line, row in rows:
        questions.append(_question(f"{file}, line {line}", {_column(key): value for key, value in row.items()}))
        for wanted in questions[-1].sources.keys() - known:
            if not any(is_source(source, wanted) for source in collection_sources):
                raise ScenarioError(
                    f"{file}, line {line}: the collection has no file {wanted!r}. Ingest it, or choose another "
                    "collection with --collection."
                )
            known.add(wanted)
    if not known:
        raise ScenarioError(f"{file}: it holds no question with a source.")
    return questions


def json_lines(file: Path, limit: int) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(read_text(file, limit), newline=None), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise ScenarioError(f"{file}, line {number}: expected a JSON object.")
        yield number, row


def _csv_rows(file: Path) -> Iterator[Row]:
    """Yield the rows. The heading row decides the separator, and any rows above it are titles."""
    text = read_text(file, LARGEST_FILE)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            headings = next((row for row in reader if {"question", "source"} <= set(map(_column, row))), None)
            if headings:
                for row in reader:
                    if any(cell.strip() for cell in row[len(headings) :]):
                        raise csv.Error(f"it has more cells than headings; put quotes around text with {separator!r}")
                    if any(map(str.strip, row)):
                        yield reader.line_num, dict(zip(headings, row + [""] * len(headings), strict=False))
                return
        except csv.Error as error:
            raise ScenarioError(f"{file}, line {reader.line_num}: {error}.") from None
    raise ScenarioError(f"{file}: expected CSV with the headings `question` and `source`, or a .jsonl file.")


def _column(heading: str) -> str | None:
    columns: dict[str, list[str]] = words.load("simulator")["columns"]
    name = comparable(heading.replace("_", " "))
    return next((column for column, names in columns.items() if name in map(comparable, names)), None)


def _question(place: str, row: Mapping[str | None, Any]) -> LabelledQuestion:
    text, page, answer = (str(row.get(column) or "").strip() for column in ("question", "page", "answer"))
    if not 0 < len(text) <= LONGEST_QUESTION:
        raise ScenarioError(f"{place}: `question` must hold 1 to {LONGEST_QUESTION:,} characters.")
    if "source" not in row:
        raise ScenarioError(f"{place}: `source` is missing. Leave it empty if no document answers the question.")
    page = page.removesuffix(".0")  # As pandas writes a column of numbers that has gaps.
    if page and not (page.isdecimal() and len(page) < 7 and int(page)):
        raise ScenarioError(f"{place}: `page` must be a number from 1, not {page[:40]!r}.")
    given = row["source"] if isinstance(row["source"], list) else str(row["source"] or "").replace("\n", "|").split("|")
    sources = filter(None, (str(source).strip() for source in given))
    return LabelledQuestion(text, dict.fromkeys(sources, 1), int(page) if page else None, answer)
