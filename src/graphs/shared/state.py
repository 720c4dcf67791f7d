"""What every chat graph takes, keeps and gives. Threads store it, so it is all plain JSON or messages."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ...errors import FormatError
from ...settings import Mode
from ...text.language import Language
from ...tracing import Trace
from .messages import Messages

THREAD_FORMAT = 1

Status = Literal["answered", "not_found", "chat", "off_topic", "clarify", "emergency", "limit"]
Heard = Literal["words", "choice", "not_understood"]
"""How a turn's input was taken. A `choice` is a tap, or words that picked a button."""
Update = dict[str, Any]


class Answer(TypedDict):
    """What a program needs to know of a turn."""

    status: Status
    mode: Mode
    language: Language
    citations: list[dict[str, Any]]
    dishes: list[dict[str, Any]]
    usage: dict[str, int]
    query: NotRequired[str]
    """Document graphs: what was searched for, with a follow-up resolved."""
    closest: NotRequired[bool]
    """Document graphs: the quote is only the closest passage."""
    guest: NotRequired[dict[str, Any]]
    """Waiter: what is remembered of the guest."""
    order: NotRequired[dict[str, Any]]
    """Waiter: the order as it now stands."""
    choices: NotRequired[list[dict[str, Any]]]
    """Waiter: the buttons under the reply."""


class TurnRecord(TypedDict):
    """What a reply keeps beside its answer, for the owner's list of questions and for ratings."""

    at: str
    heard: Heard
    trace: Trace | None


class Question(TypedDict):
    messages: Messages


class Reply(Question):
    answer: Answer | None
    """`None` while a turn is under way, so that a failed turn never shows the one before's."""


class TurnState(TypedDict):
    language: Language
    usage: Any


class ChatState(Reply, TurnState):
    format: int
    question: str


def check_format(state: Mapping[str, Any], known: int = THREAD_FORMAT) -> None:
    if state.get("format", known) > known:
        raise FormatError("This thread was written by a later release of Hansang. Upgrade to open it.")
