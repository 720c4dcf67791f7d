"""The `menu import` command, which turns any menu into the plain sheet."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import MenuError
from .console import err

app = typer.Typer()


@app.command("import", epilog="Example: hansang menu import menu.pdf -o restaurant/menu.xlsx")
def import_menu(
    paths: Annotated[list[Path], typer.Argument(help="Files, or a folder, that make one menu.", show_default=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new .xlsx or .csv file.", show_default=False)],
    model: Annotated[bool, typer.Option(help="Send the menu to the chat model, if one is set.")] = True,
    pictures: Annotated[bool, typer.Option(help="Send the model pictures of the pages as well as their text.")] = True,
) -> None:
    """Write a PDF, photo, web page, document or spreadsheet as one plain sheet, to check and keep."""
    from ..menu.importing import drafting, sheet
    from ..menu.importing.sources import sources_in
    from ..menu.importing.transcript import menu_parts
    from ..settings import settings

    if output.suffix.lower() not in sheet.SUFFIXES:
        raise MenuError(f"{output}: the sheet's name must end in {' or '.join(sheet.SUFFIXES)}.")
    if output.exists():
        raise MenuError(f"{output} exists, and may hold your corrections. Delete it, or choose another name.")
    sources = sources_in(paths)
    if model and settings().mode == "generative":
        import asyncio

        from ..reasoning.menu_import import transcribe

        parts = menu_parts(sources, pictures)
        err.print(f"Reading with {settings().model}, in {len(parts)} {'call' if len(parts) == 1 else 'calls'}.")
        menu = drafting.from_transcripts(sources, list(zip(parts, asyncio.run(transcribe(parts)), strict=True)))
    else:
        menu = drafting.without_model(sources)
    rows = sheet.rows_of(menu)
    data = sheet.as_csv(rows) if output.suffix.lower() == ".csv" else sheet.as_xlsx(rows)
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("xb") as file:
        file.write(data)

    marked = sum(bool(row.get("Check")) for row in rows)
    err.print(
        f"Wrote {len(menu.dishes):,} dishes to {output}. Rows with a remark under Check: {marked:,}.", soft_wrap=True
    )
    for problem in menu.problems[:10]:
        err.print(f"- {problem}", style="yellow", soft_wrap=True)
    err.print(
        f"Compare the sheet with your menu, and empty each Check cell as you go. Then: hansang menu check {output}",
        soft_wrap=True,
    )
