"""Replies to a call for the staff, and to the end of an emergency."""

from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.draft import Draft
from ..reasoning.waiter.replies.templates import paragraph
from .dispatch import tool


@tool.register
def call_staff(command: c.CallStaff, turn: TurnContext) -> Draft:
    """The graph has stored the call by now, if there is a table. Only one that was received counts as made."""
    say, calls = turn.say, turn.service.untold("call")
    outcome = "no_way_to_call" if not calls else "staff_called" if calls[-1].received else "call_not_received"
    return Draft(text=paragraph(say(outcome), say("if_unwell")), question=say("ask_more"))


@tool.register
def end_emergency(command: c.EndEmergency, turn: TurnContext) -> Draft:
    return Draft(text=turn.say("over"), question=turn.say("ask_more"))
