"""Between the waiter's state and the reasoning that works on it."""

import asyncio
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage
from langgraph.runtime import Runtime

from ...menu.guest import Guest
from ...menu.queries.catalog import catalog_of
from ...reasoning.history import exchanges, text_of
from ...reasoning.model import ChatModel
from ...reasoning.waiter.cards import chips
from ...reasoning.waiter.extractive import ExtractiveReasoner
from ...reasoning.waiter.generative import GenerativeReasoner
from ...reasoning.waiter.notes import News, acknowledged, news_in
from ...reasoning.waiter.protocol import Item, Request, Visit, WaiterReasoner
from ...reasoning.waiter.speech import Voice
from ...settings import settings
from ..shared.context import Context, context_of
from ..shared.identity import guest_id
from ..shared.menus import menu_for
from ..shared.state import Status, Update
from ..shared.turn import reply
from .memory import Memory
from .state import State


def memory_for(runtime: Runtime[Context]) -> Memory | None:
    guest = guest_id(runtime)
    return Memory(runtime.store, guest) if guest and runtime.store is not None else None


def guest_in(state: State) -> Guest:
    return Guest.model_validate(state.get("guest", {}))


def said_since(state: State, message_id: str | None) -> list[HumanMessage]:
    """The guest's messages after that one, oldest first, and always the latest."""
    latest, *others = [m for m in reversed(state["messages"]) if isinstance(m, HumanMessage)] or [HumanMessage("")]
    unread = [] if latest.id == message_id else list(takewhile(lambda message: message.id != message_id, others))
    return [*reversed(unread), latest]


def unanswered(state: State) -> list[HumanMessage]:
    """The guest's messages since the last reply that haven't been heard yet."""
    recent = takewhile(lambda message: not isinstance(message, AIMessage), reversed(state["messages"]))
    ids = {message.id for message in recent}
    return [message for message in said_since(state, state.get("heard")) if message.id in ids]


async def take_note(state: State, memory: Memory | None, *, emergency: bool = False) -> Update:
    messages = said_since(state, state.get("heard"))
    guest = await memory.recall() | Guest.model_validate(state.get("unsaved", {})) if memory else guest_in(state)
    texts, waiting = [text_of(message) for message in messages], max(1, len(unanswered(state)))
    asked_which = state.get("asked_which", False)
    news = await asyncio.to_thread(news_in, texts[:-waiting], texts[-waiting:], guest, asked_which=asked_which)
    return await recorded(state, memory, guest, news.added, news.taken_back) | {
        "news": as_json(news.model_copy(update={"emergency": emergency})),
        "heard": messages[-1].id,
        "turns": state.get("turns", 0) + 1,
        "greeting": "",
    }


async def visit_of(state: State, runtime: Runtime[Context]) -> Visit:
    catalog = await asyncio.to_thread(catalog_of, await menu_for(runtime))
    news, history = News.model_validate(state["news"]), exchanges(state["messages"])
    order = [Item.model_validate(item) for item in state.get("order", [])]
    return Visit(
        message=state["question"],
        language=state["language"],
        catalog=catalog,
        remembered=guest_in(state),
        this_turn=news.this_turn,
        rest=news.rest,
        declared=bool(news.added or news.taken_back or news.kept or news.unnamed or news.ignoring),
        unread=[text_of(message) for message in said_since(state, state.get("understood"))[:-1]],
        history=history,
        previous=Request.model_validate(state["previous"]) if state.get("previous") else None,
        subjects=[catalog.by_key[key] for key in state.get("subjects", []) if key in catalog.by_key],
        order=[item for item in order if all(key in catalog.by_key for key in item.keys)],
        clarifying=bool(history) and history[-1].answer.get("status") == "clarify",
        persona=context_of(runtime).persona,
    )


def reasoner(visit: Visit, runtime: Runtime[Context]) -> WaiterReasoner:
    if settings().mode == "generative":
        return GenerativeReasoner(visit, ChatModel(context_of(runtime).model))
    return ExtractiveReasoner(visit)


async def recorded(state: State, memory: Memory | None, guest: Guest, added: Guest, taken_back: Guest) -> Update:
    """Apply a change to the guest's memory, or else to what this thread will save once it has one."""
    unsaved = (Guest.model_validate(state.get("unsaved", {})) - taken_back) | added
    if memory:
        await memory.change(unsaved, taken_back)
    return {"guest": as_json((guest - taken_back) | added), "unsaved": {} if memory else as_json(unsaved)}


def as_json(value: Any) -> dict[str, Any]:
    return dict(value.model_dump(mode="json", exclude_defaults=True))


def say_back(state: State, status: Status, body: str, dishes: Iterable[dict[str, Any]] = ()) -> Update:
    """End the turn. Whatever else it says, a reply confirms each change to what we remember."""
    say, guest, news = Voice(state["language"]), guest_in(state), News.model_validate(state["news"])
    noted = acknowledged(say, news, guest, state["question"])
    removed = [*news.taken_back.allergies, *news.taken_back.diets, *news.taken_back.avoids]
    parts = [body, *noted] if status == "emergency" else [state["greeting"], *noted, body]
    text = " ".join(filter(None, parts)).replace("\n ", "\n")
    remembered: dict[str, Any] = {"chips": chips(say, guest)} | ({"removed": removed} if removed else {})
    return reply(state, text, status, dishes=list(dishes), guest=remembered)
