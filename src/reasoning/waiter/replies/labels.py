"""Commands in words: the labels of choices, and what a tap says in the conversation."""

from collections.abc import Iterable

from ....menu.order import Serving, unit_price
from ....text.language import Language
from .. import commands as c
from ..context import TurnContext
from .cards import money, options_of
from .templates import Templates


def choice(turn: TurnContext, *commands: c.Command) -> c.Choice:
    return c.Choice(label=label_of(turn, commands), commands=commands)


def label_of(turn: TurnContext, commands: Iterable[c.Command]) -> str:
    return ", ".join(_label(turn, command) for command in commands)


def need_as_message(item: str, need: c.Need, language: Language) -> str:
    """A message that tells the waiter of a need."""
    say = Templates(language)
    if item.startswith("no_"):
        item, need = item.removeprefix("no_"), "avoid"
    return say(f"tap_note_{need}", items=say.foods([item]))


def serving_text(turn: TurnContext, serving: Serving, quantity: int | None = None) -> str:
    entries = turn.catalog.called(serving.dish)
    name = entries[0].name(turn.language) if entries else turn.say("that_dish")
    options = ", ".join(options_of(turn, entries[0].dish, serving)) if entries else ""
    return turn.say("serving", dish=f"{name} ({options})" if options else name, quantity=quantity or serving.quantity)


def serving_with_price(turn: TurnContext, serving: Serving) -> str:
    text, price = serving_text(turn, serving), unit_price(turn.catalog.by_key[serving.dish].dish, serving)
    return text if price is None else f"{text}: {money(turn, price * serving.quantity)}"


def _label(turn: TurnContext, command: c.Command) -> str:
    say = turn.say
    match command:
        case c.Add(item=item):
            return say("tap_add_for_other" if item.despite else "tap_add", item=serving_text(turn, item))
        case c.Set(line=line, quantity=quantity) if quantity:
            return say("tap_set", line=_line_text(turn, line, quantity))
        case c.Set(line=line, quantity=quantity) | c.Remove(line=line, quantity=quantity):
            return say("tap_remove", line=_line_text(turn, line, quantity))
        case c.Replace(line=line, quantity=quantity, item=item):
            return say("tap_replace", line=_line_text(turn, line, quantity), item=serving_text(turn, item))
        case c.ShowOrder(split=split) if split:
            return say("tap_split", count=split)
        case c.AskDish(dishes=dishes):
            return say("tap_ask", dishes=_names(turn, dishes))
        case c.AskPrice(items=items):
            return say("tap_price", dishes=_names(turn, [item.dish for item in items]))
        case c.NoteNeed(need=need, item=food):
            return need_as_message(food, need, turn.language)
        case c.WithdrawNeed(item=food):
            return say("tap_withdraw_need", items=say.foods([food]))
        case _:
            is_for_staff = isinstance(command, c.Send) and turn.service.table
            return say("tap_send_from_table" if is_for_staff else f"tap_{command.kind}")


def _line_text(turn: TurnContext, id_: int, quantity: int | None) -> str:
    line = turn.order.line(id_)
    return serving_text(turn, line, quantity) if line else turn.say("that_dish")


def _names(turn: TurnContext, dishes: Iterable[str]) -> str:
    return ", ".join(entry.name(turn.language) for entry in turn.entries(list(dishes))) or turn.say("that_dish")
