"""Whose memory a run may use."""

from langgraph.runtime import Runtime

from .context import Context, context_of


def guest_id(runtime: Runtime[Context]) -> str | None:
    return context_of(runtime).guest_id or None
