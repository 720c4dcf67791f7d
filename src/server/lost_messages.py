"""Keeping the waiter from answering on a thread that lacks something that the guest said.

An engine puts a message in its thread only when the run starts, so a run that is cancelled first leaves no trace there.
The run's record still holds it, and the next turn takes it along. An allergy or diet that was tapped goes
along as a message that tells of it.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langgraph.graph.message import input_message_id
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.schema import Run, RunStatus, Thread
from pydantic import ValidationError

from ..graphs.shared.turn import LONGEST_MESSAGE
from ..reasoning.history import text_of
from ..reasoning.waiter.commands import NoteNeed
from ..reasoning.waiter.replies.labels import need_as_message
from ..text.language import Language
from . import engine
from .access.assistants import WAITER, is_a_waiter
from .access.refusal import Refusal

UNFINISHED: list[RunStatus] = ["interrupted", "error"]
MOST_RUNS = 20
MOST_CHARACTERS = 2 * LONGEST_MESSAGE


async def with_lost_messages(
    turn: dict[str, Any], thread: Thread, guest_id: str | None, client: LangGraphClient
) -> dict[str, Any]:
    """A request for a run. If it is the waiter's, the messages of cancelled runs are put before its own."""
    if not await is_a_waiter(turn["assistant_id"], client):
        return turn
    await _refuse_if_emptied(thread, client)
    runs = await _unfinished(thread, turn.get("multitask_strategy"), client)
    if guest_id:
        runs += await _left_unanswered(guest_id, thread, client)
    if not runs:
        return turn
    state: Any = (await client.threads.get_state(thread["thread_id"]))["values"] or {}
    kept = {message.get("id") for message in state.get("messages", [])}
    # Wording a tap reads the word tables, from disk the first time.
    told = await asyncio.to_thread(_told_in, runs)
    lost = {id_: text for id_, text in told.items() if id_ not in kept}
    messages = [*_latest(lost), *_as_list(turn["input"].get("messages") or [])]
    return {**turn, "input": {**turn["input"], "messages": messages}} if lost else turn


def said_in(run: Run) -> Iterator[tuple[str, str]]:
    """The id and text of each message of the guest's in a run's input."""
    for index, message in enumerate(_messages_in(sent_in(run))):
        if isinstance(message, HumanMessage):
            yield message.id or input_message_id(run["run_id"], "messages", index), text_of(message)


def sent_in(run: Run) -> dict[str, Any]:
    """A run's input, or nothing if that was not an object."""
    sent = engine.input_of(run)
    return sent if isinstance(sent, dict) else {}


def language_in(run: Run) -> Language | None:
    language = sent_in(run).get("language")
    return language if language in get_args(Language) else None


def _told_in(runs: list[Run]) -> dict[str, str]:
    in_order = sorted(runs, key=lambda run: str(run["created_at"]))
    return dict(told for run in in_order for told in (*said_in(run), *_tapped_in(run)))


def _tapped_in(run: Run) -> Iterator[tuple[str, str]]:
    """An id and a message for each need that a run's commands note."""
    for index, command in enumerate(_as_list(sent_in(run).get("commands"))):
        if isinstance(command, dict) and command.get("kind") == "note_need":
            # The run may have failed because this command was not valid.
            with suppress(ValidationError):
                noted = NoteNeed.model_validate(command)
                text = need_as_message(noted.item, noted.need, language_in(run) or "en")
                yield input_message_id(run["run_id"], "commands", index), text


async def _refuse_if_emptied(thread: Thread, client: LangGraphClient) -> None:
    """`langgraph dev` saves a thread and its messages apart, and a crash can keep one without the other."""
    if engine.is_development() and thread["values"]:
        state = await client.threads.get_state(thread["thread_id"])
        if not state["values"]:
            raise Refusal("not_found", "This thread was lost in a crash. Start a new one, and tell any allergy again.")


async def _unfinished(thread: Thread, strategy: object, client: LangGraphClient) -> list[Run]:
    # That strategy is about to cancel the runs that are waiting.
    statuses: list[RunStatus] = [*UNFINISHED, "pending"] if strategy == "interrupt" else UNFINISHED
    pages = [await client.runs.list(thread["thread_id"], status=status, limit=MOST_RUNS) for status in statuses]
    return [run for page in pages for run in page]


async def _left_unanswered(guest_id: str, thread: Thread, client: LangGraphClient) -> list[Run]:
    """The guest's last run, if it was in another conversation and has no reply."""
    latest = await client.threads.search(
        metadata={"guest": guest_id, "graph_id": WAITER},
        sort_by="updated_at",
        sort_order="desc",
        limit=1,
        select=engine.thread_summary(),
    )
    if not latest or latest[0]["thread_id"] == thread["thread_id"]:
        return []
    return [run for run in await client.runs.list(latest[0]["thread_id"], limit=1) if run["status"] != "success"]


def _latest(texts: dict[str, str]) -> list[dict[str, str]]:
    """Return as many of the latest messages as a turn can parse quickly, oldest first."""
    room, messages = MOST_CHARACTERS, []
    for id_, text in reversed(texts.items()):
        if 0 < len(text) <= room:
            room -= len(text)
            messages.append({"type": "human", "content": text, "id": id_})
    return messages[::-1]


def _messages_in(sent: dict[str, Any]) -> list[BaseMessage]:
    # The run may have failed because its input was not valid.
    with suppress(ValueError, TypeError, KeyError, NotImplementedError):
        return convert_to_messages(_as_list(sent["messages"]))
    return []


def _as_list(messages: Any) -> list[Any]:
    return messages if isinstance(messages, list) else [messages]
