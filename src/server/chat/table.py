"""The route that gives a guest the whole menu, marked for their needs, without taking a turn."""

import asyncio
import logging
from typing import Any

from fastapi import APIRouter, Request, Response
from langgraph.runtime import Runtime
from langgraph_sdk.errors import NotFoundError
from pydantic_core import to_json

from ...errors import HansangError
from ...graphs.shared.context import Context
from ...graphs.shared.menus import menu_for, restaurant_of
from ...graphs.waiter.memory import Memory
from ...graphs.waiter.service import load_service
from ...graphs.waiter.view import stored_state, table_view
from .. import engine
from ..access.assistants import WAITER, graph_and_context
from ..access.callers import admitted
from ..access.guest_requests import TableRequest
from ..access.refusal import Refusal, unavailable
from .tickets import callers_table

logger = logging.getLogger(__name__)
router = APIRouter()


@router.post("/chat/table")
async def table(wanted: TableRequest, request: Request) -> Response:
    """A waiter's menu by section, with the caller's needs and the thread's order."""
    # For a guest, the gate has checked that the assistant is public and the thread is theirs.
    client, store, caller = engine.own_client(request.app), await engine.store(), admitted.get()
    try:
        graph, options = await graph_and_context(wanted.assistant_id, client)
        values: Any = (await client.threads.get_state(wanted.thread_id))["values"] if wanted.thread_id else None
    except NotFoundError:
        raise Refusal("not_found", "There is no such assistant or thread.") from None
    if graph != WAITER:
        raise Refusal("not_found", "Only a waiter has a menu.")
    context = Context.model_construct(**options)
    verified = caller.guest_id if caller else None
    guest_id = verified or context.guest_id
    try:
        menu = await menu_for(Runtime(context=context, store=store))
        remembered = await Memory(store, guest_id).recall() if guest_id else None
        state, at = stored_state(values or {}), await callers_table(context)
        service = await load_service(store, restaurant_of(context), at, verified, state.sent, wanted.thread_id or "")
        view = await asyncio.to_thread(table_view, menu, state, service, remembered, wanted.language)
    except HansangError as error:
        # The cause may name a path or a setting.
        logger.error("The menu can't be shown: %s", error)
        raise unavailable() from None
    body = await asyncio.to_thread(to_json, view)
    return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})
