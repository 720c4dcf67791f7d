"""Commands that fill, search, list and remove collections."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import CollectionError
from .console import JsonFlag, err, out, print_json

if TYPE_CHECKING:
    from ..search.results import Hit
    from ..search.sync import Report

app = typer.Typer()
manage = typer.Typer(no_args_is_help=True, epilog="Example: hansang collections list")
app.add_typer(manage, name="collections", help="List and remove collections and their files.")

_SHOWN_UNSUPPORTED = 5


@app.command(epilog="Example: hansang ingest ~/Documents/rules --collection rules")
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    collection: Annotated[str, typer.Option("--collection", "-c", help="The collection to fill.")] = "default",
    as_json: JsonFlag = False,
) -> None:
    """Index files and folders. Run it again to take in edits and deletions. Exits with 1 if a file was skipped."""
    from rich.progress import Progress

    from ..search.sync import sync

    with Progress(console=err, transient=True, disable=not err.is_terminal, refresh_per_second=4) as bar:
        task = bar.add_task("Indexing", total=None)
        report = sync(paths, collection, lambda done, total: bar.update(task, completed=done, total=total))
    if as_json:
        print_json(asdict(report))
    _show_report(report, collection)
    if report.skipped:
        raise typer.Exit(1)


def _show_report(report: "Report", collection: str) -> None:
    from ..documents import SUFFIXES
    from ..settings import settings

    for problem in report.skipped:
        err.print(f"Skipped {problem}", style="yellow", soft_wrap=True)
    if report.unsupported:
        names = ", ".join(report.unsupported[:_SHOWN_UNSUPPORTED])
        more = ", …" if len(report.unsupported) > _SHOWN_UNSUPPORTED else ""
        err.print(f"Left out {len(report.unsupported)} of other formats: {names}{more}", soft_wrap=True)
    if not (report.added or report.replaced or report.removed or report.unchanged or report.skipped):
        raise CollectionError(f"No documents were found there. These are read: {' '.join(sorted(SUFFIXES))}")
    if report.embedder != settings().embeddings:
        err.print(f'"{collection}" keeps its embedder, {report.embedder}. To change it, remove the collection first.')
    err.print(
        f"{collection}: {len(report.added)} added, {len(report.replaced)} replaced, {len(report.removed)} removed, "
        f"{report.unchanged} unchanged, {len(report.skipped)} skipped; {report.passages} passages written.",
        soft_wrap=True,
    )


@app.command(epilog='Example: hansang search "환불 수수료" -k 3')
def search(
    query: Annotated[str | None, typer.Argument(help="With none, one query a line from standard input.")] = None,
    collection: Annotated[str | None, typer.Option("--collection", "-c", help="The collection to search.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=500, help="How many passages.")] = 5,
    language: Annotated[Literal["ko", "en"] | None, typer.Option(help="Only passages in this language.")] = None,
    method: Annotated[Literal["hybrid", "keyword", "dense"], typer.Option(help="How to rank.")] = "hybrid",
    as_json: JsonFlag = False,
) -> None:
    """Show the passages that best match a query."""
    from ..search.catalog import open_collection

    searched = open_collection(collection)
    for line in sys.stdin if query is None else [query]:
        hits = searched.search(line, k, language, method)
        if as_json:
            print_json(hits)
        else:
            _show_hits(hits)


def _show_hits(hits: "list[Hit]") -> None:
    if not hits:
        err.print("Nothing was found.")
    for rank, hit in enumerate(hits, 1):
        place = [hit["source"], f"p. {hit['page']}" if hit["page"] else "", hit["heading"]]
        out.print(f"{rank}. {', '.join(filter(None, place))} ({hit['score']:.2f})", style="bold", soft_wrap=True)
        out.print(hit["text"], end="\n\n", soft_wrap=True)
