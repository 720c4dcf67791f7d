"""Converts a reasoner's steps to the JSON that a thread stores, and back."""

from collections.abc import Sequence
from typing import cast
from uuid import uuid4

from langchain_core.messages import (
    AIMessage,
    AnyMessage,
    ToolCall,
    ToolMessage,
    message_chunk_to_message,
    message_to_dict,
    messages_from_dict,
)

from ...reasoning.documents.protocol import Action, ActionResult, AgentStep, ToolUse
from ...reasoning.documents.searches import TOOL_NAMES
from ...search.lookup import Search
from ...tools.documents import as_call, from_call
from .state import Call, Round


def as_round(step: AgentStep) -> Round:
    said = message_to_dict(message_chunk_to_message(step.said)) if step.said else None
    return Round(calls=list(map(_call, step.actions)), said=said)


def to_run(round_: Round) -> list[ToolCall]:
    return [ToolCall(id=c["id"], name=c["name"], args=c["args"]) for c in round_["calls"] if "refusal" not in c]


def steps_in(rounds: Sequence[Round], messages: Sequence[AnyMessage]) -> list[AgentStep]:
    results = {message.tool_call_id: message for message in messages if isinstance(message, ToolMessage)}
    return [
        AgentStep(
            list(map(_action, each["calls"])),
            cast(AIMessage, messages_from_dict([each["said"]])[0]) if each["said"] else None,
            [_result(call, results.get(call["id"])) for call in each["calls"]],
        )
        for each in rounds
    ]


def _call(action: Action) -> Call:
    # Some models give the same ids in every turn.
    id_ = f"call_{uuid4().hex}"
    if isinstance(action, Search):
        search = as_call(action)
        return Call(id=id_, name=search["name"], args=search["args"])
    call = Call(id=id_, name=action.name, args=action.arguments)
    if action.refusal:
        call["refusal"] = action.refusal
    return call


def _action(call: Call) -> Action:
    if call["name"] in TOOL_NAMES.values() and "refusal" not in call:
        return from_call(call)
    return ToolUse(call["name"], call["args"], call.get("refusal", ""))


def _result(call: Call, message: ToolMessage | None) -> ActionResult:
    if message is None:
        return ActionResult(call.get("refusal", ""), failed=True)
    return ActionResult(message.text, message.artifact or (), message.status == "error")
