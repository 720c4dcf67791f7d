"""`hansang eval`: compares search methods and document graphs on a set of questions."""

import random
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import HansangError, ScenarioError, SettingsError
from .console import JsonFlag, err, out, print_json
from .simulate import progress_bar, run_with_progress

if TYPE_CHECKING:
    from ..simulation.evaluation.questions import LabelledQuestion

app = typer.Typer()

_SEARCH_COLUMNS = {
    "method": ("Search", ""),
    "first": ("Right first", ".0%"),
    "top_5": ("In top 5", ".0%"),
    "ndcg_10": ("nDCG@10", ".3f"),
    "median_ms": ("Median ms", ".1f"),
}
_GRAPH_COLUMNS = {
    "graph": ("Graph", ""),
    "right": ("Right", ".0%"),
    "wrong": ("Wrong", ".0%"),
    "unanswered": ("Unanswered", ".0%"),
    "calls": ("Calls", ".1f"),
    "tokens": ("Tokens", ",.0f"),
    "median_seconds": ("Median s", ".2f"),
}


@app.command("eval", epilog="Example: hansang eval questions.csv --collection rules")
def evaluate(
    path: Annotated[
        Path, typer.Argument(help="A BEIR folder, or a CSV or JSONL file with the columns `question` and `source`.")
    ],
    collection: Annotated[
        str | None, typer.Option("--collection", "-c", help="The collection that the file's questions are about.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Ask at most this many questions, the same ones each time.")] = 100,
    concurrency: Annotated[
        int,
        typer.Option(
            min=1, max=64, help="How many questions to ask at once. More than 1 makes the times less accurate."
        ),
    ] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Compare the search methods and the three document graphs, and say which graph to use. Changes no collection."""
    from ..search.catalog import existing
    from ..simulation.evaluation import beir
    from ..simulation.evaluation.questions import questions_in

    if not path.exists():
        raise ScenarioError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        store = existing(collection).store
        questions = questions_in(path, [file.source for file in store.files().values()])
        return _compare(_sampled(questions, limit), store.name, concurrency, as_json)
    if collection:
        raise SettingsError("--collection goes with a file of questions. A BEIR folder brings its own documents.")
    benchmark = beir.benchmark_in(path)
    with ExitStack() as stack:
        with progress_bar() as bar:
            task = bar.add_task("Indexing", total=len(benchmark.files))
            indexing = beir.indexed(benchmark, lambda done, total: bar.update(task, completed=done))
            collection, skipped = stack.enter_context(indexing)
        if skipped:
            err.print(f"{len(skipped)} of the corpus could not be indexed, such as {skipped[0]}", style="yellow")
        return _compare(_sampled(benchmark.questions, limit), collection, concurrency, as_json)


def _sampled(questions: list["LabelledQuestion"], limit: int) -> list["LabelledQuestion"]:
    if len(questions) <= limit:
        return questions
    err.print(f"Asking {limit:,} of the {len(questions):,} questions. For all, pass --limit {len(questions)}.")
    return random.Random(0).sample(questions, limit)


def _compare(questions: list["LabelledQuestion"], collection: str, concurrency: int, as_json: bool) -> None:
    from ..search.catalog import open_collection
    from ..settings import settings
    from ..simulation.evaluation.graph_scores import graph_scores, recommended, scenarios_for
    from ..simulation.evaluation.search_scores import search_scores

    answerable = [question for question in questions if question.sources]
    if not answerable:
        raise SettingsError("--limit leaves no question that has a source. Raise it.")
    with progress_bar() as bar:
        task = bar.add_task("Searching", total=len(answerable))
        methods = search_scores(open_collection(collection), answerable, lambda: bar.advance(task))
    trials = run_with_progress(scenarios_for(questions, collection), "Asking", concurrency=concurrency)
    errors = [error for trial in trials if (error := trial.runs[0].result["error"])]
    if not (graphs := graph_scores(questions, trials)):
        raise HansangError(errors[0])
    choice, why = recommended(graphs)
    figures = {
        "mode": settings().mode,
        "questions": len(questions),
        "unanswerable": len(questions) - len(answerable),
        "search": [asdict(score) for score in methods],
        "graphs": [{key: value for key, value in asdict(score).items() if key != "marks"} for score in graphs],
        "marks": [
            {"question": question.text, **{score.graph: score.marks[at] for score in graphs}}
            for at, question in enumerate(questions)
        ],
        "recommended": choice,
        "reason": why,
    }
    (print_json if as_json else _show)(figures)
    if errors:
        raise HansangError(
            f"{len(errors)} of {len(trials)} runs had an error, and their questions were left out. {errors[0]}"
        )


def _show(figures: dict[str, Any]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    out.print(
        f"{figures['questions']:,} questions, {figures['unanswerable']:,} of them with no answer in the documents."
    )
    for part, columns in (("search", _SEARCH_COLUMNS), ("graphs", _GRAPH_COLUMNS)):
        headings = (Column(heading, justify="right" if form else "left") for heading, form in columns.values())
        table = Table(*headings, box=SIMPLE_HEAD)
        for row in figures[part]:
            table.add_row(*(format(row[key], form) for key, (_, form) in columns.items()))
        out.print(table)
    if figures["mode"] == "extractive":
        out.print("No model is set. With one the graphs differ more, so compare them again then.", style="dim")
    out.print(f"Use {figures['recommended']}. {figures['reason']}", style="bold", soft_wrap=True)
