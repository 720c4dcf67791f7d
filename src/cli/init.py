"""`hansang init`: writes the files that are needed to serve an installed package."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import HansangError
from .console import err

app = typer.Typer()

# Build tools leave files whose names start with a dot out of a wheel.
TEMPLATES = {
    "langgraph.json": "langgraph.json",
    "constraints.txt": "constraints.txt",
    ".env.example": "env.example",
    ".gitignore": "ignore.example",
    ".dockerignore": "ignore.example",
}


@app.command(epilog="Example: hansang init my-restaurant && cd my-restaurant && langgraph dev")
def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder to write to. It is created if needed.")
    ] = Path(),
) -> None:
    """Write the files that `langgraph dev` needs to serve Hansang. Nothing is overwritten."""
    if folder.is_file():
        raise HansangError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, template in TEMPLATES.items():
        _write_new(folder / name, (Path(__file__).parent / "templates" / template).read_bytes())
    err.print(f"Next: run `langgraph dev` in {folder.resolve()} and open http://127.0.0.1:2024/chat", soft_wrap=True)


def _write_new(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
        outcome = f"Wrote {path}"
    except FileExistsError:
        same = path.read_bytes() == content
        outcome = (
            f"Kept {path}" if same else f"Kept {path}, which differs from Hansang's. Move it away to get that one."
        )
    err.print(outcome, soft_wrap=True)
