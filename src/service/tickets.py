"""Tickets: the orders, calls and alerts that tables send to the staff.

A ticket's id is chosen before it is stored, so storing it again changes nothing. While staff need it, it also has a
small entry in its restaurant's queue, so that a screen never searches all tickets. It has another in the outbox until
the webhook has got it.
"""

import asyncio
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

from langgraph.store.base import BaseStore, GetOp, Item, PutOp
from pydantic import Field, PlainSerializer

from ..menu.guest import Guest
from ..menu.model import Frozen
from ..menu.order import OrderLine
from ..text.language import Language
from .records import Record, digest, items_in

TICKETS, QUEUES, OUTBOX = ("service", "tickets"), ("service", "queues"), ("service", "outbox")

TicketKind = Literal["order", "call", "allergy", "emergency"]
"""An `allergy` was told after an order had been sent."""
TicketState = Literal["sent", "accepted", "finished", "refused"]
OPEN: tuple[TicketState, ...] = ("sent", "accepted")
LONGEST_IN_QUEUE = timedelta(days=1)
"""A restaurant that uses only the webhook never closes a ticket, so its queue would grow without this limit."""
UNNAMED = "unknown"
"""Stands for an allergy that the guest spoke of but did not name."""


class Bill(Frozen):
    """An order as the guest confirmed it. It stays so when the menu changes."""

    lines: tuple[dict[str, Any], ...] = ()
    """As in `answer.order`."""
    total: Annotated[Decimal, PlainSerializer("{:f}".format, when_used="json")] = Decimal(0)
    total_text: str = ""


class Ticket(Record):
    id: str
    kind: TicketKind
    restaurant: str
    table: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    state: TicketState = "sent"
    language: Language = "en"
    needs: Guest = Guest()
    has_unnamed_allergy: bool = False
    note: str = ""
    """The guest's own words."""
    lines: tuple[OrderLine, ...] = ()
    """For an `allergy`, the sent lines that conflict with it."""
    bills: dict[Language, Bill] = Field(default_factory=dict)
    """The same lines with their names and prices, in each language."""
    currency: str = ""
    guest: str | None = None
    """A digest of the guest's id."""
    thread: str | None = None
    received: bool = Field(False, exclude=True)
    """A staff screen or the webhook has got it."""

    @property
    def allergies(self) -> tuple[str, ...]:
        return (*self.needs.allergies, UNNAMED) if self.has_unnamed_allergy else self.needs.allergies

    def is_late_allergy_for(self, order: "Ticket") -> bool:
        """Whether this allergy was told at that order's table after it was sent, from any phone."""
        return (self.kind, order.kind, self.table) == ("allergy", "order", order.table) and self.at > order.at


class QueueEntry(Record):
    received: bool = False


async def add(store: BaseStore, ticket: Ticket, *, for_webhook: bool) -> Ticket:
    """Store a ticket, unless it is there already. Return the stored ticket."""
    if stored := await get(store, ticket.restaurant, [ticket.id]):
        return stored[0]
    places: list[tuple[tuple[str, ...], Record]] = [(_queue(ticket.restaurant), QueueEntry())]
    if for_webhook:
        places.append((OUTBOX, Record()))
    # The ticket comes last, so it is never stored where no screen would find it.
    places.append((TICKETS, ticket))
    await store.abatch([PutOp(namespace, ticket.id, record.stored(), index=False) for namespace, record in places])
    return ticket


async def get(store: BaseStore, restaurant: str, ids: Sequence[str]) -> list[Ticket]:
    """Return this restaurant's tickets with these ids, in the same order."""
    if not ids:
        return []
    found = await store.abatch([GetOp(namespace, id_) for id_ in ids for namespace in (TICKETS, _queue(restaurant))])
    pairs = zip(found[::2], found[1::2], strict=True)
    tickets = (_ticket(item, entry) for item, entry in pairs if isinstance(item, Item))
    return [ticket for ticket in tickets if ticket.restaurant == restaurant]


async def in_queue(store: BaseStore, restaurant: str) -> list[Ticket]:
    """Return the open tickets, and the closed allergies that an open order still has to show, oldest first."""
    queued = await get(store, restaurant, [item.key for item in await items_in(store, _queue(restaurant))])
    return sorted(queued, key=lambda ticket: ticket.at)


async def open_orders(store: BaseStore, restaurant: str, table: str, since: datetime) -> list[Ticket]:
    """Return a table's open orders that were sent after that time."""
    recent = [item.key for item in await items_in(store, _queue(restaurant)) if item.updated_at > since]
    orders = (ticket for ticket in await get(store, restaurant, recent) if ticket.kind == "order")
    return [order for order in orders if order.table == table and order.state in OPEN and order.at > since]


async def all_tickets(store: BaseStore, **where: str) -> list[Ticket]:
    """Return the tickets whose fields have these values, oldest first."""
    items = await items_in(store, TICKETS, **where)
    return await asyncio.to_thread(lambda: sorted((_ticket(item) for item in items), key=lambda ticket: ticket.at))


async def set_state(store: BaseStore, ticket: Ticket, state: TicketState) -> None:
    """Change the state, and take the tickets that staff no longer need out of the queue."""
    await store.aput(TICKETS, ticket.id, ticket.model_copy(update={"state": state}).stored(), index=False)
    queued = await in_queue(store, ticket.restaurant)
    still_open = [each for each in queued if each.state in OPEN]
    for each in queued:
        if each.state not in OPEN and not any(map(each.is_late_allergy_for, still_open)):
            await store.adelete(_queue(ticket.restaurant), each.id)


async def mark_received(store: BaseStore, tickets: Collection[Ticket]) -> None:
    """Mark the queue entries and not the tickets, since another screen may be changing a ticket's state."""
    entry = QueueEntry(received=True).stored()
    if new := [ticket for ticket in tickets if not ticket.received]:
        await store.abatch([PutOp(_queue(ticket.restaurant), ticket.id, entry, index=False) for ticket in new])


async def in_outbox(store: BaseStore) -> list[Ticket]:
    """Return the tickets that the webhook has not got yet, oldest first."""
    waiting = await items_in(store, OUTBOX)
    found = await store.abatch([GetOp(TICKETS, item.key) for item in waiting]) if waiting else []
    return sorted((_ticket(item) for item in found if isinstance(item, Item)), key=lambda ticket: ticket.at)


async def take_from_outbox(store: BaseStore, ticket: Ticket) -> None:
    await store.adelete(OUTBOX, ticket.id)


async def erase(store: BaseStore, guest_id: str, threads: Collection[str]) -> int:
    """Delete the tickets of this guest, and of these threads. Return how many were deleted."""
    guest = digest(guest_id)
    due = [ticket for ticket in await all_tickets(store) if ticket.guest == guest or ticket.thread in threads]
    for ticket in due:
        await store.abatch([PutOp(place, ticket.id, None) for place in (TICKETS, _queue(ticket.restaurant), OUTBOX)])
    return len(due)


def _queue(restaurant: str) -> tuple[str, ...]:
    return *QUEUES, digest(restaurant)


def _ticket(item: Item, entry: object = None) -> Ticket:
    is_marked = isinstance(entry, Item) and QueueEntry.model_validate(entry.value).received
    return Ticket.model_validate({**item.value, "received": is_marked or item.value.get("state") != "sent"})
