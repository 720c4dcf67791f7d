"""Whose memory a run may use."""

from langgraph.runtime import Runtime

from .context import Context, context_of


def guest_id(runtime: Runtime[Context]) -> str | None:
    """The guest whom the server verified. Only for the owner, or in process, does the context's `guest_id` count."""
    user = runtime.server_info.user if runtime.server_info else None
    verified: str | None = getattr(user, "guest_id", None)
    return verified or context_of(runtime).guest_id or None
