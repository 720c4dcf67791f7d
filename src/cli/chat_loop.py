"""The loop behind `hansang chat`: read a message, show the turn as it runs, print the reply."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from ..errors import HansangError
from ..settings import settings
from .console import err, out, print_json
from .remote import client_for, explained

Event = tuple[str, Any]
"""A stream mode and its data, with messages as the plain JSON that a server sends."""

Conversation = Callable[[str], AsyncIterator[Event]]

STREAM_MODES = ["messages", "custom", "values"]
QUIT_COMMANDS = {"/quit", "/exit"}

# A document or a model could otherwise send commands to the terminal.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def run_chat(graph: str, url: str | None, context: dict[str, str], as_json: bool) -> bool:
    """Chat until the input ends. Return false if a piped message got no reply, since nobody saw the error."""
    all_answered = True
    with asyncio.Runner() as runner:
        conversation = runner.run(_on_server(graph, url, context)) if url else _in_process(graph, context)
        if sys.stdin.isatty():
            err.print(f"{graph}, {url or f'{settings().mode} mode'}. Ctrl-C stops a reply; /quit exits.", style="dim")
        for message in _typed_messages() if sys.stdin.isatty() else filter(None, map(str.strip, sys.stdin)):
            try:
                _print_reply(runner.run(_turn(conversation(message))), as_json)
            except HansangError as error:
                all_answered = False
                _print_failure(str(error), as_json)
            except KeyboardInterrupt:
                if not sys.stdin.isatty():
                    raise
                err.print("Stopped.", style="dim")
    return all_answered or sys.stdin.isatty()


def _in_process(name: str, context: dict[str, str]) -> Conversation:
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.store.memory import InMemoryStore

    from ..tracing import configure_tracing

    configure_tracing()
    if context.keys() & {"menu", "guest_id"}:
        raise HansangError("--menu and --guest name things that a server keeps. Add --url, or leave them out.")
    builder = import_module(f"..graphs.{name}.graph", __package__).graph.builder
    graph = builder.compile(checkpointer=InMemorySaver(), store=InMemoryStore(), name=name)

    async def say(message: str) -> AsyncIterator[Event]:
        config = {"configurable": {"thread_id": "terminal"}}
        async for mode, data in graph.astream(_input_for(message), config, context=context, stream_mode=STREAM_MODES):
            if mode == "messages":
                data = [data[0].model_dump()]
            elif mode == "values":
                data = {**data, "messages": [data["messages"][-1].model_dump()]}
            yield mode, data

    return say


async def _on_server(graph: str, url: str, context: dict[str, str]) -> Conversation:
    client = client_for(url)
    with explained(url):
        thread = await client.threads.create()

    async def say(message: str) -> AsyncIterator[Event]:
        with explained(url):
            async for part in client.runs.stream(
                thread["thread_id"],
                graph,
                input=_input_for(message),
                context=context or None,
                stream_mode=["messages-tuple", "custom", "values"],
                on_disconnect="cancel",
            ):
                if part.event == "error":
                    raise HansangError(part.data.get("message") or "The run failed. The server's log says why.")
                yield part.event, part.data

    return say


def _input_for(message: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": message}]}


def _typed_messages() -> Iterator[str]:
    with suppress(ImportError):
        # Gives `input` history, and a backspace that erases a whole Hangul syllable. Windows has both without it.
        import readline  # noqa: F401
    with suppress(EOFError, KeyboardInterrupt):
        while (message := input("\n> ").strip()) not in QUIT_COMMANDS:
            if message:
                yield message


async def _turn(events: AsyncIterator[Event]) -> dict[str, Any]:
    """Run a turn and return its `answer`, with the reply as "text". The streamed text is erased at the end."""
    state: dict[str, Any] = {}
    drafts: dict[str, str] = {}
    with Live(Spinner("dots"), console=err, transient=True) as live:
        async for mode, data in events:
            if mode == "values":
                state = data
            elif mode == "custom" and "step" in data:
                live.update(Spinner("dots", Text(data["step"].replace("_", " "), style="dim")))
            elif mode == "messages" and data[0]["type"] in ("ai", "AIMessageChunk") and (text := _text_of(data[0])):
                drafts[data[0]["id"]] = draft = drafts.get(data[0]["id"], "") + text
                live.update(Text(_printable(draft)))
    if not state.get("answer"):
        raise HansangError("The run ended without a reply.")
    return {"text": _text_of(state["messages"][-1]), **state["answer"]}


def _text_of(message: dict[str, Any]) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def _printable(text: str) -> str:
    return _CONTROL_CHARACTER.sub("", text)


def _print_reply(reply: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        style = "bold red" if reply["status"] == "emergency" else None
        out.print(_printable(reply["text"]), style=style, soft_wrap=not out.is_terminal)


def _print_failure(cause: str, as_json: bool) -> None:
    err.print(f"hansang: {_printable(cause)}", style="red", soft_wrap=True)
    if as_json:
        # Keeps each line of output beside its line of input.
        print_json({"error": cause})
