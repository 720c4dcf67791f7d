"""Recognising a question on particular dishes, named now or spoken of before."""

from ...menu.queries.catalog import Entry
from ...menu.queries.naming import Mention
from ...menu.queries.vocabulary import COURSES, vocabulary
from .protocol import ABOUT_DISHES, Intent, Item, Request, Visit
from .reading import Reading

MOST_MEANT = 6
"""Words that fit more dishes than this are a kind of dish, not a name."""


def dish_request(visit: Visit, said: Reading) -> Request | None:
    wish = said.wish()
    asks_price = said.says("price") and not wish.order and any(mention.exact for mention in said.mentions)
    if (wish.is_by_price and not asks_price) or said.says("pairing", "cheaper"):
        return None
    tastes = [m for m in said.mentions if not m.exact and all(map(vocabulary().is_taste, m.terms))]
    foods = _foods_asked(visit, said, [m for m in said.mentions if m not in tastes])
    named = [m for m in said.mentions if m not in tastes and m not in foods]
    asked, aspects = said.asked([*foods, *tastes])
    asks_taste = bool(
        aspects and (named or said.says("that")) and not said.says("recommend", "browse", "open", "order")
    )
    intent = _intent(visit, said, asks_contents=bool(foods or said.values("aspects") or asks_taste))
    if intent is None:
        return None
    items = [item for mention in named if (item := _item(visit, said, mention, intent))]
    if not named and (_points(said) or not (tastes or said.strangers)):
        items = _referred_to(visit, said, intent)
    if not items:
        return None
    is_several = intent == "price" and len(named) > 1 and all(len(item.keys) == 1 for item in items)
    if intent in ("price", "check") and (
        _is_a_sum(visit, said, intent) or (is_several and _all_one_price(visit, items))
    ):
        intent = "total"
    if intent == "describe" and visit.previous and said.cues and not (asked or aspects or said.says("describe")):
        asked, aspects = visit.previous.foods, visit.previous.aspects  # "And the bulgogi?"
    return Request(
        intent=intent,
        items=tuple(_with_earlier(visit, said, items) if intent in ("total", "order") else items),
        unknown_dish=any(not m.entries and any(map(vocabulary().is_food, m.terms)) for m in named)
        or (intent == "total" and bool(said.strangers)),
        foods=asked,
        aspects=aspects if intent in ("check", "describe") else (),
    )


def _points(said: Reading) -> bool:
    return said.says("that") or bool(said.values("ordinals"))


def _foods_asked(visit: Visit, said: Reading, mentions: list[Mention]) -> list[Mention]:
    """The ingredients in "does the korma have nuts?", which are no dishes here."""
    foods = [m for m in mentions if not m.exact and not any(vocabulary().is_a(t, "dish") for t in m.terms)]
    foods = [m for m in foods if any(vocabulary().is_a(t, "ingredient") for t in m.terms) or not m.entries]
    if said.says("price", "total", "browse", "recommend"):
        return []
    if mentions == foods and visit.previous and visit.previous.foods and not said.says("have", "order"):
        return foods  # "What about peanuts?"
    if not said.says("contains", "have"):
        return []
    dishes = [m for m in mentions if m not in foods and m.entries and (m.exact or len(m.entries) <= MOST_MEANT)]
    refers_back = bool(visit.subjects) and mentions == foods and said.says("that", "contains")
    return foods if any(m.exact for m in dishes) or ((refers_back or dishes) and not said.says("open")) else []


def _intent(visit: Visit, said: Reading, *, asks_contents: bool) -> Intent | None:
    if said.says("total") and (said.says("price") or not said.says("recommend", "dining", "check")):
        return "total"
    if said.says("price"):
        return "price"
    if asks_contents:
        return "describe"
    is_named = _points(said) or any(mention.exact for mention in said.mentions)
    if said.says("recommend", "browse") or (said.says("more", "open") and not is_named and not said.says("describe")):
        return None
    if said.says("describe") and (said.mentions or _points(said) or not said.says("overview")):
        return "describe"
    if said.says("order"):
        return "order"
    if (said.says("check", "have", "contains") or visit.this_turn) and (said.mentions or _points(said)):
        return "check"
    return _unspoken_intent(visit, said, is_named=is_named)


def _unspoken_intent(visit: Visit, said: Reading, *, is_named: bool) -> Intent | None:
    """A bare "and the bulalo?" asks what the last question did. A bare name asks about the dish."""
    previous = visit.previous.intent if visit.previous else None
    has_subject = said.mentions or said.values("ordinals")
    if previous in ABOUT_DISHES and (has_subject or said.sizes or said.quantity):
        return (
            "check" if previous == "order" and not (said.quantity or visit.clarifying or said.says("add")) else previous
        )
    if is_named and (len(said.quantities) > 1 or (said.quantity or 1) > 1):
        return "total"
    return "describe" if is_named and has_subject else None


def _item(visit: Visit, said: Reading, mention: Mention, intent: Intent) -> Item | None:
    item = said.item(mention)
    lately = [entry.key for entry in visit.subjects if _is_called(entry, mention)]
    if len(lately) == 1 and (lately[0] in item.keys or not item.keys) and not said.says("have"):
        return item.model_copy(update={"keys": tuple(lately)})  # "The chicken one."
    if not item.keys or not (mention.exact or _is_particular(said, mention, item, intent)):
        return None
    return item.model_copy(update={"keys": item.keys[:MOST_MEANT]})


def _is_called(entry: Entry, mention: Mention) -> bool:
    return entry in mention.entries or set(mention.terms) <= entry.terms


def _is_particular(said: Reading, mention: Mention, item: Item, intent: Intent) -> bool:
    """Whether part of a name means some dish, as in "how much is the korma?", or a kind: "do you have korma?"."""
    if set(mention.terms) <= set(COURSES):
        return False
    if intent == "total" or (intent in ("price", "order") and mention in said.quantities):
        return True
    if intent == "check" and said.says("have", "open"):
        return False
    return len(item.keys) <= (1 if intent == "order" else MOST_MEANT)


def _referred_to(visit: Visit, said: Reading, intent: Intent) -> list[Item]:
    """By "that one", "the second" or "two of those", or with no word at all: "얼마예요?"."""
    keys = [entry.key for entry in visit.subjects]
    if places := [int(place) for place in said.values("ordinals")]:
        keys = [keys[place - 1 if place > 0 else place] for place in places if abs(place) <= len(keys)]
    elif intent == "order" and not (said.says("that", "all") or said.quantity or said.sizes):
        return []
    earlier = {item.keys: item for item in visit.previous.items} if visit.previous else {}
    is_one_of_them = not (places or earlier or said.says("all", "total"))
    if intent in ("total", "order") and len(keys) > 1 and is_one_of_them:
        return [Item(keys=tuple(keys), quantity=said.quantity or 1)]
    if said.sizes and (sized := [e.key for e in visit.subjects if set(said.sizes) <= e.terms and e.key in keys]):
        keys = sized
    items = [earlier.get((key,), Item(keys=(key,))) for key in keys]
    # "The large one" counts nothing.
    quantity = None if said.quantity == 1 and (visit.clarifying or said.sizes) else said.quantity
    return [
        item.model_copy(update={"quantity": quantity or item.quantity, "size": said.sizes or item.size})
        for item in items
    ]


def _is_a_sum(visit: Visit, said: Reading, intent: Intent) -> bool:
    follows_price = bool(visit.previous and visit.previous.intent in ("price", "total"))
    counts = list(said.quantities.values()) if said.mentions else [said.quantity or 1]
    is_counted = any(count > 1 for count in counts) or (bool(counts) and len(said.mentions) > 1)
    adds = follows_price and said.says("add")
    return (intent == "price" and (is_counted or adds)) or (follows_price and is_counted)


def _all_one_price(visit: Visit, items: list[Item]) -> bool:
    return len(items) > 1 and all(len(visit.catalog.by_key[item.keys[0]].dish.prices) == 1 for item in items)


def _with_earlier(visit: Visit, said: Reading, items: list[Item]) -> list[Item]:
    """Adding a dish, and answering "which size?", both carry on the last sum."""
    previous = visit.previous
    if not previous or previous.intent not in ("price", "total", "order"):
        return items
    if not (visit.clarifying or said.says("add") or previous.intent == "order"):
        return items
    dropped = {entry.key for mention in said.refused for entry in mention.entries}
    merged, new = [], list(items)
    for old in previous.items:
        answer = next((item for item in new if set(item.keys) & set(old.keys)), None)
        if answer:
            new.remove(answer)
            keeps_count = visit.clarifying and answer.quantity == 1
            more = answer.quantity + old.quantity if said.says("add") else answer.quantity
            merged.append(answer.model_copy(update={"quantity": old.quantity if keeps_count else more}))
        elif dropped.isdisjoint(old.keys) and (len(old.keys) == 1 or visit.clarifying):
            merged.append(old)
    return [*merged, *new]
