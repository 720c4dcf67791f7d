"""Understanding a guest with word tables and the menu's own words."""

import asyncio
from dataclasses import dataclass
from decimal import Decimal

from ...menu.guest import Guest
from ...menu.queries.choosing import Wish
from ...menu.queries.money import lowest_price
from ...menu.queries.naming import Mention
from ...menu.queries.phrases import key_of
from ...menu.queries.vocabulary import vocabulary
from .protocol import Draft, Intent, Item, Request, Understood, Visit
from .reading import Reading

MOST_MEANT = 6
"""Words that fit more dishes than this are a kind of dish, not a name."""

ABOUT_DISHES = ("check", "describe", "price", "total", "order")
_SMALL_TALK: tuple[Intent, ...] = ("goodbye", "thanks", "hello", "chat")


@dataclass(frozen=True)
class ExtractiveReasoner:
    visit: Visit

    async def understand(self) -> Understood:
        return Understood(await asyncio.to_thread(request_in, self.visit), Guest())

    async def word(self, draft: Draft) -> str:
        return draft.lead


def request_in(visit: Visit) -> Request:
    said = Reading(visit.catalog, visit.rest)
    whole = said if visit.rest == visit.message else Reading(visit.catalog, visit.message)
    if whole.says("recall") and not whole.says("recommend", "dining"):
        return Request(intent="recall")
    topics = topics_in(visit, said)
    if not topics and _is_off_topic(said):
        return Request(intent="tell" if visit.declared else "off_topic")
    request = _about_dishes(visit, said) or _wishing(visit, said, bool(topics))
    return (request or _otherwise(visit, said, bool(topics))).model_copy(update={"topics": topics})


def topics_in(visit: Visit, said: Reading) -> tuple[str, ...]:
    words = {*said.unknown, *(term for mention in said.mentions for term in mention.terms)}
    own = [topic for topic in visit.catalog.menu.facts if topic != "name" and key_of(topic) in words]
    return tuple(dict.fromkeys([*said.values("topics"), *own]))


def _is_off_topic(said: Reading) -> bool:
    if any(m.exact or any(map(vocabulary().is_food, m.terms)) for m in said.mentions) or said.says(
        "dining", "overview"
    ):
        return False
    asks_nothing = said.cues <= {"filler", "open", "that", "not_before"}
    return said.says("off_topic") or (asks_nothing and len(said.unknown) > len(said.mentions))


def _about_dishes(visit: Visit, said: Reading) -> Request | None:
    """A question on particular dishes, named now or spoken of before."""
    wish = said.wish()
    if wish.order or wish.at_most or wish.at_least or said.says("pairing", "cheaper"):
        return None
    tastes = [m for m in said.mentions if not m.exact and all(map(vocabulary().is_taste, m.terms))]
    foods = _foods_asked(said, [m for m in said.mentions if m not in tastes], bool(visit.subjects))
    named = [m for m in said.mentions if m not in tastes and m not in foods]
    asked, aspects = said.asked([*foods, *tastes])
    intent = _intent(visit, said, asks_contents=bool(foods or said.values("aspects")))
    if intent is None:
        return None
    items = [item for mention in named if (item := _item(visit, said, mention, intent))]
    if not named and (said.says("that") or not (tastes or said.strangers)):
        items = _referred_to(visit, said, intent)
    if not items:
        return None
    if intent in ("price", "check") and _is_a_sum(visit, said, intent):
        intent = "total"
    if intent in ("total", "order"):
        items = _with_earlier(visit, said, items)
    return Request(
        intent=intent,
        items=tuple(items),
        unknown_dish=len(items) < len(named) or (intent == "total" and bool(said.strangers)),
        foods=asked,
        aspects=aspects if intent in ("check", "describe") else (),
    )


def _foods_asked(said: Reading, mentions: list[Mention], has_subject: bool) -> list[Mention]:
    """The ingredients in "does the korma have nuts?", which are no dishes here."""
    if not said.says("contains", "have") or said.says("price", "total", "browse"):
        return []
    foods = [m for m in mentions if not m.exact and not any(vocabulary().is_a(t, "dish") for t in m.terms)]
    foods = [m for m in foods if any(vocabulary().is_a(t, "ingredient") for t in m.terms) or not m.entries]
    dishes = [m for m in mentions if m not in foods and m.entries and (m.exact or len(m.entries) <= MOST_MEANT)]
    refers_back = has_subject and not said.says("open") and said.says("that", "contains") and mentions == foods
    return foods if refers_back or (dishes and not said.says("open")) or any(m.exact for m in dishes) else []


def _intent(visit: Visit, said: Reading, *, asks_contents: bool) -> Intent | None:
    previous = visit.previous.intent if visit.previous else None
    points = said.says("that") or bool(said.values("ordinals"))
    if said.says("total") and (said.says("price") or not said.says("recommend", "dining", "check")):
        return "total"
    if said.says("price"):
        return "price"
    if asks_contents:
        return "describe"
    if said.says("recommend", "browse") or (said.says("more") and not said.quantity()):
        return None
    if said.says("describe") and (said.mentions or points or not said.says("overview")):
        return "describe"
    if said.says("open") and not points and not any(mention.exact for mention in said.mentions):
        return None
    if said.says("order"):
        return "order"
    if said.says("check", "have", "contains") and (said.mentions or points):
        return "check"
    if previous in ABOUT_DISHES and (said.mentions or said.sizes or said.quantity() or said.values("ordinals")):
        return previous  # "And the bulalo?"
    return "describe" if said.values("ordinals") or (said.mentions and (points or said.mentions[0].exact)) else None


def _item(visit: Visit, said: Reading, mention: Mention, intent: Intent) -> Item | None:
    item = said.item(mention)
    lately = [entry.key for entry in visit.subjects if set(mention.terms) <= entry.terms]
    if len(lately) == 1 and (lately[0] in item.keys or not item.keys) and not said.says("have"):
        return item.model_copy(update={"keys": tuple(lately)})  # "The chicken one."
    is_a_kind = len(item.keys) > MOST_MEANT or said.says("have") or (len(item.keys) > 1 and intent == "check")
    if intent == "total" or (intent == "price" and item.quantity > 1):
        is_a_kind = False
    if len(mention.terms) == 1 and mention.terms[0] in ("main", "starter", "side", "dessert", "drink"):
        is_a_kind = True
    if said.says("contains") and len(item.keys) <= MOST_MEANT and len(said.mentions) > 1:
        is_a_kind = False
    return (
        item.model_copy(update={"keys": item.keys[:MOST_MEANT]})
        if item.keys and (mention.exact or not is_a_kind)
        else None
    )


def _referred_to(visit: Visit, said: Reading, intent: Intent) -> list[Item]:
    """ "That one", "the second", "two of those", or no word at all: "얼마예요?"."""
    subjects = list(visit.subjects)
    if places := [int(place) for place in said.values("ordinals")]:
        subjects = [subjects[place - 1 if place > 0 else place] for place in places if 0 < abs(place) <= len(subjects)]
    elif intent == "order" and not (said.says("that", "all") or said.quantity() or said.sizes):
        return []
    keys = [entry.key for entry in subjects]
    earlier = {item.keys: item for item in visit.previous.items} if visit.previous else {}
    if intent in ("total", "order") and len(keys) > 1 and not (places or earlier or said.says("all", "total")):
        return [Item(keys=tuple(keys))]
    quantity = said.quantity() if "numbers:1" not in said.cues or intent in ("total", "order") else None
    items = [earlier.get((key,), Item(keys=(key,))) for key in keys]
    return [
        item.model_copy(update={"quantity": quantity or item.quantity, "size": said.sizes or item.size})
        for item in items
    ]


def _is_a_sum(visit: Visit, said: Reading, intent: Intent) -> bool:
    counted = [said.quantity(mention) for mention in said.mentions if mention.entries] or [said.quantity()]
    follows_price = bool(visit.previous and visit.previous.intent in ("price", "total"))
    is_counted = any(count and count > 1 for count in counted) or (len(counted) > 1 and any(counted))
    return (intent == "price" or follows_price) and (
        is_counted or (follows_price and said.says("add") and said.says("price"))
    )


def _with_earlier(visit: Visit, said: Reading, items: list[Item]) -> list[Item]:
    """ "Add a cola" and the answer to "which size?" both carry on the last sum."""
    if not visit.previous or not (visit.clarifying or said.says("add") or visit.previous.intent == "order"):
        return items
    kept = []
    for old in visit.previous.items:
        answer = next((new for new in items if set(new.keys) & set(old.keys)), None)
        if answer is None and len(old.keys) == 1:
            kept.append(old)
        elif answer and visit.clarifying and not said.quantity():
            items = [new.model_copy(update={"quantity": old.quantity}) if new is answer else new for new in items]
    return [*kept, *items]


def _wishing(visit: Visit, said: Reading, has_topics: bool) -> Request | None:
    """A request for dishes of some kind, or of any."""
    wish = said.wish()
    bounded = bool(wish.order or wish.at_most or wish.at_least)
    narrowed = bool(said.mentions or said.refused or wish.terms) or bounded
    asks = said.says("recommend", "browse", "more", "cheaper", "pairing", "dining")
    asks |= said.says("open") and said.says("have", "check", "order", "contains")
    seeks = said.says("have", "price", "total", "describe", "order", "check") and not said.says(
        "open", "recommend", "browse"
    )
    if has_topics and not (said.says("recommend") or any(map(vocabulary().is_food, wish.terms))):
        return None
    if seeks and said.strangers and not narrowed and not wish.hints and not said.says("overview"):
        return Request(intent="recommend", unknown_dish=True)
    if said.says("overview") and not (narrowed or visit.declared or said.says("recommend", "more", "dining")):
        return None if visit.rest != visit.message else Request(intent="overview")
    if not (narrowed or asks or (wish.hints and seeks)) or (
        said.says("thanks", "goodbye") and not narrowed and not said.says("recommend", "browse", "open")
    ):
        return None
    named = [said.item(mention) for mention in said.mentions if mention.exact]
    keys = tuple(key for item in named for key in item.keys)
    if said.says("pairing"):
        terms = tuple(t for m in said.mentions if not m.exact for t in m.terms if vocabulary().is_a(t, "dish"))
        besides = keys or tuple(entry.key for entry in visit.subjects)
        courses = tuple(course for course in ("side", "starter", "drink") if course in visit.catalog.being)
        wish = wish.model_copy(update={"terms": terms or courses, "besides": besides})
    elif len(named) > 1:
        wish = wish.model_copy(update={"terms": (), "among": keys})
    else:
        wish = following(visit, said, wish.model_copy(update={"picks": keys}))
    return Request(intent="recommend", items=tuple(named), wish=wish)


def following(visit: Visit, said: Reading, wish: Wish) -> Wish:
    """ "Anything else?", "something cheaper" and "which of those?" refine the last wish."""
    shown = tuple(entry.key for entry in visit.subjects)
    if said.says("among") and shown and not wish.terms:
        return wish.model_copy(update={"among": shown})
    earlier = visit.previous.wish if visit.previous else Wish()
    has_kind = any(vocabulary().is_a(term, "dish") for term in wish.terms)
    refines = said.says("more", "cheaper") or not said.says("recommend", "browse", "overview", "dining", "have", "open")
    if refines and not has_kind:
        kept = earlier.terms if not wish.terms else [t for t in earlier.terms if vocabulary().is_a(t, "dish")]
        terms = [term for term in dict.fromkeys([*kept, *wish.terms]) if term not in wish.without]
        without = [term for term in dict.fromkeys([*earlier.without, *wish.without]) if term not in wish.terms]
        update = {"terms": tuple(terms), "without": tuple(without), "at_most": wish.at_most or earlier.at_most}
        wish = wish.model_copy(update=update)
    if said.says("more"):
        wish = wish.model_copy(update={"besides": (*earlier.besides[-60:], *shown, *wish.besides)})
    prices = [price for entry in visit.subjects if (price := lowest_price(entry.dish))]
    if said.says("cheaper"):
        cheaper = {"at_most": min(prices) - Decimal("0.01")} if prices else {"order": "cheapest"}
        wish = wish.model_copy(update=cheaper)
    return wish


def _otherwise(visit: Visit, said: Reading, has_topics: bool) -> Request:
    if has_topics:
        return Request(intent="restaurant")
    if visit.declared or visit.rest != visit.message:
        return Request(intent="recommend" if said.says("open", "overview") else "tell")
    if talk := next((intent for intent in _SMALL_TALK if said.says(intent)), None):
        return Request(intent=talk)
    if said.says("check") and not said.unknown:
        return Request(intent="chat")
    return Request(intent="off_topic" if len(said.unknown) > 1 else "unclear")
