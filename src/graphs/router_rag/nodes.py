from langgraph.runtime import Runtime

from ..shared.context import Context
from ..shared.documents import as_calls, deliver, reasoner, search_update, searches_in
from ..shared.state import Update
from ..shared.turn import announce, metered
from .state import State


def by_message(state: State) -> str:
    return "route" if state["question"] else "ask_again"


@metered
async def route(state: State, runtime: Runtime[Context]) -> Update:
    """Tell a question from small talk, and resolve a follow-up."""
    return {"searches": as_calls(await (await reasoner(state, runtime)).route())}


def by_route(state: State) -> str:
    return "retrieve" if state["searches"] else "casual_talk"


@metered
async def casual_talk(state: State, runtime: Runtime[Context]) -> Update:
    """Reply with no search."""
    return deliver(state, await (await reasoner(state, runtime)).small_talk())


async def retrieve(state: State) -> Update:
    """Search the collection."""
    return await search_update(state["searches"])


@metered
async def grade(state: State, runtime: Runtime[Context]) -> Update:
    """Keep the passages that help to answer the question."""
    announce("grading")
    return {"hits": await (await reasoner(state, runtime)).relevant(searches_in(state["searches"]), state["hits"])}
