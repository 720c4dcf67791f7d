"""The Tables tab: each restaurant's tables, their QR codes, and the staff's token."""

import asyncio
import unicodedata
from typing import Annotated

import segno
from fastapi import APIRouter, Body, Request
from langgraph.store.base import BaseStore
from pydantic import BaseModel, Field

from ...errors import HansangError
from ...graphs.shared.context import Context
from ...graphs.shared.menus import menu_named, restaurant_of
from ...service import tables
from ...service.tables import LONGEST_NAME
from ...settings import settings
from ...text.language import normalized
from .. import engine
from ..access import tokens
from ..access.assistants import WAITER, graph_and_context, public_assistants
from ..access.refusal import Refusal
from ..locks import exclusive
from ..parameters import RestaurantName

router = APIRouter()

MOST_TABLES = 200

Link = Annotated[str, Field(max_length=1000, pattern=r"^[!-~]+$")]


class Waiter(BaseModel):
    assistant: str
    title: str | None
    restaurant: str
    names: dict[str, str] = Field(description="The restaurant's name in each language that its menu gives.")


class Restaurants(BaseModel):
    waiters: list[Waiter]
    has_key: bool
    takes_anonymous_guests: bool
    most_tables: int = MOST_TABLES
    longest_name: int = LONGEST_NAME


class TableCode(BaseModel):
    name: str
    code: str


class StaffToken(BaseModel):
    token: str


@router.get("/restaurants")
async def restaurants(request: Request) -> Restaurants:
    """Each public waiter, and the restaurant that it serves."""
    client, current, waiters = engine.own_client(request.app), settings(), []
    for assistant in await public_assistants(client, current):
        if assistant.graph == WAITER:
            _, options = await graph_and_context(assistant.id, client)
            context = Context.model_construct(**options)
            restaurant, names = restaurant_of(context), await _names_on_the_menu(context)
            waiters.append(Waiter(assistant=assistant.id, title=assistant.title, restaurant=restaurant, names=names))
    return Restaurants(waiters=waiters, has_key=bool(current.api_key), takes_anonymous_guests=current.anonymous_guests)


@router.get("/restaurants/{restaurant}/tables")
async def list_tables(restaurant: RestaurantName) -> list[TableCode]:
    found = await tables.tables_of(await engine.store(), restaurant)
    return [TableCode(name=table.name, code=table.code) for table in sorted(found, key=lambda table: table.name)]


@router.post("/restaurants/{restaurant}/tables")
async def add_tables(restaurant: RestaurantName, names: Annotated[list[str], Body(embed=True)]) -> list[TableCode]:
    """Add tables, and return all of them. A table that exists already keeps its code."""
    store, wanted = await engine.store(), set(map(_checked_name, names))
    async with exclusive("tables", restaurant):
        known = await _table_names(store, restaurant)
        if len(known | wanted) > MOST_TABLES:
            raise Refusal("too_large", f"A restaurant can have {MOST_TABLES} tables. None was added.")
        await asyncio.gather(*(tables.give_new_code(store, restaurant, name) for name in wanted - known))
    return await list_tables(restaurant)


@router.delete("/restaurants/{restaurant}/tables")
async def remove_table(restaurant: RestaurantName, name: str) -> list[TableCode]:
    """Remove a table, so that its code stops working. Return the tables that are left."""
    await tables.remove(await engine.store(), restaurant, _checked_name(name))
    return await list_tables(restaurant)


@router.post("/restaurants/{restaurant}/table-code")
async def replace_code(restaurant: RestaurantName, name: Annotated[str, Body(embed=True)]) -> list[TableCode]:
    """Replace a table's code, and return all tables. The old code stops working, also for guests who scanned it."""
    store, name = await engine.store(), _checked_name(name)
    if name not in await _table_names(store, restaurant):
        raise Refusal("not_found", f"There is no table {name!r}. Add it first.")
    await tables.give_new_code(store, restaurant, name)
    return await list_tables(restaurant)


@router.post("/restaurants/{restaurant}/staff-token")
async def staff_token(restaurant: RestaurantName, replace: Annotated[bool, Body(embed=True)] = False) -> StaffToken:
    """The token for the staff screen, which is made at the first call. Replacing it signs every screen out."""
    store = await engine.store()
    async with exclusive("staff", restaurant):
        code = None if replace else await tables.staff_code(store, restaurant)
        code = code or await tables.new_staff_code(store, restaurant)
    return StaffToken(token=tokens.for_staff(restaurant, code))


@router.post("/qr-codes")
def qr_codes(links: Annotated[list[Link], Body(embed=True, max_length=MOST_TABLES)]) -> list[list[str]]:
    """Each link's QR code, as rows of 0 and 1. Only the page knows the address that it was reached at."""
    return [["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix] for link in links]


async def _names_on_the_menu(context: Context) -> dict[str, str]:
    try:
        return (await menu_named(await engine.store(), context.menu)).facts.get("name", {})
    except HansangError:
        # One menu that can't be read mustn't hide every restaurant's tables.
        return {}


async def _table_names(store: BaseStore, restaurant: str) -> set[str]:
    return {table.name for table in await tables.tables_of(store, restaurant)}


def _checked_name(given: str) -> str:
    name = " ".join(normalized(given).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cf", "Cs") for each in name):
        raise Refusal("bad_input", f"{given[:60]!r} can't name a table. Use 1 to {LONGEST_NAME} visible characters.")
    return name
