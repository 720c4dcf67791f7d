"""A thread's messages as turns, each with its time and what went wrong in it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from langchain_core.messages import HumanMessage
from langgraph_sdk.schema import Run
from pydantic import BaseModel, Field

from ....reasoning.history import text_of
from ....service.feedback import Rating
from ...lost_messages import said_in, sent_in

MessageDict = Mapping[str, Any]
Problem = Literal["emergency", "failed", "not_understood", "not_found", "closest", "off_topic", "limit"]

_BY_STATUS: dict[object, Problem] = {name: name for name in ("emergency", "not_found", "off_topic", "limit")}


class LoggedTurn(BaseModel):
    id: str
    """The id of the reply, or of the question if there is no reply."""
    at: datetime
    question: str
    reply: str | None
    is_tap: bool
    problem: Problem | None
    rating: Rating | None = None
    answer: dict[str, Any] = Field({}, exclude=True)

    @property
    def is_listed(self) -> bool:
        """A tap is no question, but the owner must hear of an alarm or a complaint."""
        return not self.is_tap or self.problem == "emergency" or self.rating == "down"


def needs_runs(messages: Sequence[MessageDict]) -> bool:
    """Only its run tells the time of a question with no reply, or with one that keeps no record of its turn."""
    return not all(_metadata(reply, "turn") for _, reply in _pairs(messages))


def turns_in(messages: Sequence[MessageDict], runs: Sequence[Run], last_used: datetime) -> list[LoggedTurn]:
    # A message whose run was cancelled is sent again with the next, so it is the first run that counts.
    newest_first = sorted(runs, key=lambda run: str(run["created_at"]), reverse=True)
    run_of = {id_: run for run in newest_first for id_, _ in said_in(run)}
    turns = []
    for question, reply in _pairs(messages):
        run, record, answer = run_of.get(question["id"]), _metadata(reply, "turn"), _metadata(reply, "answer")
        has_failed = reply is None and run is not None and run["status"] in ("error", "timeout")
        turns.append(
            LoggedTurn(
                id=(reply or question)["id"],
                at=record.get("at") or (run["created_at"] if run else last_used),
                question=_text(question),
                reply=_text(reply) if reply else None,
                is_tap=record.get("heard") == "choice" or bool(run and not record and sent_in(run).get("commands")),
                problem="failed" if has_failed else _problem(answer, record.get("heard")),
                answer=answer,
            )
        )
    return turns


def _pairs(messages: Sequence[MessageDict]) -> Iterator[tuple[MessageDict, MessageDict | None]]:
    question = reply = None
    for message in messages:
        if message.get("type") == "human" and message.get("id"):
            if question:
                yield question, reply
            question, reply = message, None
        elif message.get("type") == "ai" and message.get("id") and not message.get("tool_calls"):
            reply = message
    if question:
        yield question, reply


def _problem(answer: Mapping[str, Any], heard: object) -> Problem | None:
    if heard == "not_understood":
        return "not_understood"
    return "closest" if answer.get("closest") else _BY_STATUS.get(answer.get("status"))


def _metadata(reply: MessageDict | None, name: str) -> dict[str, Any]:
    value = ((reply or {}).get("response_metadata") or {}).get(name)
    return value if isinstance(value, dict) else {}


def _text(message: MessageDict) -> str:
    return text_of(HumanMessage.model_construct(content=message.get("content") or ""))
