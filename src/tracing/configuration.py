"""LangSmith tracing: on with a key, and off without one."""

import os
import re
from typing import Any, TypedDict

import langsmith
from langchain_core.runnables import ensure_config
from langchain_core.tracers import LangChainTracer
from langsmith.utils import get_env_var

from ..settings import settings

SWITCHES = ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2")


class Trace(TypedDict):
    """What LangSmith finds a trace by."""

    id: str
    start: str


class TextlessClient(langsmith.Client):
    """Sends no inputs or outputs, nor a model's tools, which name files, nor the words of an error."""

    def __init__(self, **options: Any) -> None:
        super().__init__(hide_inputs=True, hide_outputs=True, **options)

    def create_run(self, *args: Any, **run: Any) -> None:
        super().create_run(*args, **_without_text(run))

    def update_run(self, *args: Any, **run: Any) -> None:
        super().update_run(*args, **_without_text(run))


def _without_text(run: dict[str, Any]) -> dict[str, Any]:
    hidden: dict[str, Any] = {}
    if extra := run.get("extra"):
        hidden["extra"] = {key: extra[key] for key in ("metadata", "runtime") if key in extra}
    if events := run.get("events"):
        hidden["events"] = [{key: event[key] for key in ("name", "time") if key in event} for event in events]
    if error := run.get("error"):
        kind = re.match(r"\w+(?=\()", error)
        hidden["error"] = kind[0] if kind else "Error"
    return run | hidden


def tracing_is_on() -> bool:
    """Any switch turns tracing off, but none turns it on: without a key the client would still send the text."""
    has_key = any(os.environ.get(name, "").strip() for name in ("LANGSMITH_API_KEY", "LANGCHAIN_API_KEY"))
    return has_key and all(os.environ.get(name, "").strip().lower() in ("", "true", "1") for name in SWITCHES)


def configure_tracing() -> None:
    """Turn tracing on or off for the whole process. Only a program's entry point should call this."""
    is_on = tracing_is_on()
    if not is_on and os.environ.get("LANGCHAIN_TRACING"):
        # LangChain fails every run if this one is on while tracing is off.
        os.environ["LANGCHAIN_TRACING"] = "false"
    get_env_var.cache_clear()  # type: ignore[attr-defined]
    langsmith.configure(enabled=is_on)
    hide_text_if_set()


def hide_text_if_set() -> None:
    """Hide text from traces, if the settings say so. Call it before a run: the top run is sent before any node."""
    if not settings().hide_trace_text:
        return
    # For clients that other code makes.
    os.environ.update(LANGSMITH_HIDE_INPUTS="true", LANGSMITH_HIDE_OUTPUTS="true")
    get_env_var.cache_clear()  # type: ignore[attr-defined]
    if tracing_is_on():
        langsmith.configure(client=TextlessClient())


def tag_trace(**metadata: str) -> None:
    """From inside a node, label the trace's top run with its graph and with what only the turn can tell."""
    if top := _top_run():
        top.add_metadata({"graph": top.name, **metadata})


def current_trace() -> Trace | None:
    """Return the trace that the calling node runs in, or None if it is not traced."""
    top = _top_run()
    return Trace(id=str(top.id), start=top.start_time.isoformat()) if top else None


def _top_run() -> langsmith.RunTree | None:
    node = langsmith.get_current_run_tree()
    for handler in getattr(ensure_config().get("callbacks"), "handlers", []):
        if node and isinstance(handler, LangChainTracer) and (top := handler.run_map.get(str(node.trace_id))):
            return top
    return None
