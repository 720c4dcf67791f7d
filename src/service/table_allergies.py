"""The allergies that each phone at a table has told, so that an order from any phone there carries them all."""

from collections.abc import Sequence
from datetime import datetime

from langgraph.store.base import BaseStore

from .records import Record, delete_items, digest, items_in

ALL = ("service", "table_allergies")


class TableAllergies(Record):
    guest: str
    """A digest of the guest's id."""
    allergies: tuple[str, ...]


async def note(store: BaseStore, restaurant: str, table: str, guest_id: str, allergies: Sequence[str]) -> None:
    """Replace what is noted for this guest at this table."""
    namespace, guest = (*ALL, digest(restaurant, table)), digest(guest_id)
    if allergies:
        await store.aput(
            namespace, guest, TableAllergies(guest=guest, allergies=tuple(allergies)).stored(), index=False
        )
    else:
        await store.adelete(namespace, guest)


async def of_others(store: BaseStore, restaurant: str, table: str, guest_id: str, since: datetime) -> tuple[str, ...]:
    """Return the allergies of the other guests who used this table's code after that time."""
    items = await items_in(store, (*ALL, digest(restaurant, table)))
    recent = (item.value for item in items if item.updated_at > since and item.key != digest(guest_id))
    return tuple(sorted({allergy for value in recent for allergy in TableAllergies.model_validate(value).allergies}))


async def erase(store: BaseStore, guest_id: str) -> None:
    await delete_items(store, await items_in(store, ALL, guest=digest(guest_id)))
