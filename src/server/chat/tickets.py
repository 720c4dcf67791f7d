"""The route that tells a guest what has become of their orders and calls, without taking a turn."""

from typing import Any

from fastapi import APIRouter, Request, Response
from langgraph_sdk.errors import NotFoundError

from ...graphs.shared.context import Context
from ...graphs.shared.menus import restaurant_of
from ...graphs.waiter.service import table_for
from ...reasoning.waiter.replies.order_card import ticket_card
from ...service import tickets
from ...service.records import digest
from .. import engine
from ..access.assistants import graph_and_context
from ..access.callers import OWNER, admitted
from ..access.guest_requests import TicketsRequest
from ..access.refusal import Refusal

router = APIRouter()


@router.post("/chat/tickets")
async def sent(wanted: TicketsRequest, request: Request, response: Response) -> dict[str, Any]:
    try:
        _, options = await graph_and_context(wanted.assistant_id, engine.own_client(request.app))
    except NotFoundError:
        raise Refusal("not_found", "There is no such assistant.") from None
    context, caller, store = Context.model_construct(**options), admitted.get(), await engine.store()
    found = await tickets.get(store, restaurant_of(context), wanted.ids)
    if caller and caller.guest_id:
        found = [ticket for ticket in found if ticket.guest == digest(caller.guest_id)]
    response.headers["Cache-Control"] = "no-store"
    return {"table": await callers_table(context), "sent": [ticket_card(ticket, wanted.language) for ticket in found]}


async def callers_table(context: Context) -> str | None:
    caller = admitted.get() or OWNER
    return await table_for(await engine.store(), context, caller.guest_id, caller.table)
