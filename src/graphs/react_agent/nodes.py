from itertools import takewhile
from uuid import uuid4

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langgraph.graph import END
from langgraph.prebuilt import ToolNode
from langgraph.runtime import Runtime

from ...reasoning.documents.protocol import Searched, Written
from ...search.results import Hit
from ...tools.documents import SEARCH_TOOLS, as_call, from_call
from ..shared.context import Context
from ..shared.documents import deliver, reasoner
from ..shared.state import Update
from ..shared.turn import announce, listen, metered
from .state import State

MOST_STEPS = 4
"""After these the tools are taken away, and the agent can only reply."""

tools = ToolNode(list(SEARCH_TOOLS.values()))


async def begin(state: State) -> Update:
    """Take the question, and start counting steps."""
    return await listen(state) | {"steps": 0}


def by_message(state: State) -> str:
    return "reason" if state["question"] else "ask_again"


@metered
async def reason(state: State, runtime: Runtime[Context]) -> Update:
    """Search in one language or both, or reply."""
    done = _searches_in(state["messages"]) if state["steps"] else []
    step = await (await reasoner(state, runtime)).act(done, state["steps"] < MOST_STEPS)
    if isinstance(step, Written):
        return deliver(state, step, done[0].search.standing_alone if done else None)
    announce("searching")
    calls = [as_call(search, f"call_{uuid4().hex}") for search in step]
    return {"messages": [AIMessage("", tool_calls=calls)], "steps": state["steps"] + 1}


def by_step(state: State) -> str:
    return END if state["answer"] else "tools"


def _searches_in(messages: list[AnyMessage]) -> list[Searched]:
    """This turn's tool calls, each with its hits."""

    def is_step(message: AnyMessage) -> bool:
        return not isinstance(message, HumanMessage) and "answer" not in message.response_metadata

    steps = list(takewhile(is_step, reversed(messages)))[::-1]
    hits: dict[str | None, list[Hit]] = {
        step.tool_call_id: step.artifact for step in steps if isinstance(step, ToolMessage)
    }
    return [
        Searched(from_call(call), hits[call["id"]])
        for step in steps
        if isinstance(step, AIMessage)
        for call in step.tool_calls
    ]
