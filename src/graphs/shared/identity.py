"""Whose memory, which table and which tools a run may use."""

from langgraph.runtime import Runtime

from .context import Context, context_of


def guest_id(runtime: Runtime[Context]) -> str | None:
    """The guest whom the server verified. Only for the owner, or in process, does the context's `guest_id` count."""
    return verified_guest(runtime) or context_of(runtime).guest_id or None


def verified_guest(runtime: Runtime[Context]) -> str | None:
    """`None` for the owner, and in process."""
    return _of_the_user(runtime, "guest_id")


def table_code_id(runtime: Runtime[Context]) -> str | None:
    """Of the table's code that a verified guest came by."""
    return _of_the_user(runtime, "table")


def _of_the_user(runtime: Runtime[Context], name: str) -> str | None:
    return getattr(runtime.server_info and runtime.server_info.user, name, None) or None
