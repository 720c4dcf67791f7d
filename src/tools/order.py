"""Changing the order. Each change is checked against the menu and the guests' needs, whoever asked for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..menu.allergens import Conflict, conflicts
from ..menu.order import MOST_LINES, MOST_OF_A_DISH, Order, OrderLine, Serving, kind_of
from ..menu.queries.catalog import MenuEntry
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies import allergen_text
from ..reasoning.waiter.replies.cards import with_add_ons
from ..reasoning.waiter.replies.draft import Draft, asking, keys_of
from ..reasoning.waiter.replies.labels import choice, serving_text, serving_with_price
from ..reasoning.waiter.replies.templates import paragraph
from .bill import total_text
from .servings import Ambiguous, resolve_item


def unmet_needs(turn: TurnContext, entry: MenuEntry, serving: Serving) -> list[Conflict]:
    found = (conflict for part in with_add_ons(entry.dish, serving) for conflict in conflicts(part, turn.guest))
    return [conflict for conflict in found if conflict.item not in serving.despite]


def change_order(changes: Sequence[c.OrderChange], turn: TurnContext) -> Draft:
    """If any dish or size is in doubt, nothing changes, and each choice holds all of the changes."""
    work = _OrderEdit(turn, turn.order)
    for place, change in enumerate(changes):
        if doubt := work.apply(change):
            choices = [
                c.Choice(
                    label=serving_with_price(turn, option),
                    commands=(*changes[:place], change.model_copy(update={"item": option}), *changes[place + 1 :]),
                    answer="yes" if len(doubt.options) == 1 else None,
                )
                for option in doubt.options
            ]
            question = turn.say("ask_which" if len(choices) > 1 else "ask_as_it_is")
            return asking(doubt.text, question, choices, doubt.entries)
    if len(work.order.lines) > MOST_LINES or any(line.quantity > MOST_OF_A_DISH for line in work.order.lines):
        return asking(turn.say("order_too_big", lines=MOST_LINES, count=MOST_OF_A_DISH), turn.say("ask_more"))
    return _below_minimum(changes, turn, work.order) or _reply(turn, work)


@dataclass
class _OrderEdit:
    turn: TurnContext
    order: Order
    remarks: list[str] = field(default_factory=list)
    refused: list[MenuEntry] = field(default_factory=list)
    to_confirm: list[c.Add | c.Replace] = field(default_factory=list)
    """Changes that conflict, as they will be once the guest confirms that they are for someone else."""
    may_mean_sent: bool = False
    """The guest may be trying to change an order that was already sent."""

    def apply(self, change: c.OrderChange) -> Ambiguous | None:
        if isinstance(change, c.Clear):
            self.order, self.may_mean_sent = Order(last_id=self.order.last_id), True
        elif isinstance(change, c.Add):
            return self._add(change, self.order)
        elif (line := self.order.line(change.line)) is None:
            self.may_mean_sent = True
            if not self.turn.service.orders:
                self.remarks.append(self.turn.say("not_in_order"))
        elif isinstance(change, c.Replace):
            return self._add(change, self.order.minus(line, change.quantity or line.quantity))
        elif isinstance(change, c.Remove):
            self.order = self.order.minus(line, change.quantity or line.quantity)
        elif change.quantity > line.quantity:
            return self._add(c.Add(item=c.Item.like(line, quantity=change.quantity - line.quantity)), self.order)
        else:
            self.order = self.order.minus(line, line.quantity - change.quantity)
        return None

    def _add(self, change: c.Add | c.Replace, onto: Order) -> Ambiguous | None:
        turn, entries = self.turn, self.turn.entries([change.item.dish, *change.item.or_dishes])
        # There is no point in asking for the size of a dish that is gone.
        if len(entries) == 1 and not turn.is_available(entries[0]):
            self.remarks.append(allergen_text.unavailable(turn, entries[0]))
            self.refused += entries
            return None
        found = resolve_item(turn, change.item)
        if isinstance(found, Ambiguous):
            if found.options:
                return found
            self.remarks.append(found.text)
            return None
        entry, item = found
        if unmet := unmet_needs(turn, entry, item):
            self.remarks.append(
                turn.say("not_added", dish=entry.name(turn.language), reasons=allergen_text.reasons(turn.say, unmet))
            )
            self.refused.append(entry)
            despite = tuple(dict.fromkeys([*item.despite, *(conflict.item for conflict in unmet)]))
            self.to_confirm.append(change.model_copy(update={"item": c.Item.like(item, despite=despite)}))
        else:
            self.order = onto.plus(item)
        return None


def _below_minimum(changes: Sequence[c.OrderChange], turn: TurnContext, order: Order) -> Draft | None:
    for line in reversed(order.lines):
        entry, count = turn.catalog.by_key[line.dish], order.count(line.dish)
        is_more = any(sent.dish == line.dish for sent in turn.service.sent_lines)
        if count < entry.dish.minimum and count != turn.order.count(line.dish) and not is_more:
            enough = line.quantity + entry.dish.minimum - count
            more, none = ((*changes, c.Set(line=line.id, quantity=quantity)) for quantity in (enough, 0))
            label = serving_with_price(turn, c.Item.like(line, quantity=enough))
            choices = [
                c.Choice(label=label, commands=more, answer="yes"),
                c.Choice(label=turn.say("tap_leave_out", dish=entry.name(turn.language)), commands=none, answer="no"),
            ]
            text = turn.say("minimum", dish=entry.name(turn.language), count=entry.dish.minimum)
            return asking(text, turn.say("ask_minimum", count=entry.dish.minimum), choices, [entry])
    return None


def _reply(turn: TurnContext, work: _OrderEdit) -> Draft:
    say = turn.say
    added, removed = _gained(work.order, turn.order), _gained(turn.order, work.order)
    told = [
        say(template, items=say.joined(serving_text(turn, line, count) for line, count in lines))
        for template, lines in (("taken_off", removed), ("added", added))
        if lines
    ]
    entries = turn.entries([line.dish for line, _ in added if not line.despite])
    if told:
        told.append(total_text(replace(turn, order=work.order)))
    cautions = [
        *allergen_text.caveats(say, entries, turn.needs),
        *(say("ask_staff_without") for line, _ in added if line.without),
    ]
    # With no time zone, only the guest can tell whether it is being served.
    unjudged = [entry for entry in entries if entry.dish.hours_text and not turn.catalog.menu.timezone]
    cautions += [say("served_when", dish=entry.name(turn.language), hours=entry.dish.hours_text) for entry in unjudged]
    choices = [choice(turn, c.ShowOrder()), choice(turn, c.Send())] if work.order.lines else []
    if work.may_mean_sent and turn.service.orders:
        cautions.append(say("sent_is_final"))
        choices.insert(0, choice(turn, c.CallStaff()))
    draft = Draft(
        status="answered" if told or work.refused or not work.remarks else "not_found",
        text=paragraph(*dict.fromkeys([*work.remarks, *told, *cautions])) or say("unchanged"),
        question=say("ask_else" if told else "ask_instead" if work.remarks else "ask_more"),
        choices=tuple(choices),
        offered=keys_of(entries),
        named=keys_of(work.refused),
        order=work.order if told else None,
    )
    return ask_if_for_someone_else(draft, work.to_confirm, turn)


def ask_if_for_someone_else(draft: Draft, changes: Sequence[c.Add | c.Replace], turn: TurnContext) -> Draft:
    """The draft, ending with the question whether these dishes are for someone else."""
    if not changes:
        return draft
    say, needs = turn.say, {need for change in changes for need in change.item.despite}
    choices = [
        c.Choice(label=say("tap_for_other"), commands=tuple(changes), answer="yes"),
        c.Choice(label=say("tap_not_for_other"), commands=(c.Find(),), answer="no"),
    ]
    doubted = [c.WithdrawNeed(need="allergy", item=food) for food in turn.unconfirmed.allergies if food in needs]
    doubted += [c.WithdrawNeed(need="avoid", item=food) for food in turn.unconfirmed.avoids if food in needs]
    if doubted:
        again = (change.model_copy(update={"item": c.Item.like(change.item, despite=())}) for change in changes)
        label = say("tap_withdraw_need", items=say.foods(need.item for need in doubted))
        choices.append(c.Choice(label=label, commands=(*doubted, *again)))
    status = "answered" if draft.order else "clarify"
    asked = {"status": status, "question": say("ask_for_other"), "choices": tuple(choices), "asks": True}
    return draft.model_copy(update=asked)


def _gained(order: Order, since: Order) -> list[tuple[OrderLine, int]]:
    before = Counter({kind_of(line): line.quantity for line in since.lines})
    return [(line, count) for line in order.lines if (count := line.quantity - before[kind_of(line)]) > 0]
