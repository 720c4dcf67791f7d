"""Building a turn's context from the waiter's state, and saving changes to the guest's needs."""

import asyncio
from itertools import takewhile
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage
from langgraph.runtime import Runtime

from ...menu.guest import Guest
from ...menu.queries.catalog import Catalog, catalog_of
from ...reasoning.history import exchanges, text_of
from ...reasoning.waiter.commands import Emergency
from ...reasoning.waiter.context import Service, TurnContext
from ...reasoning.waiter.needs import NeedsChange, names_an_allergy
from ..shared.context import Context, context_of
from ..shared.identity import guest_id
from ..shared.menus import menu_for
from ..shared.state import Update
from .memory import Memory
from .service import service_for, unsent
from .state import State, update


def memory_for(runtime: Runtime[Context]) -> Memory | None:
    guest = guest_id(runtime)
    return Memory(runtime.store, guest) if guest and runtime.store is not None else None


def said_since(state: State, message_id: str | None) -> list[HumanMessage]:
    """The guest's messages after that one, oldest first."""
    said = (message for message in reversed(state.messages) if isinstance(message, HumanMessage))
    return list(takewhile(lambda message: message.id != message_id, said))[::-1]


def unanswered(state: State) -> list[HumanMessage]:
    """The guest's messages since the last reply."""
    recent = takewhile(lambda message: not isinstance(message, AIMessage), reversed(state.messages))
    return [message for message in recent if isinstance(message, HumanMessage)][::-1]


def new_message(state: State) -> HumanMessage:
    """An empty one if all have been answered, so that a run with no input never repeats an order."""
    waiting = unanswered(state)
    return waiting[-1] if waiting else HumanMessage("")


def was_asked_if_unwell(state: State) -> bool:
    return state.is_answering and any(Emergency() in choice.commands for choice in state.choices)


def has_unnamed_allergy(state: State) -> bool:
    """Until the guest names a food, or speaks of allergies again, as in "sorry, no allergies"."""
    told = state.change.added | state.change.doubted
    return state.change.unnamed or (state.has_unnamed and not (told.allergies or names_an_allergy(state.question)))


def last_order(state: State) -> dict[str, Any]:
    """As the last reply gave it. It needs no menu."""
    replies = (message for message in reversed(state.messages) if isinstance(message, AIMessage))
    orders = (message.response_metadata.get("answer", {}).get("order") for message in replies)
    empty: dict[str, Any] = {"lines": [], "total": "0", "total_text": "", "state": "open", "table": None, "sent": []}
    return {**empty, **next(filter(None, orders), {})}


async def turn_context(state: State, runtime: Runtime[Context]) -> TurnContext:
    catalog = await asyncio.to_thread(catalog_of, await menu_for(runtime))
    return context_on(catalog, state, await service_for(state, runtime), context_of(runtime).persona)


def context_on(catalog: Catalog, state: State, service: Service, persona: str | None = None) -> TurnContext:
    return TurnContext(
        catalog=catalog,
        language=state.language,
        remembered=state.guest,
        unconfirmed=state.unconfirmed,
        this_turn=state.change.this_turn,
        order=unsent(state.order, service),
        service=service,
        has_unnamed_allergy=has_unnamed_allergy(state),
        message=state.question,
        unread=[text_of(message) for message in said_since(state, state.understood)[:-1]],
        history=exchanges(state.messages),
        subjects=[catalog.by_key[key] for key in state.subjects if key in catalog.by_key],
        suggested=state.suggested,
        last_commands=state.last_commands,
        choices=state.choices,
        is_answering=state.is_answering,
        persona=persona,
    )


async def save_needs(state: State, memory: Memory | None, change: NeedsChange) -> Update:
    """Apply a change to the guest's memory, or else to what this thread will save once it has one."""
    unsaved = (state.unsaved - change.taken_back) | change.added
    if memory:
        await memory.change(unsaved, change.taken_back)
    guest = (state.guest - change.taken_back) | change.added
    settled = change.taken_back | guest | Guest(avoids=guest.allergies + change.doubted.allergies)
    return update(
        guest=guest,
        unsaved=Guest() if memory else unsaved,
        unconfirmed=(state.unconfirmed | change.doubted) - settled,
        change=state.change.followed_by(change),
    )
