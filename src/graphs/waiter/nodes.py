"""The nodes that understand a message, do its commands and reply."""

import asyncio
from dataclasses import replace

from langgraph.runtime import Runtime

from ...menu.guest import Guest
from ...reasoning.model import ChatModel
from ...reasoning.usage import metering
from ...reasoning.waiter import commands as c
from ...reasoning.waiter.context import Service, TurnContext
from ...reasoning.waiter.needs import NeedsChange, checked_by_screen, commanded, names_an_allergy
from ...reasoning.waiter.replies.model_wording import reworded
from ...reasoning.waiter.replies.templates import Templates, in_other_language, paragraph
from ...reasoning.waiter.understanding import keyless, with_model
from ...reasoning.waiter.understanding.intents import no_menu
from ...search.threads import in_embedder_thread
from ...settings import settings
from ...tools.order_review import on_the_menu
from ..shared.context import Context, context_of
from ..shared.state import Update
from ..shared.turn import announce, limited, why_unreadable
from .drafting import draft_for, follow_up
from .replying import reply_from, reply_without_menu
from .service import alert_staff, may_reach_staff, send_tickets, with_tickets
from .state import State, update
from .turn import context_on, memory_for, new_message, save_needs, turn_context

MOST_TURNS = 200
"""A long meal takes a few dozen."""


def after_screen(state: State, runtime: Runtime[Context]) -> str:
    if state.in_emergency:
        return "emergency"
    if state.change.forget:
        return "forget"
    if state.change.too_many or state.turns > (context_of(runtime).max_turns or MOST_TURNS):
        return "stop"
    if state.plan.is_chosen:
        return after_understanding(state, runtime)
    return "understand" if state.question else "ask_again"


def after_understanding(state: State, runtime: Runtime[Context]) -> str:
    if state.in_emergency or state.change.forget:
        return "emergency" if state.in_emergency else "forget"
    return "notify_staff" if may_reach_staff(state, runtime) else "act"


async def emergency(state: State, runtime: Runtime[Context]) -> Update:
    """Needs neither the model nor the menu, and is the reply until the guest says that it is over."""
    say, service = Templates(state.language), await alert_staff(state, context_on(no_menu(), state, Service()), runtime)
    alerts = [ticket for ticket in service.tickets if ticket.kind == "emergency"][-1:]
    alerted = say("alert_received") if alerts and alerts[0].received else ""
    text = paragraph(say("emergency"), say("first_aid"), alerted, say("until_over"))
    text = "\n\n".join(filter(None, [in_other_language("emergency", state.other_language), text]))
    over = c.Choice(label=say("tap_end_emergency"), commands=(c.EndEmergency(),))
    return with_tickets(state, alerts) | reply_without_menu(state, "emergency", text, [over], service)


async def forget(state: State) -> Update:
    """Confirm it. The model must not find the allergies again in messages that it has not seen yet."""
    say = Templates(state.language)
    reply = reply_without_menu(state, "answered", paragraph(say("forgotten"), say("ask_more")))
    return update(understood=state.heard, asked_which=False, has_unnamed=False) | reply


async def stop(state: State) -> Update:
    """The limit on turns, or on foods to remember, is reached."""
    return reply_without_menu(
        state, "limit", Templates(state.language)("too_many_foods" if state.change.too_many else "limit")
    )


async def ask_again(state: State) -> Update:
    """Say that the message is empty, too long or not text."""
    why, shortened = why_unreadable(new_message(state), state.language)
    reply = reply_without_menu(state, "clarify", why)
    return reply | {"messages": [*shortened, *reply["messages"]]}


@limited
async def understand(state: State, runtime: Runtime[Context]) -> Update:
    """Turn the message into commands, and note any need among them."""
    turn = await turn_context(state, runtime)
    turn = replace(turn, order=on_the_menu(turn))
    with metering(state.usage) as usage:
        plan = await _plan(state, turn, runtime)
    if plan.is_chosen:
        named = [state.question, *turn.needs.allergies, *turn.needs.avoids]
        change = commanded(plan.commands, turn.needs, "\n".join(named))
    else:
        change = await asyncio.to_thread(_needs_in, plan, state, turn)
    noted = await save_needs(state, memory_for(runtime), change) if change.is_told or change.forget else {}
    return noted | update(plan=plan, understood=state.heard, usage=usage, in_emergency=c.Emergency() in plan.commands)


async def notify_staff(state: State, runtime: Runtime[Context]) -> Update:
    """Store what is to reach the staff. `act` then tells the guest what it finds in the store, and nothing else."""
    return await send_tickets(state, await turn_context(state, runtime), runtime)


async def act(state: State, runtime: Runtime[Context]) -> Update:
    """Do the commands with the tools. The order changes only with the reply, so a turn that fails can be sent again."""
    announce("checking_menu")
    plan, draft = await asyncio.to_thread(draft_for, state, await turn_context(state, runtime))
    return update(plan=plan, result=draft)


@limited
async def respond(state: State, runtime: Runtime[Context]) -> Update:
    """Let the model word a recommendation or small talk where that is harmless. It is checked, and never streams."""
    turn, draft = await turn_context(state, runtime), state.result
    with metering(state.usage) as usage:
        if draft.open_to_wording and settings().mode == "generative":
            announce("writing")
            draft = draft.model_copy(update={"text": await reworded(draft, turn, ChatModel(context_of(runtime).model))})
    state = state.model_copy(update={"usage": usage})
    return follow_up(state, draft) | await asyncio.to_thread(reply_from, state, turn, draft)


async def _plan(state: State, turn: TurnContext, runtime: Runtime[Context]) -> c.Plan:
    if settings().mode == "generative":
        return await with_model.understand(turn, ChatModel(context_of(runtime).model))
    if state.other_language:
        return c.Plan()
    return await in_embedder_thread(keyless.understand, turn, state.change.rest if state.change.is_told else None)


def _needs_in(plan: c.Plan, state: State, turn: TurnContext) -> NeedsChange:
    found = commanded(plan.commands, turn.needs, "\n".join([*turn.unread, turn.message])[-16_000:])
    waiting = state.unconfirmed if turn.unread else state.change.doubted
    change = checked_by_screen(found, turn.needs, waiting, is_expected=state.asked_which)
    settled = {*found.added.allergies, *found.added.avoids, *state.change.taken_back.allergies, *state.change.kept}
    if names_an_allergy(turn.message) and not state.change.is_told:
        return change  # "I'm not allergic to shrimp."
    unexplained = Guest(avoids=tuple(item for item in plan.unexplained if item not in settled))
    return change.followed_by(NeedsChange(doubted=unexplained))
