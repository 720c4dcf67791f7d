"""Sending the order to the staff: the one confirmation, and what becomes of orders that were sent."""

from dataclasses import replace

from ..menu.allergens import Conflict, conflicts
from ..menu.guest import ME, Guest
from ..menu.order import OrderLine
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies import allergen_text
from ..reasoning.waiter.replies.cards import with_add_ons
from ..reasoning.waiter.replies.draft import Draft, asking
from ..reasoning.waiter.replies.labels import choice, serving_text
from ..reasoning.waiter.replies.order_card import check_of
from ..reasoning.waiter.replies.templates import paragraph
from ..service.tickets import UNNAMED
from .bill import bill_lines, show_order, sum_text, ticket_lines
from .dispatch import tool
from .order import unmet_needs


@tool.register
def send(command: c.Send, turn: TurnContext) -> Draft:
    """Ask for confirmation. Only the graph stores an order, once the guest has given it."""
    say, allergies = turn.say, turn.needs.allergies
    if not turn.order.lines:
        return _nothing_to_send(turn)
    if turn.service.table is None:
        reminder = say("mention_allergies", items=say.foods(allergies)) if allergies else ""
        shown = show_order(c.ShowOrder(), turn)
        return Draft(text=shown.text + paragraph(say("show_staff"), reminder), question=say("ask_more"))
    lines = sorted(turn.order.lines, key=lambda line: line.id)
    listed = [
        _with_warning(turn.for_whole_table(), line, text)
        for line, text in zip(lines, bill_lines(turn, lines), strict=True)
    ]
    text = paragraph(
        say("confirm", table=turn.service.table), lines=listed, after=[sum_text(turn, lines), *_needs(command, turn)]
    )
    is_told = allergies or turn.has_unnamed_allergy or command.no_allergy
    yes = c.Choice(label=say("tap_confirm_send"), commands=(c.ConfirmSend(check=check_of(turn)),), answer="yes")
    tell = c.Choice(label=say("tap_has_allergy"), commands=(c.NoteNeed(need="allergy", item="unknown"), c.Send()))
    no = c.Choice(label=say("tap_not_yet"), commands=(c.Chat(about="agree"),), answer="no")
    return asking(text, say("ask_send" if is_told else "ask_send_if_none"), [yes, no] if is_told else [yes, tell, no])


@tool.register
def confirm_send(command: c.ConfirmSend, turn: TurnContext) -> Draft:
    """Any lines that are still here were not sent, because they are not what the guest was shown."""
    draft = send(c.Send(), turn)
    return draft.model_copy(update={"text": paragraph(turn.say("changed"), draft.text)}) if draft.asks else draft


def news(turn: TurnContext) -> list[Draft]:
    """What the guest has not yet been told about their orders, also after a turn that failed."""
    say, told, drafts = turn.say, turn.service.told, []
    for ticket in turn.service.tickets:
        if ticket.kind != "order" or told.get(ticket.id) == ticket.state:
            continue
        if ticket.state == "refused":
            text = paragraph(say("order_refused"), lines=ticket_lines(turn, ticket))
            drafts.append(Draft(text=text, question=say("ask_instead"), choices=(choice(turn, c.CallStaff()),)))
        elif not told.get(ticket.id):
            total = say("total", price=ticket.bills[turn.language].total_text)
            after = [total if ticket.bills[turn.language].total else "", say("order_more")]
            text = paragraph(say("order_sent", table=ticket.table), lines=ticket_lines(turn, ticket), after=after)
            drafts.append(Draft(text=text, choices=(choice(turn, c.ShowOrder()), choice(turn, c.CallStaff()))))
    return [*drafts, _late_allergy(turn)] if turn.late_allergies else drafts


def conflicting_sent_lines(turn: TurnContext) -> list[tuple[OrderLine, list[Conflict]]]:
    """The sent lines that conflict with an allergy that was told after them."""
    late = Guest(allergies=tuple(item for item in turn.late_allergies if item != UNNAMED))
    found = []
    for line in [*turn.service.sent_lines, *(line for order in turn.service.other_orders for line in order.lines)]:
        if entry := turn.catalog.by_key.get(line.dish):
            found.append((line, [each for part in with_add_ons(entry.dish, line) for each in conflicts(part, late)]))
    return [(line, its) for line, its in found if its]


def with_reminder(draft: Draft, turn: TurnContext) -> Draft:
    """Add that the order is not sent yet, so that nobody waits for food that will not come."""
    turn = replace(turn, order=draft.order or turn.order)
    if not (turn.service.table and turn.order.lines) or c.confirmation_in(draft.choices):
        return draft
    sending = choice(turn, c.Send())
    choices = draft.choices if draft.asks or sending in draft.choices else (*draft.choices, sending)
    reminder = turn.say("rest_not_sent" if turn.service.orders else "not_sent")
    return draft.model_copy(update={"text": paragraph(draft.text, reminder), "choices": choices})


def _nothing_to_send(turn: TurnContext) -> Draft:
    if not turn.service.orders:
        return show_order(c.ShowOrder(), turn)
    is_news = not turn.service.told.get(turn.service.orders[-1].id)
    choices = (choice(turn, c.ShowOrder()), choice(turn, c.CallStaff()))
    return Draft(text="" if is_news else turn.say("nothing_new"), question=turn.say("ask_else"), choices=choices)


def _late_allergy(turn: TurnContext) -> Draft:
    say, conflicting = turn.say, conflicting_sent_lines(turn)
    warnings = (
        say("sent_conflicts", items=serving_text(turn, line), reasons=allergen_text.reasons(say, found))
        for line, found in conflicting
    )
    notices = turn.service.untold("allergy")
    outcome = "allergy_passed_on" if notices and notices[-1].received else "allergy_not_passed_on"
    return Draft(
        text=paragraph(*dict.fromkeys(warnings), say(outcome), say("if_unwell") if conflicting else ""),
        question=say("ask_more"),
        named=tuple(line.dish for line, _ in conflicting),
    )


def _with_warning(turn: TurnContext, line: OrderLine, text: str) -> str:
    unwaived = line.model_copy(update={"despite": ()})
    found = unmet_needs(turn, turn.catalog.by_key[line.dish], unwaived)
    return f"{text} ({allergen_text.reasons(turn.say, found)})" if found else text


def _needs(command: c.Send, turn: TurnContext) -> list[str]:
    say, needs = turn.say, turn.needs

    def described(item: str) -> str:
        people = [person for its, person in needs.whose if its == item]
        others = [say(f"for_{person}") for person in people if person in c.DINERS] if ME not in people else []
        return f"{say.foods([item])} ({', '.join(others)})" if others else say.foods([item])

    others, none = needs.diets + needs.avoids, "confirm_told_none" if command.no_allergy else "confirm_none"
    shared = [item for item in turn.service.other_allergies if item not in needs.allergies]
    return [
        say("confirm_allergies", items=say.joined(map(described, needs.allergies))) if needs.allergies else "",
        say("confirm_other_phones", items=say.foods(shared)) if shared else "",
        say("confirm_unnamed") if turn.has_unnamed_allergy else "",
        "" if needs.allergies or turn.has_unnamed_allergy else say(none),
        say("confirm_others", items=say.foods(others)) if others else "",
    ]
