"""LangSmith: turning tracing on or off, hiding text from it, and sending it guests' ratings."""

from .configuration import (
    TextlessClient,
    Trace,
    configure_tracing,
    current_trace,
    hide_text_if_set,
    tag_trace,
    tracing_is_on,
)

__all__ = [
    "TextlessClient",
    "Trace",
    "configure_tracing",
    "current_trace",
    "hide_text_if_set",
    "tag_trace",
    "tracing_is_on",
]
