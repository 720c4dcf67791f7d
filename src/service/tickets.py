"""Tickets: the orders, calls and alerts that tables send to the staff.

A ticket's id is settled before it is stored, so storing it again changes nothing. Beside it are a small entry in its
restaurant's queue, which is all that a staff screen has to search, and one in the outbox until the webhook has it.
"""

import asyncio
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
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

Kind = Literal["order", "call", "allergy", "emergency"]
"""An `allergy` was told after an order had been sent."""
TicketState = Literal["sent", "accepted", "finished", "refused"]
OPEN: tuple[TicketState, ...] = ("sent", "accepted")


class Bill(Frozen):
    """An order as the guest confirmed it. It stays so when the menu changes."""

    lines: tuple[dict[str, Any], ...] = ()
    """As in `answer.order`."""
    total: Annotated[Decimal, PlainSerializer("{:f}".format, when_used="json")] = Decimal(0)
    total_text: str = ""


class Ticket(Record):
    id: str
    kind: Kind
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
    """Those lines as people read them."""
    currency: str = ""
    guest: str | None = None
    """A digest of the guest's id."""
    thread: str | None = None
    received: bool = Field(False, exclude=True)
    """A staff screen or the webhook has got it."""


class QueueEntry(Record):
    received: bool = False


async def add(store: BaseStore, ticket: Ticket, *, for_webhook: bool) -> Ticket:
    """Store it, unless it is there already. Gives it as it is stored."""
    if stored := await get(store, ticket.restaurant, [ticket.id]):
        return stored[0]
    # The ticket comes last, so it is never stored where no screen would find it.
    places = [(_queue(ticket.restaurant), QueueEntry()), *[(OUTBOX, Record())] * for_webhook, (TICKETS, ticket)]
    await store.abatch([PutOp(namespace, ticket.id, record.stored(), index=False) for namespace, record in places])
    return ticket


async def get(store: BaseStore, restaurant: str, ids: Sequence[str]) -> list[Ticket]:
    """Those of the ids that are this restaurant's, in the same order."""
    if not ids:
        return []
    found = await store.abatch([GetOp(namespace, id_) for id_ in ids for namespace in (TICKETS, _queue(restaurant))])
    pairs = zip(found[::2], found[1::2], strict=True)
    tickets = (_ticket(item, entry) for item, entry in pairs if isinstance(item, Item))
    return [ticket for ticket in tickets if ticket.restaurant == restaurant]


async def open_tickets(store: BaseStore, restaurant: str) -> list[Ticket]:
    """Oldest first."""
    queued = await get(store, restaurant, [item.key for item in await items_in(store, _queue(restaurant))])
    return sorted((ticket for ticket in queued if ticket.state in OPEN), key=lambda ticket: ticket.at)


async def all_tickets(store: BaseStore, **where: str) -> list[Ticket]:
    """Oldest first."""
    items = await items_in(store, TICKETS, **where)
    return await asyncio.to_thread(lambda: sorted((_ticket(item) for item in items), key=lambda ticket: ticket.at))


async def set_state(store: BaseStore, ticket: Ticket, state: TicketState) -> Ticket:
    changed = ticket.model_copy(update={"state": state, "received": True})
    entry = QueueEntry(received=True).stored() if state in OPEN else None
    await store.abatch(
        [
            PutOp(TICKETS, ticket.id, changed.stored(), index=False),
            PutOp(_queue(ticket.restaurant), ticket.id, entry, index=False),
        ]
    )
    return changed


async def mark_received(store: BaseStore, tickets: Collection[Ticket]) -> None:
    """It leaves the ticket itself alone, whose state another screen may be changing."""
    entry = QueueEntry(received=True).stored()
    if new := [ticket for ticket in tickets if not ticket.received]:
        await store.abatch([PutOp(_queue(ticket.restaurant), ticket.id, entry, index=False) for ticket in new])


async def in_outbox(store: BaseStore) -> list[Ticket]:
    """Those that the webhook has yet to get, oldest first."""
    waiting = await items_in(store, OUTBOX)
    found = await store.abatch([GetOp(TICKETS, item.key) for item in waiting]) if waiting else []
    return sorted((_ticket(item) for item in found if isinstance(item, Item)), key=lambda ticket: ticket.at)


async def take_from_outbox(store: BaseStore, ticket: Ticket) -> None:
    await store.adelete(OUTBOX, ticket.id)


async def erase(store: BaseStore, guest_id: str, threads: Collection[str]) -> int:
    """Delete the tickets of this guest, and of these threads. Gives their number."""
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
