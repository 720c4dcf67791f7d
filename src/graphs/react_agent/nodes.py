import asyncio
from dataclasses import replace
from typing import cast

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langgraph.graph import END
from langgraph.runtime import Runtime

from ...errors import CollectionError
from ...reasoning.documents.protocol import FinalReply
from ...search.lookup import Search
from ...search.results import Searchable
from ...search.threads import in_document_thread
from ...settings import settings
from ...tools.documents import SEARCH_TOOLS, NoDocuments
from ...tools.running import result_of
from ...tools.threads import in_own_thread
from ...tools.toolbox import Toolbox, toolbox
from ..shared.context import Context, context_of
from ..shared.documents import collection_for, deliver, inquiry_of, reasoner_for
from ..shared.identity import verified_guest
from ..shared.state import Update
from ..shared.turn import announce, listen, metered
from .rounds import as_round, steps_in, to_run
from .state import State

MOST_STEPS = 4
"""After these the tools are taken away, and the agent can only reply."""

_SEARCHES = {tool.name: tool for tool in SEARCH_TOOLS.values()}


async def begin(state: State) -> Update:
    """Take the question, and start counting steps."""
    return await listen(state) | {"rounds": []}


def by_message(state: State) -> str:
    return "reason" if state["question"] else "ask_again"


@metered
async def reason(state: State, runtime: Runtime[Context]) -> Update:
    """Search, call other tools, or reply."""
    context, box, rounds = context_of(runtime), await _toolbox(runtime), state.get("rounds", [])
    collection = await _collection(context, box)
    inquiry = replace(inquiry_of(state, context, collection), tools=box.schemas, lacks_tools=bool(box.faults))
    done = steps_in(rounds, state["messages"])
    step = await reasoner_for(inquiry, context).act(done, len(done) < MOST_STEPS)
    if isinstance(step, FinalReply):
        searches = (action for each in done for action in each.actions if isinstance(action, Search))
        return deliver(state, step, next((search.standing_alone for search in searches), None)) | {"rounds": []}
    if any(isinstance(action, Search) for action in step.actions):
        if isinstance(collection, NoDocuments):
            raise collection.cause
        announce("searching")
    new = as_round(step)
    calls = to_run(new)
    return {"messages": [AIMessage("", tool_calls=calls)] if calls else [], "rounds": [*rounds, new]}


def by_step(state: State) -> str:
    return END if state["answer"] else "tools"


async def tools(state: State, runtime: Runtime[Context]) -> Update:
    """Run the calls side by side. Only a search that fails ends the turn, as it does in the other graphs."""
    box, is_guest = await _toolbox(runtime), bool(verified_guest(runtime))
    last = state["messages"][-1]
    calls = last.tool_calls if isinstance(last, AIMessage) else []

    async def run(call: ToolCall) -> ToolMessage:
        if search := _SEARCHES.get(call["name"]):
            return cast(ToolMessage, await search.ainvoke(call))
        tool, seconds = box.tools.get(call["name"]), settings().tool_timeout
        return await result_of(call, tool, state, seconds, for_guest=is_guest, is_alone=len(calls) == 1)

    return {"messages": await asyncio.gather(*map(run, calls))}


async def _toolbox(runtime: Runtime[Context]) -> Toolbox:
    chosen, is_guest = settings(), bool(verified_guest(runtime))
    if chosen.mode != "generative":
        return Toolbox()
    return await asyncio.wrap_future(in_own_thread(lambda: toolbox(chosen, for_guest=is_guest)))


async def _collection(context: Context, box: Toolbox) -> Searchable:
    """Open the collection. A tool may answer without it, so an error is raised only when it is searched."""
    try:
        return await in_document_thread(collection_for, context)
    except CollectionError as error:
        if not box.tools:
            raise
        return NoDocuments(error)
