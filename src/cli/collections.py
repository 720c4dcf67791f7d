"""Commands that fill, search, list and remove collections."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import CollectionError
from .console import JsonFlag, err, out, print_json

if TYPE_CHECKING:
    from ..search.results import Hit
    from ..search.updating import Report
    from .remote_collections import RemoteCollections

app = typer.Typer()
manage = typer.Typer(no_args_is_help=True, epilog="Example: hansang collections list")
app.add_typer(manage, name="collections", help="List and remove collections and their files.")

_NAMES_SHOWN = 5
_SECONDS_BETWEEN_LINES = 10
CollectionOption = Annotated[str, typer.Option("--collection", "-c", help="The collection's name.")]
Url = Annotated[str | None, typer.Option(help="A running server, whose collections are meant in place of those here.")]


@app.command(epilog="Example: hansang ingest ~/Documents/rules --collection rules")
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    collection: CollectionOption = "default",
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Allow removing most of a folder, and remove files from other paths."),
    ] = False,
    url: Url = None,
    as_json: JsonFlag = False,
) -> None:
    """Index files and folders. Run it again to take in edits and deletions. Exits with 1 if a file was skipped."""
    from ..search.sync import sync
    from ..settings import settings

    with _progress() as progress:
        if url is None:
            report, embedder = sync(paths, collection, progress, prune), settings().embeddings
        else:
            with _collections_at(url) as server:
                report, embedder = server.sync(paths, collection, progress, prune), server.embedder
    if as_json:
        print_json(asdict(report))
    _show_report(report, collection, embedder)
    if report.skipped:
        raise typer.Exit(1)


def _collections_at(url: str) -> "AbstractContextManager[RemoteCollections]":
    from .remote_collections import collections_at

    return collections_at(url)


@contextmanager
def _progress() -> Iterator[Callable[..., None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.markup import escape
    from rich.progress import Progress

    logged = time.monotonic()

    def advance(done: float, total: float, doing: str = "Indexing") -> None:
        nonlocal logged
        bar.update(task, completed=done, total=total, description=escape(doing))
        if bar.disable and time.monotonic() - logged > _SECONDS_BETWEEN_LINES:
            logged = time.monotonic()
            err.print(f"{doing}: {int(done)} of {int(total)} files, {done / (total or 1):.0%}")

    with Progress(console=err, transient=True, disable=not err.is_terminal, refresh_per_second=4) as bar:
        task = bar.add_task("Indexing", total=None)
        yield advance


def _first_names(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _show_report(report: "Report", collection: str, embedder: str) -> None:
    """`embedder` is the one that a new collection would get."""
    from ..documents import SUFFIXES

    found_any = report.added or report.replaced or report.removed or report.unchanged
    if not found_any and len(report.skipped) == 1:
        raise CollectionError(report.skipped[0])
    notes = [*report.warnings, *(f"Skipped {problem}" for problem in report.skipped)]
    pictures = defaultdict(list)
    for source, _, cause in (message.partition(": it ") for message in report.pictures):
        pictures[cause].append(source)
    notes += [f"Left out {_first_names(sources)}{cause and f': it {cause}'}" for cause, sources in pictures.items()]
    if report.unsupported:
        notes.append(f"Left out, as other formats or links to folders: {_first_names(report.unsupported)}")
    if report.missing:
        notes.append(
            f"Kept, though gone from where they were ingested: {_first_names(report.missing)}. "
            "Take them out with `hansang collections forget`, or ingest with --prune."
        )
    if report.embedder != embedder:
        notes.append(f'"{collection}" keeps its embedder, {report.embedder}. To change it, remove the collection.')
    for note in notes:
        err.print(note, style="yellow", soft_wrap=True)
    if not found_any and not report.skipped:
        raise CollectionError(f"No documents were found there. These are read: {' '.join(sorted(SUFFIXES))}")
    err.print(
        f"{collection}: {len(report.added)} added, {len(report.replaced)} replaced, {len(report.removed)} removed, "
        f"{report.unchanged} unchanged, {len(report.skipped)} skipped; {report.passages} passages written.",
        soft_wrap=True,
    )


@app.command(epilog='Example: hansang search "환불 수수료" -k 3')
def search(
    query: Annotated[str | None, typer.Argument(help="With none, one query a line from standard input.")] = None,
    collection: Annotated[str | None, typer.Option("--collection", "-c", help="The collection to search.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=200, help="How many passages.")] = 5,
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
    from ..documents.chunking import HEADING_SEPARATOR

    if not hits:
        err.print("Nothing was found.")
    for rank, hit in enumerate(hits, 1):
        place = [
            hit["source"],
            f"p. {hit['page']}" if hit["page"] else "",
            "scan" if hit.get("scanned") else "",
            hit["heading"],
        ]
        out.print(f"{rank}. {', '.join(filter(None, place))} ({hit['score']:.2f})", style="bold", soft_wrap=True)
        text = hit["text"].removeprefix(hit["heading"].rpartition(HEADING_SEPARATOR)[2] + "\n")
        out.print(text, end="\n\n", soft_wrap=True)


@manage.command("list", epilog="Example: hansang collections list --json")
def list_collections(url: Url = None, as_json: JsonFlag = False) -> None:
    """Show each collection's size and embedder."""
    from ..search.catalog import collections

    if url is None:
        summaries = collections()
    else:
        with _collections_at(url) as server:
            summaries = server.summaries()
    if as_json:
        print_json([asdict(summary) for summary in summaries])
    elif summaries:
        rows = [
            (each.name, each.files, each.passages, " ".join(each.descriptions), each.embedder) for each in summaries
        ]
        _show_table(["collection", "files", "passages", "languages", "embedder"], rows)
    else:
        err.print("There are no collections yet. Make one with `hansang ingest PATH`.")


@manage.command(epilog="Example: hansang collections files rules")
def files(
    collection: Annotated[str | None, typer.Argument(help="By default, the one that the graphs answer from.")] = None,
    url: Url = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the files in a collection, and where each came from."""
    from ..search.catalog import existing

    if url is None:
        held = list(existing(collection).store.files().values())
    else:
        with _collections_at(url) as server:
            held = server.files(collection)
    rows = sorted((file.source, sum(file.passages.values()), file.path) for file in held)
    columns = ["source", "passages", "path"]
    if as_json:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        _show_table(columns, rows)


@manage.command(epilog="Example: hansang collections forget old-rules.pdf --collection rules")
def forget(
    paths: Annotated[list[str], typer.Argument(help="Sources, or the paths of files or folders.")],
    collection: CollectionOption = "default",
    url: Url = None,
) -> None:
    """Take files out of a collection. The files themselves stay, and return if their folder is ingested again."""
    from ..search import sync

    if url is None:
        removed = sync.forget(paths, collection)
    else:
        with _collections_at(url) as server:
            removed = server.forget(paths, collection)
    err.print(f"{collection}: removed {_first_names(removed)}.", soft_wrap=True)


@manage.command(epilog="Example: hansang collections remove rules")
def remove(
    collection: Annotated[str, typer.Argument(help="The collection's name.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="On a terminal, don't ask first.")] = False,
    url: Url = None,
) -> None:
    """Remove a whole collection. The files that it was made from stay."""
    from ..search import sync

    if not yes and sys.stdin.isatty():
        typer.confirm(f'Remove the collection "{collection}"{f" from {url}" if url else ""}?', abort=True, err=True)
    if url is None:
        sync.remove(collection)
    else:
        with _collections_at(url) as server:
            server.remove(collection)
    err.print(f'Removed the collection "{collection}".')


def _show_table(columns: list[str], rows: Sequence[tuple[object, ...]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    table = Table(
        *(Column(column, overflow="fold") for column in columns), box=SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for row in rows:
        table.add_row(*map(str, row))
    out.print(table)
