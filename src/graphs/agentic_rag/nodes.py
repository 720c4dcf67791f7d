from langgraph.runtime import Runtime

from ...reasoning.documents import replies
from ...reasoning.documents.protocol import FinalReply
from ...reasoning.documents.searches import as_query
from ..shared.context import Context, context_of
from ..shared.documents import as_calls, deliver, reasoner, search_update, searches_in
from ..shared.state import Update
from ..shared.turn import announce, metered
from .state import State


def by_message(state: State) -> str:
    return "agent" if state["question"] else "ask_again"


@metered
async def agent(state: State, runtime: Runtime[Context]) -> Update:
    """Reply to small talk, or call for a search."""
    step = await (await reasoner(state, runtime)).plan()
    if isinstance(step, FinalReply):
        return deliver(state, step)
    return {"searches": as_calls(step), "rewrites": []}


async def retrieve(state: State) -> Update:
    """Search the collection with the latest query."""
    return await search_update(state["rewrites"][-1:] or state["searches"])


@metered
async def grade(state: State, runtime: Runtime[Context]) -> Update:
    """Keep the passages that help. If none does, they all stay for the rewrite to learn from."""
    announce("grading")
    relevant = await (await reasoner(state, runtime)).relevant(searches_in(state["searches"]), state["hits"])
    return {"hits": relevant, "relevant": True} if relevant else {"relevant": False}


def by_grade(state: State, runtime: Runtime[Context]) -> str:
    if state["relevant"]:
        return "generate"
    return "rewrite" if len(state["rewrites"]) < context_of(runtime).max_rewrites else "not_found"


@metered
async def rewrite(state: State, runtime: Runtime[Context]) -> Update:
    """Think of a query that may do better."""
    announce("rewriting")
    tried = searches_in(state["searches"] + state["rewrites"])
    search = await (await reasoner(state, runtime)).rewrite(tried, state["hits"])
    return {"rewrites": state["rewrites"] + as_calls([search]), "exhausted": False} if search else {"exhausted": True}


def by_rewrite(state: State) -> str:
    return "not_found" if state["exhausted"] else "retrieve"


async def not_found(state: State) -> Update:
    """Say that the documents don't answer this."""
    query = as_query(searches_in(state["searches"]))
    return deliver(state, replies.not_found(state["language"]), query) | {"hits": []}
