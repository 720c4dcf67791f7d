from langgraph.graph import END
from langgraph.runtime import Runtime

from ...reasoning.documents import replies
from ...reasoning.documents.protocol import Written
from ...tools.documents import offered, search_all
from ..shared.context import Context, context_of
from ..shared.documents import collection_of, deliver, reasoner
from ..shared.state import Update
from ..shared.turn import announce, metered
from .state import State


def by_message(state: State) -> str:
    return "agent" if state["question"] else "ask_again"


@metered
async def agent(state: State, runtime: Runtime[Context]) -> Update:
    """Reply to small talk, or call for a search."""
    tools = await offered(await collection_of(runtime), None)
    step = await (await reasoner(state, runtime)).plan(tools)
    if isinstance(step, Written):
        return deliver(state, step)
    return {"query": step.query, "tried": [step.query]}


def by_plan(state: State) -> str:
    return END if state["answer"] else "retrieve"


async def retrieve(state: State) -> Update:
    """Search the collection with the latest query."""
    announce("searching")
    return {"hits": await search_all(state["tried"][-1])}


@metered
async def grade(state: State, runtime: Runtime[Context]) -> Update:
    """Keep the passages that help. If none does, they all stay for the rewrite to learn from."""
    announce("grading")
    relevant = await (await reasoner(state, runtime)).relevant(state["query"], state["hits"])
    return {"hits": relevant, "relevant": True} if relevant else {"relevant": False}


def by_grade(state: State, runtime: Runtime[Context]) -> str:
    if state["relevant"]:
        return "generate"
    return "rewrite" if len(state["tried"]) <= context_of(runtime).max_rewrites else "not_found"


@metered
async def rewrite(state: State, runtime: Runtime[Context]) -> Update:
    """Think of a query that may do better."""
    announce("rewriting")
    query = await (await reasoner(state, runtime)).rewrite(state["tried"], state["hits"])
    return {"tried": [*state["tried"], query], "exhausted": False} if query else {"exhausted": True}


def by_rewrite(state: State) -> str:
    return "not_found" if state["exhausted"] else "retrieve"


async def not_found(state: State) -> Update:
    """Say that the documents don't answer this."""
    return deliver(state, replies.not_found(state["language"]), state["query"]) | {"hits": []}
