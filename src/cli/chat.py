"""`hansang chat`: a conversation in the terminal."""

from enum import StrEnum
from typing import Annotated

import typer

from .console import JsonFlag

app = typer.Typer()


class ChatGraph(StrEnum):
    waiter = "waiter"
    agentic_rag = "agentic_rag"
    router_rag = "router_rag"
    react_agent = "react_agent"


@app.command(epilog='Example: hansang chat waiter\n\nExample: echo "환불 기한은?" | hansang chat router_rag --json')
def chat(
    graph: Annotated[ChatGraph, typer.Argument(help="The waiter, or a document graph.")],
    url: Annotated[str | None, typer.Option(help="A server's address. Without it, the graph runs locally.")] = None,
    collection: Annotated[str | None, typer.Option("--collection", "-c", help="The documents to answer from.")] = None,
    menu: Annotated[str | None, typer.Option(help="A menu published on the server.")] = None,
    guest: Annotated[str | None, typer.Option(help="A guest whose allergies the server keeps between chats.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Talk to a graph in the terminal, or pipe in one message per line."""
    from .chat_loop import run_chat

    options = {"collection": collection, "menu": menu, "guest_id": guest}
    if not run_chat(graph.value, url, {name: value for name, value in options.items() if value}, as_json):
        raise typer.Exit(1)
