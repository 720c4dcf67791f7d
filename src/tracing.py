"""LangSmith tracing: on with a key, and off without one."""

import os

import langsmith
from langchain_core.runnables import ensure_config
from langchain_core.tracers import LangChainTracer
from langsmith.utils import get_env_var

from .settings import settings


def tracing_is_on() -> bool:
    """LANGSMITH_TRACING can switch tracing off, but not on: without a key the client would still send the text."""
    return bool(get_env_var("API_KEY")) and (get_env_var("TRACING") or "").lower() not in ("false", "0")


def configure_tracing() -> None:
    if settings().hide_trace_text:
        os.environ.update(LANGSMITH_HIDE_INPUTS="true", LANGSMITH_HIDE_OUTPUTS="true")
    get_env_var.cache_clear()  # type: ignore[attr-defined]
    langsmith.configure(enabled=tracing_is_on())


def tag_trace(**metadata: str) -> None:
    """From inside a node, label the trace's top run with its graph and with what only the turn can tell."""
    node = langsmith.get_current_run_tree()
    for handler in getattr(ensure_config().get("callbacks"), "handlers", []):
        if node and isinstance(handler, LangChainTracer) and (top := handler.run_map.get(str(node.trace_id))):
            top.add_metadata({"graph": top.name, **metadata})
