"""The orders that tables have sent."""

from typing import Annotated

from fastapi import APIRouter, Query

from ...service import tickets
from ...text.language import Language
from .. import engine
from ..parameters import RESTAURANT_NAME
from ..ticket_json import TicketJson, ticket_json

router = APIRouter()


@router.get("/orders")
async def orders(
    restaurant: Annotated[str | None, Query(pattern=RESTAURANT_NAME)] = None,
    last: Annotated[int | None, Query(ge=1, description="Only so many of the latest.")] = None,
    language: Annotated[Language | None, Query(description="Of the lines, if not each guest's own.")] = None,
) -> list[TicketJson]:
    """List the orders, oldest first."""
    where = {"restaurant": restaurant} if restaurant else {}
    found = await tickets.all_tickets(await engine.store(), kind="order", **where)
    return [ticket_json(ticket, language) for ticket in (found[-last:] if last else found)]
