"""Reading the order back, splitting its total, and handing it to the staff."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Decimal

from ..menu.order import Serving, total_of, unit_price
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.cards import money
from ..reasoning.waiter.replies.draft import Draft
from ..reasoning.waiter.replies.labels import choice, serving_text
from ..reasoning.waiter.replies.templates import paragraph


def show_order(command: c.ShowOrder, turn: TurnContext) -> Draft:
    say = turn.say
    if not turn.order.lines:
        return Draft(text=say("order_empty"), question=say("ask_wish"), choices=(choice(turn, c.Find()),))
    lines = sorted(turn.order.lines, key=lambda line: line.id)
    is_priced = all(unit_price(turn.catalog.by_key[line.dish].dish, line) is not None for line in lines)
    shares = _shares(turn, command.split) if command.split and is_priced else ""
    splits = (choice(turn, c.ShowOrder(split=count)) for count in (2, 3, 4) if count != command.split and is_priced)
    return Draft(
        text=paragraph(sum_text(turn, lines), lines=bill_lines(turn, lines), after=[shares]),
        question=say("ask_else"),
        choices=(choice(turn, c.Send()), *splits),
    )


def send(command: c.Send, turn: TurnContext) -> Draft:
    shown = show_order(c.ShowOrder(), turn)
    if not turn.order.lines:
        return shown
    say, allergies = turn.say, turn.needs.allergies
    reminder = say("mention_allergies", items=say.foods(allergies)) if allergies else ""
    return Draft(text=shown.text + paragraph(say("show_staff"), reminder), question=say("ask_more"))


def total_text(turn: TurnContext) -> str:
    return sum_text(turn, turn.order.lines, "total_now") if turn.order.lines else turn.say("order_empty")


def sum_text(turn: TurnContext, servings: Sequence[Serving], template: str = "total") -> str:
    """A dish with no price is never passed off as free."""
    entries = [(turn.catalog.by_key[serving.dish], serving) for serving in servings]
    unpriced = [entry.name(turn.language) for entry, serving in entries if unit_price(entry.dish, serving) is None]
    missing = turn.say("no_price", dish=turn.say.joined(unpriced)) if unpriced else ""
    if len(unpriced) == len(entries):
        return missing
    total = money(turn, total_of((entry.dish, serving) for entry, serving in entries))
    return paragraph(missing, turn.say("total_of_others" if unpriced else template, price=total))


def bill_lines(turn: TurnContext, servings: Sequence[Serving]) -> list[str]:
    prices = [unit_price(turn.catalog.by_key[serving.dish].dish, serving) for serving in servings]
    return [
        serving_text(turn, serving) + ("" if price is None else f": {money(turn, price * serving.quantity)}")
        for serving, price in zip(servings, prices, strict=True)
    ]


def _shares(turn: TurnContext, people: int) -> str:
    """They add up to the total exactly."""
    total = total_of((turn.catalog.by_key[line.dish].dish, line) for line in turn.order.lines)
    unit = Decimal(1) if turn.catalog.menu.currency in ("KRW", "JPY") and total == int(total) else Decimal("0.01")
    share = (total / people).quantize(unit, ROUND_DOWN)
    rest = total - share * people
    said = turn.say("split", count=people, price=money(turn, share))
    return paragraph(said, turn.say("split_rest", price=money(turn, rest)) if rest else "")
