"""Commands for a server's owner: keys, guests' tokens, and erasing a guest."""

import secrets
from datetime import datetime
from typing import Annotated
from urllib.parse import quote

import typer

from ..errors import HansangError
from .console import JsonFlag, err, print_json
from .remote import call, path_segment

app = typer.Typer()

LOCAL_SERVER = "http://127.0.0.1:2024"
Url = Annotated[str, typer.Option(help="The server's address.")]
GuestId = Annotated[str, typer.Argument(help="Your own id for the guest.")]


@app.command(epilog='Example: echo "HANSANG_API_KEY=$(hansang new-key)" >> .env')
def new_key() -> None:
    """Print a strong key for HANSANG_API_KEY."""
    print(secrets.token_hex(24))


@app.command(epilog="Example: hansang guest-token member-42 --group hr --url https://waiter.example.com")
def guest_token(
    guest_id: GuestId,
    groups: Annotated[
        list[str] | None, typer.Option("--group", "-g", help="A group that the guest is in. Repeat it for more.")
    ] = None,
    url: Url = LOCAL_SERVER,
    as_json: JsonFlag = False,
) -> None:
    """Get a token that lets one guest talk to the public assistants, and to those of their groups."""
    wanted = {"guest_id": _checked(guest_id), "groups": [_checked_group(group) for group in groups or []]}
    issued = call(url, "POST", "/guests/token", json=wanted)
    if as_json:
        print_json(issued)
    else:
        print(issued["token"])
    if groups:
        _show_links(url, issued["token"], issued["expires_at"])


def _show_links(url: str, token: str, expires_at: int) -> None:
    public = call(url, "GET", "/guests/assistants")["assistants"]
    with_token = call(url, "GET", "/guests/assistants", headers={"x-api-key": token})["assistants"]
    theirs = [assistant for assistant in with_token if assistant not in public]
    for assistant in theirs:
        link = f"{url.rstrip('/')}/chat?assistant={quote(assistant['id'])}#token={token}"
        err.print(f"{assistant['title'] or assistant['id']}: {link}", soft_wrap=True)
    if not theirs:
        err.print("No assistant is open to these groups yet. Open one on the owner's page.", style="yellow")
    err.print(f"It expires at {datetime.fromtimestamp(expires_at).astimezone():%Y-%m-%d %H:%M %Z}.")


@app.command(epilog="Example: hansang erase-guest member-42 --url https://waiter.example.com")
def erase_guest(guest_id: GuestId, url: Url = LOCAL_SERVER) -> None:
    """Delete a guest's threads, orders and ratings, and what is remembered of them."""
    deleted = call(url, "DELETE", f"/guests/{path_segment(_checked(guest_id))}")
    err.print(f"Deleted {deleted['threads']} thread(s) and {deleted['memories']} memory item(s).")
    if deleted["tickets"] or deleted["feedback"]:
        err.print(f"Deleted {deleted['tickets']} order(s) or call(s), and {deleted['feedback']} rating(s).")


def _checked(guest_id: str) -> str:
    if not 0 < len(guest_id) <= 200:
        raise HansangError("A guest's id has 1 to 200 characters.")
    return guest_id


def _checked_group(group: str) -> str:
    if not 0 < len(group.strip()) <= 64 or "," in group:
        raise HansangError("A group's name has 1 to 64 characters, and no comma. Repeat --group for each.")
    return group
