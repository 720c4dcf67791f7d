import asyncio
import logging

from langchain_core.messages import AIMessage
from langgraph.runtime import Runtime

from ...menu.guest import Guest
from ...reasoning.history import text_of
from ...reasoning.waiter.dishes import orderable
from ...reasoning.waiter.drafting import ON_THE_MENU, carried_on, draft_for
from ...reasoning.waiter.notes import News, sounds_urgent
from ...reasoning.waiter.protocol import Draft, Request
from ...reasoning.waiter.speech import Voice
from ..shared.context import Context, context_of
from ..shared.menus import menu_for
from ..shared.state import Update
from ..shared.turn import announce, metered, unreadable_reply
from .state import State
from .turn import as_json, memory_for, reasoner, recorded, say_back, take_note, unanswered, visit_of

MOST_TURNS = 200
"""A long meal takes a few dozen."""
EMERGENCY_WAIT = 2
"""Seconds that the reply to an emergency waits for the store."""

logger = logging.getLogger(__name__)


async def remember(state: State, runtime: Runtime[Context]) -> Update:
    """Note allergies before anything else can fail, from every message that hasn't been heard yet."""
    texts, memory = [text_of(message) for message in unanswered(state)], memory_for(runtime)
    if not await asyncio.to_thread(sounds_urgent, texts):
        return await take_note(state, memory)
    try:
        async with asyncio.timeout(EMERGENCY_WAIT):
            return await take_note(state, memory, emergency=True)
    except Exception:
        logger.exception("Answering an emergency without the guest's memory. It is updated on their next turn.")
        return await take_note(state, None, emergency=True)


def by_message(state: State, runtime: Runtime[Context]) -> str:
    news = News.model_validate(state["news"])
    if news.emergency:
        return "emergency"
    if news.forget:
        return "forget"
    if news.too_many or state["turns"] > (context_of(runtime).max_turns or MOST_TURNS):
        return "stop"
    if not state["question"]:
        return "ask_again"
    return "understand" if any(isinstance(message, AIMessage) for message in state["messages"]) else "greet"


async def emergency(state: State) -> Update:
    """Needs neither the model nor the menu."""
    return say_back(state, "emergency", Voice(state["language"])("emergency"))


async def forget(state: State) -> Update:
    """Confirm it. The model must not find the allergies again in messages that it had yet to read."""
    say = Voice(state["language"])
    update = {"understood": state["heard"], "asked_which": False}
    return update | say_back(state, "answered", f"{say('forgotten')} {say('ask_more')}")


async def stop(state: State) -> Update:
    """The limit on turns, or on foods to remember, is reached."""
    cause = "too_many_foods" if News.model_validate(state["news"]).too_many else "limit"
    return say_back(state, "limit", Voice(state["language"])(cause))


async def ask_again(state: State) -> Update:
    """Say why the message couldn't be read."""
    *shortened, why = unreadable_reply(state, "clarify")["messages"]
    update = say_back(state, "clarify", why.text)
    return update | {"messages": [*shortened, *update["messages"]]}


async def greet(state: State, runtime: Runtime[Context]) -> Update:
    """Open the first reply with a welcome."""
    say, names = Voice(state["language"]), (await menu_for(runtime)).facts.get("name", {})
    name = names.get(say.language) or next(iter(names.values()), None)
    return {"greeting": say("welcome_to", name=name) if name else say("welcome")}


@metered
async def understand(state: State, runtime: Runtime[Context]) -> Update:
    """Find the topic and the request, and any allergy that the word tables missed."""
    visit, news = await visit_of(state, runtime), News.model_validate(state["news"])
    understood = await reasoner(visit, runtime).understand()
    added = understood.needs - news.taken_back
    unnamed = (news.unnamed or understood.unnamed_allergy) and not (news.added | added).allergies
    news = news.model_copy(update={"added": news.added | added, "unnamed": unnamed})
    request = Request(intent="tell") if added and understood.request.intent == "off_topic" else understood.request
    update = await recorded(state, memory_for(runtime), visit.remembered, added, Guest())
    return update | {"news": as_json(news), "request": as_json(request), "understood": state["heard"]}


def by_request(state: State) -> str:
    request = Request.model_validate(state["request"])
    if request.intent == "emergency":
        return "emergency"
    if News.model_validate(state["news"]).unnamed and request.intent != "recall" and "allergens" not in request.aspects:
        return "ask_which"
    return "decline" if request.intent == "off_topic" else "look_up"


async def ask_which(state: State) -> Update:
    """Offer nothing until we know what the allergy is. The request waits for the answer."""
    say = Voice(state["language"])
    waiting = state["request"] if state["request"]["intent"] in ON_THE_MENU else None
    update = {"asked_which": True, "previous": waiting}
    return update | say_back(state, "clarify", f"{say('unnamed_allergy')} {say('ask_allergy')}")


async def decline(state: State) -> Update:
    """Turn politely back to the menu."""
    say = Voice(state["language"])
    return say_back(state, "off_topic", f"{say('off_topic')} {say('ask_wish')}")


async def look_up(state: State, runtime: Runtime[Context]) -> Update:
    """Check the whole menu, and draft the reply from templates."""
    announce("checking_menu")
    visit, asked_which = await visit_of(state, runtime), state.get("asked_which", False)
    request = carried_on(visit, Request.model_validate(state["request"]), asked_which=asked_which)
    draft = await asyncio.to_thread(draft_for, visit, request)
    if asked_which and not visit.declared:
        draft = draft.model_copy(update={"after": (*draft.after, Voice(visit.language)("still_unnamed"))})
    update: Update = {"draft": as_json(draft), "asked_which": False}
    if draft.subjects:
        update |= {"previous": as_json(request), "subjects": list(draft.subjects)}
    if request.intent == "order" and draft.status == "answered":
        update["order"] = [as_json(item) for item in orderable(visit, request.items)]
    return update


@metered
async def respond(state: State, runtime: Runtime[Context]) -> Update:
    """Let the model word a recommendation or small talk. It is written and checked here, and never streams."""
    draft = Draft.model_validate(state["draft"])
    lead = draft.lead
    if draft.open_to_wording:
        announce("writing")
        lead = await reasoner(await visit_of(state, runtime), runtime).word(draft)
    return say_back(state, draft.status, draft.text(lead), draft.dishes)
