"""The order and the table's tickets, as `answer.order` shows them to a program."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ....menu.order import OrderLine, total_of, unit_price
from ....service.records import digest
from ....service.tickets import Bill, Ticket
from ....text.language import Language
from ..commands import confirmation_in
from ..context import TurnContext
from .cards import money, names_of, options_of, warnings_of, with_add_ons


def order_card(turn: TurnContext) -> dict[str, Any]:
    """Until a dish is added, it shows the order that was sent last."""
    service, asked = turn.service, confirmation_in(turn.choices)
    if not turn.order.lines and service.orders:
        bill, state = service.orders[-1].bills[turn.language], "sent"
    else:
        bill = bill_of(turn, turn.order.lines)
        state = "confirming" if asked and asked.check == check_of(turn) else "open"
    sent = [ticket_card(ticket, turn.language) for ticket in service.tickets]
    return {**bill.model_dump(mode="json"), "state": state, "table": service.table, "sent": sent}


def ticket_card(ticket: Ticket, language: Language) -> dict[str, Any]:
    bill = ticket.bills.get(language, Bill())
    shown = ticket.model_dump(mode="json", include={"id", "kind", "state", "at"})
    return {**shown, "received": ticket.received, **bill.model_dump(mode="json")}


def bill_of(turn: TurnContext, lines: Iterable[OrderLine]) -> Bill:
    in_order = sorted(lines, key=lambda line: line.id)
    total = total_of((turn.catalog.by_key[line.dish].dish, line) for line in in_order)
    return Bill(lines=tuple(_line(turn, line) for line in in_order), total=total, total_text=money(turn, total))


def check_of(turn: TurnContext) -> str:
    """A digest of all that a confirmation shows. A yes counts only while it is the same."""
    turn = turn.for_whole_table()
    needs = [sorted(items) for items in (turn.needs.allergies, turn.needs.diets, turn.needs.avoids)]
    bill = bill_of(replace(turn, language="en"), turn.order.lines)
    # The order of a line's warnings follows that of the needs, which a guest's memory doesn't keep.
    lines = [{**line, "warnings": sorted(each["text"] for each in line["warnings"])} for line in bill.lines]
    shown = [turn.service.next_order, turn.service.table, lines, bill.total_text, needs, turn.has_unnamed_allergy]
    return digest(json.dumps(shown))


def _line(turn: TurnContext, line: OrderLine) -> dict[str, Any]:
    entry = turn.catalog.by_key[line.dish]
    price = unit_price(entry.dish, line)
    return {
        "id": line.id,
        "dish": entry.key,
        **names_of(turn, entry),
        "quantity": line.quantity,
        "options": options_of(turn, entry.dish, line),
        "price": None if price is None else f"{price:f}",
        "price_text": "" if price is None else money(turn, price * line.quantity),
        "warnings": warnings_of(turn, with_add_ons(entry.dish, line), turn.needs),
    }
