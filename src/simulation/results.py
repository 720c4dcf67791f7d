"""The turns of a conversation and the result of its checks, as plain JSON."""

from collections.abc import Sequence
from typing import Any, Literal

from langchain_core.messages import AnyMessage, HumanMessage
from typing_extensions import TypedDict

EndReason = Literal["finished", "max_turns", "error"]
Outcome = Literal["passed", "failed", "error", "not_run", "not_checked"]


class TranscriptTurn(TypedDict):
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
    """The turn that decided it, counted from 1."""


class SimulationResult(TypedDict):
    passed: bool
    outcome: Outcome
    """`failed` is the assistant's fault. `error` means that the simulator or a service failed."""
    end_reason: EndReason
    error: str | None
    checks: list[Check]


def turns_in(messages: Sequence[AnyMessage]) -> list[TranscriptTurn]:
    turns: list[TranscriptTurn] = []
    for message in messages:
        if isinstance(message, HumanMessage):
            turns.append(TranscriptTurn(customer=str(message.text), assistant=None, answer=None, seconds=0))
        elif turns:
            about = message.response_metadata
            turns[-1]["assistant"] = str(message.text)
            turns[-1]["answer"], turns[-1]["seconds"] = about.get("answer"), about.get("seconds", 0)
    return turns


def result_of(checks: list[Check], end_reason: EndReason, error: str | None = None) -> SimulationResult:
    verdicts = {check["passed"] for check in checks}
    outcome: Outcome = "passed"
    if False in verdicts:
        # What the assistant got wrong before the simulator failed is still wrong.
        outcome = "failed"
    elif error:
        outcome = "error"
    elif verdicts == {None}:
        outcome = "not_run"
    elif not checks:
        outcome = "not_checked"
    return SimulationResult(
        passed=outcome == "passed", outcome=outcome, end_reason=end_reason, error=error, checks=checks
    )
