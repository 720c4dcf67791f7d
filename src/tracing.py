"""LangSmith tracing: on with a key, and off without one."""

import os

import langsmith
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
    """Label the whole trace from inside a node, with what is known only once the turn has begun."""
    run = langsmith.get_current_run_tree()
    while run:
        run.add_metadata(metadata)
        run = run.parent_run
