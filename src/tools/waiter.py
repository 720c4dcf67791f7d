"""Running a turn's commands. Changes to the order run together, before the others."""

from collections.abc import Sequence
from dataclasses import replace

from ..menu.queries.catalog import MenuEntry
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.allergen_text import refusals
from ..reasoning.waiter.replies.draft import Draft, asking, keys_of, merged
from ..reasoning.waiter.replies.labels import choice, label_of
from ..reasoning.waiter.replies.templates import paragraph
from . import bill, conversation, dishes, menu, sending, staff  # noqa: F401 (they register their tools)
from .dispatch import tool
from .order import change_order

MOST_QUESTIONS = 6
"""In one turn."""


def run(plan: c.Plan, turn: TurnContext) -> Draft:
    say = turn.say
    if not plan.commands:
        return _ask_back(plan, turn)
    drafts = []
    if changes := [command for command in plan.commands if isinstance(command, c.OrderChange)]:
        drafts.append(change_order(changes, turn))
        turn = replace(turn, order=drafts[0].order or turn.order)
    others = [command for command in dict.fromkeys(plan.commands) if type(command) in tool.registry]
    sends = [command for command in others if isinstance(command, c.Send | c.ConfirmSend)]
    questions: list[c.Command] = [one for one in others if one not in sends and not isinstance(one, c.Chat)]
    if not (changes or sends or questions):
        questions = others[:1]  # Small talk is answered only if there is nothing else.
    # A call has been stored by now, so it goes first: its answer must not be among those left out.
    questions.sort(key=lambda command: not isinstance(command, c.CallStaff))
    drafts += (tool(command, turn) for command in questions[:MOST_QUESTIONS])
    if len(questions) > MOST_QUESTIONS:
        drafts.append(Draft(text=say("too_many_questions"), question=say("ask_more")))
    if plan.interpretations:
        drafts.append(asking("", say("ask_also"), (choice(turn, *commands) for commands in plan.interpretations)))
    # A yes must have one question to answer.
    if sends and not any(draft.asks for draft in drafts):
        drafts.append(tool(sends[0], turn))
    return merged(drafts) if drafts else conversation.chat(c.Chat(about="needs"), turn)


def with_warnings(draft: Draft, turn: TurnContext, entries: Sequence[MenuEntry]) -> Draft:
    """However a message was understood, a dish that it names gets its warning."""
    ordered = {line.dish for line in (*turn.order.lines, *(draft.order.lines if draft.order else ()))}
    unwarned = [entry for entry in entries if not turn.can_offer(entry) and entry.key not in ordered]
    # A question about which dish or size is meant doesn't say why one can't be had.
    is_silent = draft.question == turn.say("ask_which")
    told = [text for entry in unwarned if is_silent or entry.key not in draft.named for text in refusals(turn, [entry])]
    if not told:
        return draft
    status = "answered" if draft.status in ("chat", "off_topic") else draft.status
    update = {"text": paragraph(*told, draft.text), "named": (*draft.named, *keys_of(unwarned)), "status": status}
    return draft.model_copy(update=update)


def _ask_back(plan: c.Plan, turn: TurnContext) -> Draft:
    say = turn.say
    if plan.interpretations:
        by_label: dict[str, c.Choice] = {}
        for commands in plan.interpretations:
            by_label.setdefault(label_of(turn, commands), choice(turn, *commands))
        choices = list(by_label.values())
        if len(choices) == 1:
            no = c.Choice(label=say("tap_no"), commands=(c.Chat(about="agree"),), answer="no")
            choices = [choices[0].model_copy(update={"answer": "yes"}), no]
        return asking(paragraph(say("unsure"), say("if_unwell")), say("ask_meant"), choices)
    if plan.lacks_a_total:
        # Without choices, since a typed "3" would pick the third and not mean three.
        return asking(paragraph(say("unsure"), say("if_unwell")), say("ask_total"))
    choices = [choice(turn, c.Find()), choice(turn, c.ListSections()), choice(turn, c.ShowOrder())]
    if turn.service.table:
        choices.append(choice(turn, c.CallStaff()))
    final = say("sent_is_final") if turn.service.orders else ""
    return asking(paragraph(say("unclear"), final, say("if_unwell")), say("ask_again"), choices)
