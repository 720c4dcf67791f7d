"""The commands that publish, list, roll back and remove the menus of a deployment."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import MenuError
from .console import JsonFlag, err, out, print_json
from .menu import PATHS, doubts_about
from .remote import RefusedError, call

app = typer.Typer()

Url = Annotated[str, typer.Option(help="The deployment's address.", show_default=False)]
Name = Annotated[str, typer.Option(help="What the `menu` context option calls it.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]
Json = dict[str, Any]

SHORT_ID = 8
MOST_NAMED = 20
TRIES = 3


@app.command(epilog="Example: hansang menu publish menu.xlsx --url https://waiter.example.com --name gangnam --public")
def publish(
    paths: Annotated[list[Path], typer.Argument(help=PATHS, show_default=False)],
    url: Url,
    name: Name = "default",
    public: Annotated[bool, typer.Option("--public", help="Open the menu's link to all guests.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Check a menu, say what it replaces, and serve it from the next turn. `menu rollback` undoes it."""
    from ..menu.published import checked_name
    from ..menu.reading import read_menu

    checked_name(name)
    menu = read_menu(paths)
    for problem in (*doubts_about(menu, paths), *menu.problems):
        err.print(problem, style="yellow", soft_wrap=True)
    _serve(url, name, {"menu": menu.model_dump(mode="json", exclude_defaults=True), "public": public}, dry_run)


@app.command("list", epilog="Example: hansang menu list --url https://waiter.example.com")
def list_menus(
    url: Url,
    name: Annotated[str | None, typer.Option(help="Only this menu, even if it was removed.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a deployment's menus, with their links and editions."""
    menus = [call(url, "GET", _path(name))] if name else call(url, "GET", "/owner/menus")
    menus = [menu for menu in menus if menu["editions"]]
    if as_json:
        print_json(menus)
        return
    for menu in menus:
        out.print(f"{menu['name']}: {_access(url, menu) if menu['served'] else 'removed.'}", soft_wrap=True)
        for edition in menu["editions"]:
            mark = " (served)" if edition == menu["served"] else ""
            out.print(f"  {_edition(edition)}{mark}", soft_wrap=True)
    if not menus:
        err.print("No menu is published there" + (f" as {name!r}." if name else "."))


@app.command(epilog="Example: hansang menu rollback --url https://waiter.example.com --name gangnam")
def rollback(
    url: Url,
    name: Name = "default",
    to: Annotated[str | None, typer.Option(help="An edition that `menu list` shows. Default: the one before.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Serve an earlier edition again, or a menu that was removed."""
    menu = call(url, "GET", _path(name))
    found = [menu["previous"]] if to is None else [each for each in menu["editions"] if each["id"].startswith(to)]
    if len(found) != 1 or not found[0] or to == "":
        cause = "no earlier edition" if to is None else f"no single edition that begins with {to!r}"
        raise MenuError(f"The menu {name!r} has {cause}. `hansang menu list --name {name} --url {url}` shows them.")
    err.print(f"Going back to {_edition(found[0])}.", soft_wrap=True)
    _serve(url, name, {"edition": found[0]["id"]}, dry_run)


@app.command(epilog="Example: hansang menu remove gangnam --url https://waiter.example.com")
def remove(
    name: Annotated[str, typer.Argument(help="The menu's name.", show_default=False)], url: Url, dry_run: DryRun = False
) -> None:
    """Stop serving a menu, and close its link. `rollback` undoes it."""
    if not (served := call(url, "GET", _path(name))["served"]):
        raise MenuError(f"No menu is published as {name!r}. `hansang menu list --url {url}` shows those that are.")
    err.print(f"This removes {_edition(served)}, and closes its link.", soft_wrap=True)
    if name == "default":
        err.print("A waiter that names no menu then serves HANSANG_MENU, or the sample.", style="yellow")
    if not dry_run:
        call(url, "DELETE", _path(name), params={"replaces": served["id"]})
        err.print(f"Removed {name!r}. To undo it: hansang menu rollback --name {name} --url {url}", soft_wrap=True)


def _serve(url: str, name: str, body: Json, dry_run: bool, tries: int = TRIES) -> None:
    """Show the changes and publish. It asks for no confirmation, since scripts run it and it can be rolled back."""
    preview = call(url, "POST", f"{_path(name)}/preview", json=body)
    served = preview["restaurant"]["served"]
    err.print(f"This replaces {_edition(served)}." if served else f"Nothing is published as {name!r}.", soft_wrap=True)
    if changes := preview["changes"]:
        for lost in changes["lost_allergens"]:
            line = f"{lost['dish']} is no longer marked with: {', '.join(lost['allergens'])}"
            err.print(line, style="bold red", soft_wrap=True)
        for line in _other_changes(changes) if any(changes.values()) else ["Nothing changes."]:
            err.print(line, soft_wrap=True)
    if dry_run:
        return
    try:
        menu = call(url, "PUT", _path(name), json={**body, "replaces": served and served["id"]})
    except RefusedError as refusal:
        # In a conflict, someone else has changed the menu since the preview.
        if refusal.code != "conflict" or tries == 1:
            raise
        _serve(url, name, body, dry_run, tries - 1)
        return
    err.print(f"Published {preview['dishes']:,} dishes as {name!r}.")
    err.print(_access(url, menu), soft_wrap=True)


def _other_changes(changes: Json) -> Iterator[str]:
    groups = {
        "Less allergen data": changes["lost_data"],
        "New allergens": [f"{new['dish']} ({', '.join(new['allergens'])})" for new in changes["new_allergens"]],
        "Prices": [f"{p['dish']} {_prices(p['before'])} -> {_prices(p['after'])}" for p in changes["prices"]],
        "Gone": changes["gone"],
        "Added": changes["added"],
        "Probably renamed": [" -> ".join(names) for names in changes["renamed"]],
        "Other changes": changes["edited"],
        "About the restaurant": changes["restaurant"],
    }
    for title, items in groups.items():
        if items:
            more = "; ..." if len(items) > MOST_NAMED else ""
            yield f"{title} ({len(items):,}): {'; '.join(items[:MOST_NAMED])}{more}"


def _prices(prices: list[Json]) -> str:
    return " / ".join(f"{price['label']} {price['amount']}".strip() for price in prices) or "none"


def _edition(edition: Json) -> str:
    at = datetime.fromisoformat(edition["at"]).astimezone()
    title = f" of {edition['title']}" if edition["title"] else ""
    return f"edition {edition['id'][:SHORT_ID]}, {at:%Y-%m-%d %H:%M %Z}: {edition['dishes']:,} dishes{title}"


def _access(url: str, menu: Json) -> str:
    if not menu["link"]:
        return "It has no link yet. Publish it again with --public to make one."
    who = {
        "everyone": "Its link is open to all guests",
        "groups": "Its link is open only to its groups",
        "nobody": "Its link is closed to guests until you publish with --public",
    }
    return f"{who[menu['audience']]}: {url.rstrip('/')}/{menu['link']}"


def _path(name: str) -> str:
    from ..menu.published import checked_name

    return f"/owner/menus/{checked_name(name)}"
