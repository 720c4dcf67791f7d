"""A restaurant's tables, and the codes that let guests and staff in. Replacing a code ends the tokens made with it."""

import secrets

from langgraph.store.base import BaseStore

from .records import Record, digest, items_in

TABLES = ("service", "tables")
STAFF_CODES = ("service", "staff")
LONGEST_NAME = 40


class Table(Record):
    restaurant: str
    name: str
    code: str
    """The secret in the table's QR code."""
    code_id: str
    """A hash of the code. Guests' tokens hold this, so that the code never shows in runs or traces."""


class StaffCode(Record):
    code: str


async def tables_of(store: BaseStore, restaurant: str) -> list[Table]:
    return [Table.model_validate(item.value) for item in await items_in(store, TABLES, restaurant=restaurant)]


async def give_new_code(store: BaseStore, restaurant: str, name: str) -> Table:
    """Give a table a new code, and create the table if it does not exist."""
    code = secrets.token_urlsafe(16)
    table = Table(restaurant=restaurant, name=name, code=code, code_id=code_id_of(code))
    await store.aput(TABLES, digest(restaurant, name), table.stored(), index=False)
    return table


async def remove(store: BaseStore, restaurant: str, name: str) -> None:
    await store.adelete(TABLES, digest(restaurant, name))


def code_id_of(code: str) -> str:
    return digest(code)


async def by_code_id(store: BaseStore, code_id: str) -> Table | None:
    found = await items_in(store, TABLES, code_id=code_id)
    return Table.model_validate(found[0].value) if found else None


async def name_at(store: BaseStore, restaurant: str, code_id: str | None) -> str | None:
    """Return the name of the table with that code, or None if it is not this restaurant's."""
    table = await by_code_id(store, code_id) if code_id else None
    return table.name if table and table.restaurant == restaurant else None


async def staff_code(store: BaseStore, restaurant: str) -> str | None:
    item = await store.aget(STAFF_CODES, digest(restaurant))
    return StaffCode.model_validate(item.value).code if item else None


async def new_staff_code(store: BaseStore, restaurant: str) -> str:
    record = StaffCode(code=secrets.token_urlsafe(16))
    await store.aput(STAFF_CODES, digest(restaurant), record.stored(), index=False)
    return record.code
