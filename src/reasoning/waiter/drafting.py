"""From a request to the reply that the templates give."""

from ... import words
from ...menu.queries.naming import dishes_named
from . import dishes
from .cards import can_offer, cards
from .notes import recalled
from .protocol import Draft, Intent, Item, Request, Visit
from .speech import Voice, sentence
from .suggestions import overview, suggest, to_avoid

_ON_DISHES = {
    "price": dishes.prices,
    "describe": dishes.describe,
    "check": dishes.check,
    "total": dishes.total,
    "order": dishes.total,
}
ON_THE_MENU = ("recommend", "avoid", *_ON_DISHES)


def carried_on(visit: Visit, request: Request, *, asked_which: bool) -> Request:
    """An allergy told late reopens what it bears on: the question that waited for it, or dishes already offered."""
    if request.intent != "tell":
        return request
    if asked_which:
        return visit.previous if visit.previous else Request(intent="recommend")
    spoiled = tuple(Item(keys=(entry.key,)) for entry in visit.subjects if not can_offer(entry, visit.guest))
    if not spoiled:
        return request
    if visit.previous and visit.previous.intent == "recommend":
        return Request(intent="recommend", items=spoiled, wish=visit.previous.wish)
    return Request(intent="check", items=spoiled)


def draft_for(visit: Visit, request: Request) -> Draft:
    draft = _answer(visit, request)
    if request.topics and request.intent != "restaurant":
        draft = draft.model_copy(update={"before": (*_facts(visit, request)[0], *draft.before)})
    # A description may name other dishes, as a set's does.
    listed = {name for card in draft.dishes for name in (card["name"], *card["aliases"])}
    others = [entry for entry in dishes_named(visit.catalog, draft.lead) if entry.dish.name not in listed]
    return draft.model_copy(update={"dishes": draft.dishes + cards(visit, (), others)})


def _answer(visit: Visit, request: Request) -> Draft:
    say, intent = Voice(visit.language), request.intent
    entries = dishes.entries_of(visit, request.items)
    if intent in _ON_DISHES and entries:
        asks_more = intent == "check" and (request.foods or request.aspects)
        return (dishes.describe if asks_more else _ON_DISHES[intent])(visit, request, entries)
    if intent == "order" and visit.order and not request.items:
        return Draft(lead=say("order_cleared"), question=say("ask_wish"))
    if intent in _ON_DISHES:
        return Draft(status="clarify", question=say("ask_dish"))
    if intent == "recommend":
        return suggest(visit, request, entries)
    if intent == "avoid":
        return to_avoid(visit, request)
    if intent == "overview":
        return overview(visit)
    if intent == "restaurant":
        told, known = _facts(visit, request)
        return Draft(status="answered" if known else "not_found", lead=" ".join(told), question=say("ask_more"))
    return _talk(visit, intent)


def _talk(visit: Visit, intent: Intent) -> Draft:
    say = Voice(visit.language)
    # Only the guest's plain words erase a memory, so a model's "forget" gets them told what to say.
    if intent in ("recall", "forget"):
        return Draft(lead=recalled(say, visit.remembered), question=say("ask_more"))
    if intent == "tell":
        return Draft(question=say("ask_wish"))
    if intent == "unclear":
        return Draft(status="clarify", lead=say("unclear"), question=say("ask_wish"))
    question = say("ask_wish" if intent == "hello" or not visit.history else "ask_more")
    return Draft(status="chat", lead=say(intent), question=question, open_to_wording=intent == "chat")


def _facts(visit: Visit, request: Request) -> tuple[list[str], bool]:
    say, facts = Voice(visit.language), visit.catalog.menu.facts
    titles, told = words.table("waiter_replies")["titles"], []
    for topic in request.topics:
        if fact := facts.get(topic):
            title = titles[topic][say.language] if topic in titles else topic.replace("_", " ").capitalize()
            # No full stop after a password.
            text = fact.get(say.language) or next(iter(fact.values()))
            told.append(say("fact", topic=title, fact=text + "\n" if topic == "wifi" else sentence(text)))
    return told or [say("complaint" if "complaints" in request.topics else "no_fact")], bool(told)
