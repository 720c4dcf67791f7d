"""`hansang doctor`: checks the settings and services."""

import typer

from ..errors import HansangError
from .console import JsonFlag, out, print_json

app = typer.Typer()


@app.command(epilog="Example: hansang doctor")
def doctor(as_json: JsonFlag = False) -> None:
    """Show the settings in use, and test each service that they name."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    from .checkups import findings

    found = findings()
    if as_json:
        print_json([finding._asdict() for finding in found])
    else:
        table = Table("part", "", "in use, or how to fix it", box=SIMPLE_HEAD)
        for finding in found:
            verdict, style = ("ok", None) if finding.ok else ("FAILS", "red")
            table.add_row(finding.part, verdict, finding.detail, style=style)
        out.print(table)
    if failing := [finding.part for finding in found if not finding.ok]:
        raise HansangError(f"to fix: {', '.join(failing)}.")
