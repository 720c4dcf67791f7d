"""Storing and loading a thread's tickets for the staff.

An order's id follows from the thread and the number of orders that it has sent. So a turn that is run again stores the
same order, and a turn after a crash finds an order that was stored but never announced.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, get_args

from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from ...menu.order import Order, OrderLine
from ...reasoning.waiter import commands as c
from ...reasoning.waiter.context import Service, TurnContext
from ...reasoning.waiter.replies.order_card import bill_of, check_of
from ...service import table_allergies, tables, tickets
from ...service.records import digest
from ...service.tickets import Ticket, TicketKind
from ...settings import settings
from ...text.language import Language
from ...tools.order_review import on_the_menu, review_order
from ...tools.sending import conflicting_sent_lines
from ..shared.context import Context, context_of
from ..shared.identity import guest_id, table_code_id, verified_guest
from ..shared.menus import restaurant_of
from ..shared.state import Update
from .state import Sent, State, update

LONGEST_VISIT = timedelta(hours=12)
"""Older tickets are another meal's, in a thread that the guest came back to."""
SAME_PARTY = timedelta(hours=1)
"""An older order or allergy may be that of the guests who had the table before."""
REPEAT_AFTER = timedelta(minutes=1)
"""A call that is repeated later than this goes out again, since the webhook delivers each ticket only once."""
RECEIPT_WAIT, RECEIPT_POLL = 3, 0.2
"""Seconds. The staff screen and the webhook each look for new tickets twice a second."""
ALERT_WAIT = 2
"""Seconds that the reply to an emergency waits for the store."""
LONGEST_NOTE = 500

logger = logging.getLogger(__name__)


def may_reach_staff(state: State, runtime: Runtime[Context]) -> bool:
    """Whether the run may have a table or tickets. Other runs skip those reads of the store."""
    table = table_code_id(runtime) if verified_guest(runtime) else context_of(runtime).table
    return runtime.store is not None and bool(table or state.sent.tickets)


async def service_for(state: State, runtime: Runtime[Context]) -> Service:
    if runtime.store is None or not may_reach_staff(state, runtime):
        return Service()
    context, guest = context_of(runtime), verified_guest(runtime)
    table = await table_for(runtime.store, context, guest, table_code_id(runtime))
    service = await load_service(runtime.store, restaurant_of(context), table, guest, state.sent, _thread_id(runtime))
    new_allergies = set((state.guest | state.unconfirmed).allergies) - set(state.sent.allergies)
    if not (table and (new_allergies or state.change.unnamed)):
        return service
    # The order may have come from a friend's phone, or from a conversation that the guest has left.
    at_table = await tickets.open_orders(runtime.store, restaurant_of(context), table, datetime.now(UTC) - SAME_PARTY)
    own = {ticket.id for ticket in service.tickets}
    return replace(service, other_orders=[order for order in at_table if order.id not in own])


async def table_for(store: BaseStore, context: Context, guest: str | None, code_id: str | None) -> str | None:
    """A verified guest's table is the one whose code they scanned. Only the owner can name one in the context."""
    if guest:
        return await tables.name_at(store, restaurant_of(context), code_id)
    return (context.table or "").strip() or None


async def load_service(
    store: BaseStore, restaurant: str, table: str | None, guest: str | None, sent: Sent, thread_id: str
) -> Service:
    """Load a thread's tickets, and for a verified guest, the allergies of the others who scanned the same code."""
    since = datetime.now(UTC) - SAME_PARTY
    others = await table_allergies.of_others(store, restaurant, table, guest, since) if table and guest else ()
    # A copy of a thread has the same seed, and must not take the other's orders for its own.
    this, following = (digest(sent.seed, thread_id, restaurant, str(sent.orders + ahead)) for ahead in (0, 1))
    found = await tickets.get(store, restaurant, list(dict.fromkeys([*sent.tickets, this])))
    unannounced = next((ticket for ticket in found if ticket.id == this), None)
    recent = [ticket for ticket in found if datetime.now(UTC) - ticket.at < LONGEST_VISIT or ticket is unannounced]
    return Service(
        table=table,
        tickets=sorted(recent, key=lambda ticket: ticket.at),
        told=sent.tickets,
        allergies_told=sent.allergies,
        other_allergies=others,
        unannounced=unannounced,
        next_order=following if unannounced else this,
    )


def unsent(order: Order, service: Service) -> Order:
    """The thread's order, less what has been stored since its last reply."""
    for sent in service.unannounced.lines if service.unannounced else ():
        if line := order.line(sent.id):
            order = order.minus(line, sent.quantity)
    return order


def announced(state: State, turn: TurnContext) -> Update:
    """Record that this reply has told the guest the state of every ticket."""
    if not turn.service.tickets and not state.sent.tickets:
        return {}
    sent = Sent(
        seed=state.sent.seed,
        orders=state.sent.orders + bool(turn.service.unannounced),
        tickets={ticket.id: ticket.state for ticket in turn.service.tickets},
        allergies=turn.allergies,
    )
    return update(sent=sent)


async def send_tickets(state: State, turn: TurnContext, runtime: Runtime[Context]) -> Update:
    """Store the confirmed order, a call, and any allergy that was told after an order."""
    if turn.service.table is None or runtime.store is None:
        return {}
    writer, awaited = _TicketWriter(state, turn, runtime, runtime.store), []
    if (guest := verified_guest(runtime)) and (turn.needs.allergies or state.change.taken_back):
        restaurant = restaurant_of(context_of(runtime))
        await table_allergies.note(runtime.store, restaurant, turn.service.table, guest, turn.needs.allergies)
    if await asyncio.to_thread(_is_confirmed, state.plan.commands, turn):
        await writer.add("order", turn.service.next_order, lines=on_the_menu(turn).lines)
    if turn.late_allergies:
        lines = [line for line, _ in await asyncio.to_thread(conflicting_sent_lines, turn)]
        awaited.append(await writer.add("allergy", writer.id_for(*sorted(turn.late_allergies)), lines=lines))
    if c.CallStaff() in state.plan.commands:
        note = "" if state.plan.is_chosen else state.question[:LONGEST_NOTE]
        # Calling again at once adds nothing, unless it asks for something else.
        waiting = (call for call in _just_sent(turn.service, "call") if note in ("", call.note))
        awaited.append(next(waiting, None) or await writer.add("call", writer.id_for(note), note=note))
    await _receipts(runtime.store, awaited)
    return with_tickets(state, awaited)


async def alert_staff(state: State, turn: TurnContext, runtime: Runtime[Context]) -> Service:
    """Alert the staff to a new emergency, or to an allergy told during one. A failing store never stops first aid."""
    try:
        async with asyncio.timeout(ALERT_WAIT):
            service = await service_for(state, runtime)
            alerts = [ticket for ticket in service.tickets if ticket.kind == "emergency"]
            is_raised = state.danger == "sure" or c.Emergency() in state.plan.commands
            is_known = _just_sent(service, "emergency") or (
                _was_in_emergency(state) and any(alert.state == "accepted" for alert in alerts[-1:])
            )
            is_due = not alerts or (is_raised and not is_known) or set(turn.allergies) - set(alerts[-1].allergies)
            if not (is_due and service.table and runtime.store is not None):
                return service
            writer = _TicketWriter(state, replace(turn, service=service), runtime, runtime.store)
            alert = await writer.add("emergency", writer.id_for("emergency"), note=state.question[:LONGEST_NOTE])
            return replace(service, tickets=[*service.tickets, alert])
    except Exception:
        logger.exception("Answering an emergency without alerting the staff. It is tried again on the next turn.")
        return Service()


def _just_sent(service: Service, kind: TicketKind) -> list[Ticket]:
    """Return the tickets of this kind that were sent from this table a moment ago, and are still waiting."""
    since, wanted = datetime.now(UTC) - REPEAT_AFTER, (kind, service.table, "sent")
    return [each for each in service.tickets if (each.kind, each.table, each.state) == wanted and each.at > since]


def _was_in_emergency(state: State) -> bool:
    """Whether the last reply gave first aid."""
    return any(c.EndEmergency() in choice.commands for choice in state.choices)


class _TicketWriter:
    def __init__(self, state: State, turn: TurnContext, runtime: Runtime[Context], store: BaseStore) -> None:
        self.state, self.turn, self.runtime, self.store = state, turn, runtime, store

    def id_for(self, *parts: str) -> str:
        """The same if this turn is run again."""
        return digest(self.state.sent.seed, _thread_id(self.runtime), str(self.state.turns), *parts)

    async def add(self, kind: TicketKind, id_: str, *, lines: Sequence[OrderLine] = (), note: str = "") -> Ticket:
        turn, guest = self.turn.for_whole_table() if kind == "order" else self.turn, guest_id(self.runtime)
        languages: tuple[Language, ...] = get_args(Language) if lines else ()
        bills = await asyncio.to_thread(lambda: {tag: bill_of(replace(turn, language=tag), lines) for tag in languages})
        fields: dict[str, Any] = {"table": turn.service.table, "lines": lines, "bills": bills, "note": note}
        ticket = Ticket(
            id=id_,
            kind=kind,
            restaurant=restaurant_of(context_of(self.runtime)),
            language=turn.language,
            needs=turn.needs.model_copy(update={"likes": ()}),
            has_unnamed_allergy=turn.has_unnamed_allergy,
            currency=turn.catalog.menu.currency,
            guest=guest and digest(guest),
            thread=_thread_id(self.runtime) or None,
            **fields,
        )
        return await tickets.add(self.store, ticket, for_webhook=bool(settings().order_webhook_url))


def _is_confirmed(commands: c.Commands, turn: TurnContext) -> bool:
    """Prices, sold-out dishes and conflicts are checked again here, against the menu and the needs as they are now."""
    if not any(isinstance(command, c.ConfirmSend) for command in commands) or review_order(turn):
        return False
    turn = replace(turn, order=on_the_menu(turn))
    return bool(turn.order.lines) and commands == (c.ConfirmSend(check=check_of(turn)),)


async def _receipts(store: BaseStore, awaited: Sequence[Ticket]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(RECEIPT_WAIT):
            while not all(ticket.received for ticket in awaited):
                await asyncio.sleep(RECEIPT_POLL)
                awaited = await tickets.get(store, awaited[0].restaurant, [ticket.id for ticket in awaited])


def with_tickets(state: State, new: Sequence[Ticket]) -> Update:
    """Add tickets to the thread, marked as not yet told to the guest."""
    marked = {**state.sent.tickets, **{ticket.id: None for ticket in new}}
    return update(sent=state.sent.model_copy(update={"tickets": marked})) if new else {}


def _thread_id(runtime: Runtime[Context]) -> str:
    return str((runtime.execution_info and runtime.execution_info.thread_id) or "")
