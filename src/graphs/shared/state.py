"""What every chat graph takes, keeps and gives. Threads store it, so it is all plain JSON or messages."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NotRequired

from langchain_core.messages import AnyMessage
from langgraph.channels.delta import DeltaChannel
from langgraph.graph.message import _messages_delta_reducer
from typing_extensions import TypedDict

from ...errors import FormatError
from ...language import Language
from ...settings import Mode

THREAD_FORMAT = 1

Status = Literal["answered", "not_found", "chat", "off_topic", "clarify", "emergency", "limit"]
Update = dict[str, Any]


class MessageLog(DeltaChannel[list[AnyMessage]]):
    """Stores each message once, where `add_messages` stores the whole thread again at every step."""

    @property
    def UpdateType(self) -> Any:
        # Studio offers its chat mode only if the schema says that these are messages.
        return list[AnyMessage]

    def update(self, values: Sequence[Any]) -> bool:
        try:
            return super().update(values)
        except (ValueError, NotImplementedError):
            # LangChain's own error quotes the message, and servers log errors.
            raise ValueError('A message needs a known "role", and "content" that is text or blocks.') from None


# Each snapshot is a whole copy of the thread, so they are rare.
Messages = Annotated[list[AnyMessage], MessageLog(_messages_delta_reducer, snapshot_frequency=2000)]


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


class Question(TypedDict):
    messages: Messages


class Reply(Question):
    answer: Answer | None
    """`None` while a turn is under way, so that a failed turn never shows the one before's."""


class ChatState(Reply):
    format: int
    question: str
    language: Language
    usage: Any


def check_format(state: Mapping[str, Any]) -> None:
    if state.get("format", THREAD_FORMAT) > THREAD_FORMAT:
        raise FormatError("This thread was written by a later release of Hansang. Upgrade to open it.")
