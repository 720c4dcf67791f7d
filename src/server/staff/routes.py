"""What the staff screen calls. The gate lets a staff token reach these routes alone, for its own restaurant."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Response
from fastapi import Path as InPath
from langgraph.store.base import BaseStore
from pydantic import BaseModel, Field

from ...errors import HansangError
from ...graphs.shared.menus import menu_named
from ...menu.published import DEFAULT_NAME
from ...menu.queries.catalog import Catalog, catalog_of
from ...service import sold_out, tickets
from ...service.records import digest
from ...service.tickets import TicketState
from .. import engine
from ..access.refusal import Refusal, unavailable
from ..locks import exclusive
from ..pages import page_routes
from ..parameters import RestaurantName
from .views import DishView, TicketView, dish_views, ticket_views

logger = logging.getLogger(__name__)

POLLS, POLL_SECONDS = 6, 0.5
"""A request waits this many polls for a change. It then ends, which shows the screen that it is still connected."""
MOST_IDS = 200

ID = r"^\w{1,100}$"


class Board(BaseModel):
    version: str
    now: datetime = Field(description="For the tickets' ages, since a tablet's clock may be wrong.")
    tickets: list[TicketView] | None = Field(description="Null if they are still as in the version `since`.")


class NewState(BaseModel):
    state: TicketState


async def _not_cached(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


api = APIRouter(prefix="/staff/restaurants/{restaurant}", tags=["Staff"], dependencies=[Depends(_not_cached)])


@api.get("/tickets")
async def open_tickets(restaurant: RestaurantName, since: str | None = None) -> Board:
    """The open tickets, the most urgent first. Given the last answer's `version`, it waits up to 3 s for a change."""
    store = await engine.store()
    for _ in range(POLLS):
        found = await tickets.in_queue(store, restaurant)
        version = digest(*(f"{ticket.id} {ticket.state} {ticket.received}" for ticket in found))
        if version != since:
            views = await asyncio.to_thread(ticket_views, found)
            return Board(version=version, now=datetime.now(UTC), tickets=views)
        await asyncio.sleep(POLL_SECONDS)
    return Board(version=version, now=datetime.now(UTC), tickets=None)


@api.post("/received", status_code=204)
async def received(
    restaurant: RestaurantName,
    ids: Annotated[list[Annotated[str, Field(pattern=ID)]], Body(embed=True, max_length=MOST_IDS)],
) -> None:
    """A screen has shown these tickets, so their guests may be told that the staff have them."""
    store = await engine.store()
    await tickets.mark_received(store, await tickets.get(store, restaurant, ids))


@api.post("/tickets/{ticket_id}")
async def change_state(
    restaurant: RestaurantName,
    ticket_id: Annotated[str, InPath(pattern=ID)],
    state: Annotated[Literal["accepted", "finished", "refused"], Body(embed=True)],
) -> NewState:
    """A finished or refused ticket stays so. Asking for the state that it has changes nothing."""
    store = await engine.store()
    async with exclusive("ticket", ticket_id):
        match await tickets.get(store, restaurant, [ticket_id]):
            case []:
                raise Refusal("not_found", "This restaurant has no such ticket. It may have expired or been erased.")
            case [ticket] if state == "refused" and ticket.kind != "order":
                raise Refusal("bad_input", "Only an order can be refused.")
            case [ticket] if ticket.state != state:
                if ticket.state not in tickets.OPEN:
                    raise Refusal("conflict", f"This ticket is already {ticket.state}.")
                await tickets.set_state(store, ticket, state)
    return NewState(state=state)


@api.get("/dishes")
async def dishes(restaurant: RestaurantName) -> list[DishView]:
    store = await engine.store()
    return await asyncio.to_thread(
        dish_views, await _catalog(store, restaurant), await sold_out.marked(store, restaurant)
    )


@api.post("/dishes", status_code=204)
async def mark_dish(
    restaurant: RestaurantName, dish: Annotated[str, Body()], is_sold_out: Annotated[bool, Body(alias="sold_out")]
) -> None:
    """`dish` is its `key`. The mark stays until it is taken off, also when the menu is published again."""
    store = await engine.store()
    entry = (await _catalog(store, restaurant)).by_key.get(dish)
    if entry is None:
        raise Refusal("not_found", "The menu has no such dish. It may have been published again.")
    if entry.dish.sold_out and not is_sold_out:
        raise Refusal("conflict", "The menu itself says that this dish is sold out. The owner can change the menu.")
    await sold_out.mark(store, restaurant, dish, is_sold_out=is_sold_out)


async def _catalog(store: BaseStore, restaurant: str) -> Catalog:
    try:
        menu = await menu_named(store, None if restaurant == DEFAULT_NAME else restaurant)
    except HansangError as error:
        # The cause may name a path or a setting.
        logger.error("The staff screen can't show the menu: %s", error)
        raise unavailable() from None
    return await asyncio.to_thread(catalog_of, menu)


router = APIRouter()
router.include_router(page_routes("staff", "staff/static", Path(__file__).parent / "static", is_isolated=True))
router.include_router(api)
