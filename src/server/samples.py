"""Whether an assistant answers from the bundled menu or documents, and not from its owner's."""

import asyncio

from langgraph_sdk.client import LangGraphClient

from ..graphs.shared.context import Context
from ..graphs.shared.menus import menu_named
from ..menu.source import sample_menu
from ..search import catalog
from ..search.threads import in_document_thread
from . import engine
from .access.assistants import WAITER, graph_and_context

DOCUMENT_GRAPHS = ("agentic_rag", "router_rag", "react_agent")


async def uses_a_sample(assistant_id: str, client: LangGraphClient) -> bool:
    graph, options = await graph_and_context(assistant_id, client)
    context = Context.model_construct(**options)
    if graph == WAITER:
        menu = await menu_named(await engine.store(), context.menu)
        return menu is await asyncio.to_thread(sample_menu)
    return (
        graph in DOCUMENT_GRAPHS and await in_document_thread(catalog.name_in_use, context.collection) == catalog.SAMPLE
    )
