"""The entry point. Commands import their heavy parts when they run, so that help is quick."""

import io
import sys
from typing import Annotated

import typer
from dotenv import load_dotenv

from ..errors import HansangError
from . import access, chat, collections, doctor, evaluate, init, menu, menu_import, menu_publish, simulate
from .console import err

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (init, collections, menu, chat, simulate, evaluate, doctor, access):
    app.add_typer(commands.app)
menu.commands.add_typer(menu_import.app)
menu.commands.add_typer(menu_publish.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"hansang {version('hansang')}")
        raise typer.Exit


@app.callback(epilog="Example: hansang chat waiter")
def main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """A restaurant waiter and document graphs, in Korean and English."""
    # As under `langgraph dev`, the file overrides the environment.
    load_dotenv(".env", override=True, encoding="utf-8-sig")


def run() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except (HansangError, OSError) as error:
        err.print(f"hansang: {error}", style="red", soft_wrap=True)
        sys.exit(1)
