"""Showing the order and its total, and splitting the total."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Decimal

from ..menu.order import Serving, total_of, unit_price
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.cards import money
from ..reasoning.waiter.replies.draft import Draft
from ..reasoning.waiter.replies.labels import choice, serving_with_price
from ..reasoning.waiter.replies.order_card import bill_of
from ..reasoning.waiter.replies.templates import paragraph
from ..service.tickets import Ticket
from .dispatch import tool


@tool.register
def show_order(command: c.ShowOrder, turn: TurnContext) -> Draft:
    """All that the table has asked for: the orders that were sent, and what has been added since."""
    say, orders = turn.say, turn.service.orders
    lines = sorted(turn.order.lines, key=lambda line: line.id)
    if not (lines or orders):
        return Draft(text=say("order_empty"), question=say("ask_wish"), choices=(choice(turn, c.Find()),))
    bills = [*(order.bills[turn.language] for order in orders), bill_of(turn, lines)]
    total = sum((bill.total for bill in bills), Decimal(0))
    unpriced = [line["name"] for bill in bills for line in bill.lines if line["price"] is None]
    shares = _shares(turn, total, command.split) if command.split and not unpriced else ""
    splits = (choice(turn, c.ShowOrder(split=count)) for count in (2, 3, 4) if count != command.split and not unpriced)
    whole = _sum_text(turn, total, unpriced, sum(len(bill.lines) for bill in bills), "total")
    if orders:
        parts = [paragraph(say(f"state_{_state(order)}"), lines=ticket_lines(turn, order)) for order in orders]
        if lines:
            parts.append(paragraph(say("state_unsent"), lines=bill_lines(turn, lines)))
        text = "".join(parts) + paragraph(whole, shares)
    else:
        text = paragraph(whole, lines=bill_lines(turn, lines), after=[shares])
    return Draft(
        text=text, question=say("ask_else"), choices=(choice(turn, c.Send() if lines else c.CallStaff()), *splits)
    )


def ticket_lines(turn: TurnContext, order: Ticket) -> list[str]:
    """As they were confirmed, whatever the menu says now."""
    texts = []
    for line in order.bills[turn.language].lines:
        dish = f"{line['name']} ({', '.join(line['options'])})" if line["options"] else line["name"]
        serving = turn.say("serving", dish=dish, quantity=line["quantity"])
        texts.append(f"{serving}: {line['price_text']}" if line["price_text"] else serving)
    return texts


def total_text(turn: TurnContext) -> str:
    if not turn.order.lines:
        return turn.say("nothing_new" if turn.service.orders else "order_empty")
    return sum_text(turn, turn.order.lines, "total_unsent" if turn.service.orders else "total_now")


def sum_text(turn: TurnContext, servings: Sequence[Serving], template: str = "total") -> str:
    """A dish with no price is never passed off as free."""
    entries = [(turn.catalog.by_key[serving.dish], serving) for serving in servings]
    unpriced = [entry.name(turn.language) for entry, serving in entries if unit_price(entry.dish, serving) is None]
    total = total_of((entry.dish, serving) for entry, serving in entries)
    return _sum_text(turn, total, unpriced, len(entries), template)


def _sum_text(turn: TurnContext, total: Decimal, unpriced: Sequence[str], count: int, template: str) -> str:
    missing = turn.say("no_price", dish=turn.say.joined(unpriced)) if unpriced else ""
    if len(unpriced) == count:
        return missing
    return paragraph(missing, turn.say("total_of_others" if unpriced else template, price=money(turn, total)))


def bill_lines(turn: TurnContext, servings: Sequence[Serving]) -> list[str]:
    return [serving_with_price(turn, serving) for serving in servings]


def _state(order: Ticket) -> str:
    return order.state if order.received else "unseen"


def _shares(turn: TurnContext, total: Decimal, people: int) -> str:
    """They add up to the total exactly."""
    unit = Decimal(1) if turn.catalog.menu.currency in ("KRW", "JPY") and total == int(total) else Decimal("0.01")
    share = (total / people).quantize(unit, ROUND_DOWN)
    rest = total - share * people
    said = turn.say("split", count=people, price=money(turn, share))
    return paragraph(said, turn.say("split_rest", price=money(turn, rest)) if rest else "")
