"""The earlier turns of a conversation: each question and its reply, without tool calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage

from ..settings import settings
from ..text.language import normalized

MOST_EXCHANGES = 20
BYTES_A_TOKEN = 3  # About right for Hangul, and overcounts English tokens. It needs no tokenizer.


@dataclass(frozen=True)
class Exchange:
    question: str
    reply: str
    answer: Mapping[str, Any]
    """That turn's `answer`. It is empty for history that a client sent."""


def text_of(message: BaseMessage) -> str:
    """Return a message's text, whether it came as a string or as blocks."""
    parts = [message.content] if isinstance(message.content, str) else message.content
    texts = [part if isinstance(part, str) else part.get("text") for part in parts]
    return normalized("\n".join(text for text in texts if isinstance(text, str))).strip()


def exchanges(messages: Sequence[AnyMessage]) -> list[Exchange]:
    """Return the latest finished turns, oldest first. A question whose run failed or was cancelled is left out."""
    found: list[Exchange] = []
    reply: AIMessage | None = None
    for message in reversed(messages):
        if isinstance(message, AIMessage) and not message.tool_calls:
            reply = reply or message
        elif isinstance(message, HumanMessage) and reply:
            found.append(Exchange(text_of(message), text_of(reply), reply.response_metadata.get("answer", {})))
            reply = None
            if len(found) == MOST_EXCHANGES:
                break
    return found[::-1]


def within_budget(history: Sequence[Exchange]) -> list[BaseMessage]:
    """Return the latest exchanges that fit in HANSANG_HISTORY_TOKENS, as messages for a prompt."""
    left = settings().history_tokens * BYTES_A_TOKEN
    kept: list[BaseMessage] = []
    for exchange in reversed(history):
        left -= len((exchange.question + exchange.reply).encode(errors="replace"))
        if left < 0:
            break
        if exchange.question:
            kept[:0] = [HumanMessage(exchange.question), AIMessage(exchange.reply)]
    return kept
