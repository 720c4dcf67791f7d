"""One run is one whole conversation. The customer's lines are human messages, and the assistant's are AI messages."""

from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from typing_extensions import TypedDict

from ...simulation.results import Result
from ..shared.messages import Messages


class Request(TypedDict, total=False):
    # Ephemeral, or `{}` on a used thread would run the last scenario again instead of the default one.
    scenario: Annotated[str | dict[str, Any] | None, EphemeralValue]
    """A bundled scenario's name, or a whole scenario. The airline refund if not given."""


class Verdict(TypedDict):
    messages: Messages
    result: Result | None


class State(Request, Verdict):
    format: int
    plan: dict[str, Any] | None
    """The scenario, validated."""
    thread: dict[str, Any]
    """The assistant's side of the conversation."""
    finished: bool
    error: str | None
    """Why the harness could not go on."""
    crash: str | None
    """How the assistant broke."""
