"""What the three document graphs have in common."""

import asyncio
from collections.abc import Sequence

from langchain_core.messages import ToolCall
from langgraph.graph import END
from langgraph.runtime import Runtime

from ...reasoning.documents.extractive import ExtractiveReasoner
from ...reasoning.documents.generative import GenerativeReasoner
from ...reasoning.documents.protocol import DocumentReasoner, FinalReply, Inquiry
from ...reasoning.documents.searches import as_query, interleaved
from ...reasoning.history import exchanges
from ...reasoning.model import ChatModel
from ...search.catalog import open_collection
from ...search.lookup import Search
from ...search.results import Hit, Searchable
from ...search.threads import in_document_thread
from ...settings import settings
from ...tools.documents import as_call, from_call, search_all
from .context import Context, context_of
from .state import ChatState, Update
from .turn import announce, metered, reply, unreadable_reply


class RetrievalState(ChatState):
    searches: list[ToolCall]
    """The searches that the question needs. Small talk has none."""
    hits: list[Hit]
    """This is emptied when the turn ends, so that a thread doesn't keep its passages."""


def searches_in(calls: Sequence[ToolCall]) -> list[Search]:
    return list(map(from_call, calls))


def as_calls(searches: Sequence[Search]) -> list[ToolCall]:
    return list(map(as_call, searches))


async def search_update(calls: Sequence[ToolCall]) -> Update:
    """Run the searches at the same time, and return their hits as a state update."""
    announce("searching")
    return {"hits": interleaved(await asyncio.gather(*map(search_all, searches_in(calls))))}


def collection_for(context: Context) -> Searchable:
    """Open the collection that the context names. This blocks."""
    return open_collection(context.collection).only(context.files or ())


async def reasoner(state: ChatState, runtime: Runtime[Context]) -> DocumentReasoner:
    context = context_of(runtime)
    return reasoner_for(inquiry_of(state, context, await in_document_thread(collection_for, context)), context)


def inquiry_of(state: ChatState, context: Context, collection: Searchable) -> Inquiry:
    return Inquiry(
        question=state["question"],
        language=state["language"],
        history=exchanges(state["messages"]),
        collection=collection,
        top_k=context.top_k,
        persona=context.persona,
        instructions=(context.instructions or "").strip() or None,
    )


def reasoner_for(inquiry: Inquiry, context: Context) -> DocumentReasoner:
    if settings().mode == "generative":
        return GenerativeReasoner(inquiry, ChatModel(context.model))
    return ExtractiveReasoner(inquiry)


def deliver(state: ChatState, written: FinalReply, query: str | None = None) -> Update:
    """End the turn with this reply."""
    details: Update = {"citations": list(written.citations), "closest": written.closest}
    details |= {"query": query} if query else {}
    return reply(state, written.text, written.status, message_id=written.message_id, **details)


async def ask_again(state: ChatState) -> Update:
    """Say why the message has no question: it is empty, too long or not text."""
    return unreadable_reply(state, "chat")


@metered
async def generate(state: RetrievalState, runtime: Runtime[Context]) -> Update:
    """Answer from the passages that passed grading, with checked citations, or ask for a better search."""
    announce("writing")
    searches = searches_in(state["searches"])
    step = await (await reasoner(state, runtime)).write(searches, state["hits"])
    if isinstance(step, FinalReply):
        return deliver(state, step, as_query(searches)) | {"hits": []}
    return {"searches": as_calls(step), "hits": []}


def by_answer(state: ChatState) -> str:
    return END if state["answer"] else "retrieve"
