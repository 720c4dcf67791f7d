"""Output for every command: results go to standard output, and progress and messages to standard error."""

import json
from typing import Annotated

import typer
from rich.console import Console

# Names and passages are users' text, never rich's markup.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)
