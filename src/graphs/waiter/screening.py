"""The safety screen's nodes, which detect needs and emergencies before any other node can fail."""

import asyncio
import logging
import uuid
from collections.abc import Callable

from langgraph.runtime import Runtime

from ... import words
from ...errors import ModelError
from ...menu.allergens import other_language_of
from ...menu.guest import Guest
from ...reasoning.history import text_of
from ...reasoning.usage import no_usage
from ...reasoning.waiter import commands as c
from ...reasoning.waiter import safety
from ...reasoning.waiter.needs import NeedsChange, commanded, needs_detected_in
from ...reasoning.waiter.understanding.answers import by_confirming, by_label
from ...reasoning.waiter.understanding.cues import asks_to_forget
from ...search.threads import in_embedder_thread
from ...settings import settings
from ...text.language import language_of_message
from ...tracing import tag_trace
from ..shared.context import Context
from ..shared.state import Update
from ..shared.turn import LONGEST_MESSAGE
from .memory import Memory
from .state import FORMAT, State, update
from .turn import last_order, memory_for, new_message, said_since, save_needs, unanswered, was_asked_if_unwell

EMERGENCY_WAIT, EMBEDDER_WAIT = 2, 1
"""Seconds that the reply to an emergency waits for the store, and for the embedder."""
MOST_SCREENED = 4
"""Of several unanswered messages, the latest go through the embedder. The rules check them all."""

logger = logging.getLogger(__name__)


async def listen(state: State) -> Update:
    """Take the tapped commands, or else the latest message. A choice's label or number is a tap too."""
    await asyncio.to_thread(words.load_all)
    tapped = c.checked(state.commands or ())
    text = "" if tapped else text_of(new_message(state))
    # After a turn that failed, the guest has moved on from the last reply's question.
    choices = state.choices if tapped or len(unanswered(state)) < 2 else ()
    picked = by_label(text, choices, or_number=not (state.in_emergency or state.asked_which))
    commands = tapped or (picked.commands if picked else ())
    if not commands and c.confirmation_in(choices):
        commands = await asyncio.to_thread(by_confirming, text, choices, _led_to_last_reply(state))
    other = None if commands else await asyncio.to_thread(other_language_of, text[:LONGEST_MESSAGE])
    language = state.language
    if not commands:
        language = "en" if other else language_of_message(text[:LONGEST_MESSAGE], language)
    tag_trace(mode=settings().mode, language=language)
    return {"answer": None} | update(
        format=FORMAT,
        turns=state.turns + 1,
        sent=state.sent.model_copy(update={"seed": state.sent.seed or uuid.uuid4().hex}),
        question=text if len(text) <= LONGEST_MESSAGE and not commands else "",
        language=language,
        other_language=other,
        tapped=tapped,
        choices=choices,
        is_answering=state.is_answering and bool(choices),
        plan=c.Plan(commands=commands, is_chosen=bool(commands)),
        change=NeedsChange(),
        danger="none",
        usage=no_usage(),
    )


async def remember(state: State, runtime: Runtime[Context]) -> Update:
    """Note needs by the rules, from every message that hasn't been checked yet, and those that were tapped."""
    memory = memory_for(runtime)
    is_sure = c.Emergency() in state.plan.commands or await asyncio.to_thread(safety.sounds_urgent, _to_screen(state))
    if not (is_sure or state.in_emergency):
        return await _note_needs(state, memory)
    alarm = update(danger="sure") if is_sure else {}
    try:
        async with asyncio.timeout(EMERGENCY_WAIT):
            return await _note_needs(state, memory, is_urgent=True) | alarm
    except Exception:
        logger.exception("Answering an emergency without the guest's memory. It is updated on their next turn.")
        return await _note_needs(state, None, is_urgent=True) | alarm


async def screen(state: State, runtime: Runtime[Context]) -> Update:
    """Ask the embedder about what the rules may have missed, and whether an emergency is over."""
    if state.danger == "sure":
        is_at_risk = state.in_emergency or state.plan.is_chosen or state.guest.allergies or state.unconfirmed.allergies
        is_figurative = not is_at_risk and await _embedder_says(safety.is_a_figure_of_speech, _to_screen(state))
        return update(danger="likely") if is_figurative else update(in_emergency=True)
    if state.in_emergency:
        return await _end_emergency_if_over(state)
    texts = [text for text in _to_screen(state) if text][-MOST_SCREENED:]
    if not texts or state.change.forget:
        return {}
    danger, change = await in_embedder_thread(_screened, state, texts)
    memory = None if danger == "sure" else memory_for(runtime)
    noted = await save_needs(state, memory, change) if change.is_told else {}
    return noted | update(danger=danger, in_emergency=danger == "sure")


def _led_to_last_reply(state: State) -> str:
    answered = said_since(state, None)[: -len(unanswered(state)) or None]
    return text_of(answered[-1]) if answered else ""


async def _embedder_says(judge: Callable[[list[str]], bool], texts: list[str]) -> bool:
    """An alert never waits long for the embedder, nor fails with it."""
    try:
        async with asyncio.timeout(EMBEDDER_WAIT):
            return await in_embedder_thread(judge, texts)
    except (TimeoutError, ModelError):
        return False


def _to_screen(state: State) -> list[str]:
    """A button's own label, sent with its commands or in their place, tells us nothing new."""
    texts = [text_of(message) for message in unanswered(state)]
    return [text for text in texts if not (state.plan.is_chosen and by_label(text, state.choices))]


async def _note_needs(state: State, memory: Memory | None, *, is_urgent: bool = False) -> Update:
    if memory:
        state = state.model_copy(update={"guest": await memory.recall() | state.unsaved})
    change = await asyncio.to_thread(_detect_needs, state)
    if is_urgent:
        change = change.model_copy(update={"added": change.added | change.doubted, "doubted": Guest()})
    checked = said_since(state, state.heard)
    return await save_needs(state, memory, change) | update(heard=checked[-1].id if checked else state.heard)


def _detect_needs(state: State) -> NeedsChange:
    known, waiting = state.guest | state.unconfirmed, {message.id for message in unanswered(state)}
    messages = said_since(state, state.heard)
    answered = [text_of(message) for message in messages if message.id not in waiting]
    new = [text_of(message) for message in messages if message.id in waiting] or [state.question]
    if state.plan.is_chosen:
        # With an empty last message, the messages can only add.
        new = [*(text for text in new if not by_label(text, state.choices)), ""]
    elif asks_to_forget(new[-1], has_order=bool(state.order.lines or state.sent.orders)):
        return NeedsChange(forget=True, taken_back=known)
    ordered = [name for line in last_order(state)["lines"] for name in (line["name"], *line["aliases"])]
    heard = needs_detected_in(answered, new, state.guest, state.unconfirmed, ordered, asked_which=state.asked_which)
    return heard.followed_by(commanded(state.plan.commands, known))


def _screened(state: State, texts: list[str]) -> tuple[safety.Danger, NeedsChange]:
    known = state.guest | state.unconfirmed
    danger = max((safety.danger_in(text, known) for text in texts), key=safety.DANGERS.index)
    if danger != "none" and was_asked_if_unwell(state):
        danger = "sure"
    told = state.change
    explained = {*known.allergies, *known.avoids, *told.taken_back.allergies, *told.this_turn.avoids}
    # Where the rules have understood a need, its sentence's other foods are what the guest asks about.
    suspected = [] if told.is_told else [food for text in texts for food in safety.needs_suspected(text)]
    foods = Guest(allergies=tuple(food for food in suspected if food not in explained)[: safety.MOST_SUSPECTED])
    if state.asked_which and state.other_language:
        return danger, NeedsChange(added=foods)
    is_agreed = danger == "sure" or (
        settings().mode == "extractive" and told.doubted and safety.sounds_like_a_need(texts[-1])
    )
    return danger, NeedsChange(added=told.doubted if is_agreed else Guest(), doubted=foods)


async def _end_emergency_if_over(state: State) -> Update:
    if c.EndEmergency() in state.plan.commands:
        return update(in_emergency=False)
    if state.question and await _embedder_says(
        safety.is_over, [text_of(message) for message in said_since(state, None)[-6:]]
    ):
        return update(in_emergency=False, plan=c.Plan(commands=(c.EndEmergency(),), is_chosen=True))
    return {}
