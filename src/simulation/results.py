"""What a conversation leaves behind: its turns, and the verdict on them. All of it is plain JSON."""

from collections.abc import Sequence
from typing import Any, Literal

from langchain_core.messages import AnyMessage, HumanMessage
from typing_extensions import TypedDict

EndReason = Literal["finished", "max_turns", "error"]
Outcome = Literal["passed", "failed", "error", "not_run", "not_checked"]


class Turn(TypedDict):
    customer: str
    assistant: str | None
    """`None` if no reply came."""
    answer: dict[str, Any] | None
    """The target's `answer`, if it gives one."""
    seconds: float


class Check(TypedDict):
    name: str
    passed: bool | None
    """`None` if it was not run."""
    detail: str
    turn: int | None
    """The turn that it rests on, from 1."""


class Result(TypedDict):
    passed: bool
    outcome: Outcome
    """`failed` blames the assistant. `error` is a failure of the harness or of a service, and says nothing of it."""
    end_reason: EndReason
    error: str | None
    checks: list[Check]


def turns_in(messages: Sequence[AnyMessage]) -> list[Turn]:
    turns: list[Turn] = []
    for message in messages:
        if isinstance(message, HumanMessage):
            turns.append(Turn(customer=str(message.text), assistant=None, answer=None, seconds=0))
        elif turns:
            about = message.response_metadata
            turns[-1]["assistant"] = str(message.text)
            turns[-1]["answer"], turns[-1]["seconds"] = about.get("answer"), about.get("seconds", 0)
    return turns


def result_of(checks: list[Check], end_reason: EndReason, error: str | None = None) -> Result:
    verdicts = {check["passed"] for check in checks}
    outcome: Outcome = "passed"
    if False in verdicts:
        # What the assistant got wrong before the harness broke is still wrong.
        outcome = "failed"
    elif error:
        outcome = "error"
    elif verdicts == {None}:
        outcome = "not_run"
    elif not checks:
        outcome = "not_checked"
    return Result(passed=outcome == "passed", outcome=outcome, end_reason=end_reason, error=error, checks=checks)
