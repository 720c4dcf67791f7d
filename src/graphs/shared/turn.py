"""How a turn begins and ends, in every chat graph."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.config import get_stream_writer

from ... import words
from ...reasoning.history import text_of
from ...reasoning.usage import meter, metering, no_usage
from ...settings import settings
from ...text.language import Language, language_of_message
from ...tracing import current_trace, tag_trace
from .state import THREAD_FORMAT, ChatState, Heard, Status, TurnRecord, TurnState, Update, check_format

LONGEST_MESSAGE = 8000
"""Characters. A long pasted e-mail fits."""
MOST_AT_ONCE = 30
"""Turns in one node. Each node has its own limit, so that the waiter never waits for a document graph."""

State = TypeVar("State", bound=ChatState)
Rest = ParamSpec("Rest")


async def listen(state: ChatState) -> Update:
    """Take the latest human message as the question. It is left empty if there is nothing that we can read."""
    check_format(state)
    await asyncio.to_thread(words.load_all)
    message = _latest_from_human(state)
    text = text_of(message)
    language = language_of_message(text[:LONGEST_MESSAGE], default=state.get("language", "en"))
    tag_trace(mode=settings().mode, language=language)
    return {
        "format": THREAD_FORMAT,
        "question": text if len(text) <= LONGEST_MESSAGE else "",
        "language": language,
        "usage": no_usage(),
        "answer": None,
        "messages": [RemoveMessage(id_) for id_ in _cancelled_tool_calls(state["messages"])],
    }


def unreadable_reply(state: ChatState, status: Status) -> Update:
    """Say why `listen` found no question."""
    why, shortened = why_unreadable(_latest_from_human(state), state["language"])
    update = reply(state, why, status, heard="not_understood")
    return update | {"messages": [*shortened, *update["messages"]]}


def why_unreadable(message: HumanMessage, language: Language) -> tuple[str, list[HumanMessage]]:
    """The reason, and a message that was too long cut short, or every later turn would load and return all of it."""
    text = text_of(message)
    attached = any(isinstance(block, dict) and block.get("type") != "text" for block in message.content)
    cause = "too_long" if text else "no_text" if attached else "empty"
    why = words.load("turn")[cause][language].format(limit=f"{LONGEST_MESSAGE:,}")
    return why, [HumanMessage(text[:LONGEST_MESSAGE] + "…", id=message.id)] if text else []


def reply(
    state: TurnState,
    text: str,
    status: Status,
    *,
    message_id: str | None = None,
    heard: Heard = "words",
    **details: Any,
) -> Update:
    """End the turn. Give a streamed message's id, so that clients replace its text instead of showing both."""
    answer = {
        "status": status,
        "mode": settings().mode,
        "language": state["language"],
        "citations": [],
        "dishes": [],
        "usage": dict(meter.get() or state["usage"]),
        **details,
    }
    # `answer` holds this turn alone; a client that reloads the thread finds earlier ones on their messages.
    kept = {"answer": answer, "turn": TurnRecord(at=datetime.now(UTC).isoformat(), heard=heard, trace=current_trace())}
    return {"messages": [AIMessage(text, id=message_id, response_metadata=kept)], "answer": answer}


def limited(node: Callable[Rest, Awaitable[Update]]) -> Callable[..., Awaitable[Update]]:
    """For a node that may call the model: limits how many turns are in it at once."""
    limits = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()

    @wraps(node)
    async def in_turn(*args: Rest.args, **kwargs: Rest.kwargs) -> Update:
        async with limits.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MOST_AT_ONCE)):
            return await node(*args, **kwargs)

    return in_turn


def metered(
    node: Callable[Concatenate[State, Rest], Awaitable[Update]],
) -> Callable[..., Awaitable[Update]]:
    """As `limited`, and adds the node's model calls and tokens to the turn's."""

    @wraps(node)
    async def counted(state: State, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Update:
        with metering(state["usage"]) as usage:
            return {**await node(state, *args, **kwargs), "usage": usage}

    return limited(counted)


def announce(step: Literal["searching", "grading", "rewriting", "writing", "checking_menu"]) -> None:
    """Tell clients of the `custom` stream what the graph is doing."""
    get_stream_writer()({"step": step})


def _latest_from_human(state: ChatState) -> HumanMessage:
    return next((m for m in reversed(state["messages"]) if isinstance(m, HumanMessage)), HumanMessage(""))


def _cancelled_tool_calls(messages: list[AnyMessage]) -> list[str]:
    """Messages whose calls never got a result. OpenAI rejects any history that holds one."""
    done = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    return [
        message.id
        for message in messages
        if isinstance(message, AIMessage) and message.id and any(call["id"] not in done for call in message.tool_calls)
    ]
