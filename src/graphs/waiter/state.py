from typing import Any

from ..shared.state import ChatState

Json = dict[str, Any]


class State(ChatState):
    """A new thread has none of these yet."""

    guest: Json
    """A `Guest`. Where guests have a memory, this is only a copy of it."""
    unsaved: Json
    """The part of `guest` that was told in turns with no memory."""
    heard: str | None
    understood: str | None
    """The ids of the last messages that the word tables, and the reasoner, have read."""
    turns: int
    asked_which: bool
    """The last reply asked which allergies."""
    previous: Json | None
    subjects: list[str]
    """The last `Request` about the menu and the dishes in its reply, for follow-ups."""
    order: list[Json]
    """The `Item`s that the guest has said they will have."""

    # This turn's.
    news: Json
    greeting: str
    request: Json
    draft: Json
