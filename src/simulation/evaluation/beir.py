"""Reads a benchmark in BEIR format, and indexes it separately from the user's collections."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...errors import ScenarioError
from ...search.catalog import temporary_collection
from ...search.sync import sync
from ..yaml_files import read_text
from .questions import LONGEST_QUESTION, LabelledQuestion, json_lines

LARGEST_FILE = 500_000_000

_QRELS = ["qrels/test.tsv", "qrels.tsv", "qrels/dev.tsv"]
_DIGITS_TO_LETTERS = str.maketrans("0123456789", "bcdfghjkmn")


@dataclass(frozen=True)
class Benchmark:
    files: dict[str, str]
    """The corpus, as the text of each file."""
    questions: list[LabelledQuestion]


def benchmark_in(folder: Path) -> Benchmark:
    qrels = next((folder / name for name in _QRELS if (folder / name).is_file()), None)
    if not qrels or not (folder / "corpus.jsonl").is_file() or not (folder / "queries.jsonl").is_file():
        raise ScenarioError(
            f"{folder}: a BEIR folder holds corpus.jsonl, queries.jsonl, and qrels/test.tsv or qrels.tsv."
        )
    corpus = {id_: text for id_, text in _texts(folder / "corpus.jsonl").items() if text}
    # A file's name is searched too, so it must have no meaning. An id may reveal the answer, or match a number.
    names = {id_: f"z{str(number).translate(_DIGITS_TO_LETTERS)}.txt" for number, id_ in enumerate(corpus)}
    relevant: dict[str, dict[str, int]] = defaultdict(dict)
    for query, document, grade in _judgements(qrels):
        if grade > 0 and document in names:
            relevant[query][names[document]] = grade
    queries = _texts(folder / "queries.jsonl")
    questions = [
        LabelledQuestion(text[:LONGEST_QUESTION], relevant[id_]) for id_, text in queries.items() if id_ in relevant
    ]
    if not questions:
        raise ScenarioError(f"{qrels}: none of its lines pairs an id in queries.jsonl with one in corpus.jsonl.")
    if (unanswerable := folder / "unanswerable.jsonl").is_file():
        questions += [LabelledQuestion(text[:LONGEST_QUESTION]) for text in _texts(unanswerable).values()]
    return Benchmark({names[id_]: text for id_, text in corpus.items()}, questions)


@contextmanager
def indexed(benchmark: Benchmark, progress: Callable[[float, float], None]) -> Iterator[tuple[str, list[str]]]:
    """Index the corpus in a temporary collection, as `hansang ingest` would. Yield its name and what was skipped."""
    with (
        tempfile.TemporaryDirectory(prefix="hansang-eval-", ignore_cleanup_errors=True) as folder,
        temporary_collection(Path(folder)) as collection,
    ):
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for name, text in benchmark.files.items():
            (corpus / name).write_text(text, encoding="utf-8-sig", errors="replace")
        yield collection, sync([corpus], collection, progress).skipped


def _texts(file: Path) -> dict[str, str]:
    texts = {}
    for line, row in json_lines(file, LARGEST_FILE):
        if "_id" not in row or not isinstance(row.get("text"), str):
            raise ScenarioError(f"{file}, line {line}: expected `_id` and `text`.")
        texts[str(row["_id"])] = f"{row.get('title') or ''}\n\n{row['text']}".strip()
    return texts


def _judgements(file: Path) -> Iterator[tuple[str, str, int]]:
    lines = [
        (number, line) for number, line in enumerate(read_text(file, LARGEST_FILE).splitlines(), 1) if line.strip()
    ]
    for number, line in lines:
        try:
            query, document, grade = line.strip().split("\t")
            yield query.strip(), document.strip(), int(grade)
        except ValueError:
            if number != lines[0][0]:  # The first may be the headings.
                raise ScenarioError(
                    f"{file}, line {number}: expected a query id, a corpus id and a score, with tabs between."
                ) from None
