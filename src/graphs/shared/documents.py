"""What the three document graphs have in common."""

from langgraph.runtime import Runtime

from ...reasoning.documents.extractive import ExtractiveReasoner
from ...reasoning.documents.generative import GenerativeReasoner
from ...reasoning.documents.protocol import DocumentReasoner, Inquiry, Written
from ...reasoning.history import exchanges
from ...reasoning.model import ChatModel
from ...search.catalog import open_collection
from ...search.results import Hit, Searchable
from ...search.threads import in_document_thread
from ...settings import settings
from .context import Context, context_of
from .state import ChatState, Update
from .turn import announce, metered, reply, unreadable_reply


class RetrievalState(ChatState):
    query: str
    """The question standing alone; empty for small talk."""
    hits: list[Hit]
    """Emptied when the turn ends, so that a thread doesn't carry its passages along."""


async def collection_of(runtime: Runtime[Context]) -> Searchable:
    return await in_document_thread(open_collection, context_of(runtime).collection)


async def reasoner(state: ChatState, runtime: Runtime[Context]) -> DocumentReasoner:
    context = context_of(runtime)
    inquiry = Inquiry(
        question=state["question"],
        language=state["language"],
        history=exchanges(state["messages"]),
        collection=await collection_of(runtime),
        top_k=context.top_k,
        persona=context.persona,
    )
    if settings().mode == "generative":
        return GenerativeReasoner(inquiry, ChatModel(context.model))
    return ExtractiveReasoner(inquiry)


def deliver(state: ChatState, written: Written, query: str | None = None) -> Update:
    details = {"citations": list(written.citations), "closest": written.closest} | ({"query": query} if query else {})
    return reply(state, written.text, written.status, message_id=written.message_id, **details)


async def ask_again(state: ChatState) -> Update:
    """Say why the message could not be read."""
    return unreadable_reply(state, "chat")


@metered
async def generate(state: RetrievalState, runtime: Runtime[Context]) -> Update:
    """Answer from the passages that passed grading, with checked citations."""
    announce("writing")
    written = await (await reasoner(state, runtime)).write(state["query"], state["hits"])
    return deliver(state, written, state["query"]) | {"hits": []}
