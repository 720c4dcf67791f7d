"""Recognising a question on particular dishes, named now or spoken of before."""

from ...menu.queries.catalog import Entry
from ...menu.queries.naming import Mention
from ...menu.queries.vocabulary import COURSES, vocabulary
from .protocol import ABOUT_DISHES, Intent, Item, Request, Visit
from .reading import Reading
from .sums import is_a_sum, order_less, with_earlier

MOST_MEANT = 6
"""Words that fit more dishes than this are a kind of dish, not a name."""


def dish_request(visit: Visit, said: Reading) -> Request | None:
    wish = said.wish()
    asks_price = said.says("price") and not wish.order and any(mention.exact for mention in said.mentions)
    asks_price = asks_price or (len(said.quantities) > 1 and not wish.order)  # "Is one of each under $20?"
    if (wish.is_by_price and not asks_price) or said.says("pairing", "cheaper"):
        return None
    if changed := order_less(visit, said):
        return changed
    tastes = [m for m in said.mentions if not m.exact and all(map(vocabulary().is_taste, m.terms))]
    foods = _foods_asked(visit, said, [m for m in said.mentions if m not in tastes])
    named = [m for m in said.mentions if m not in tastes and m not in foods]
    asked, aspects = said.asked([*foods, *tastes])
    asks_taste = aspects and (named or said.says("that")) and not said.says("recommend", "browse", "open", "order")
    intent = _intent(visit, said, asks_contents=bool(foods or said.values("aspects") or asks_taste))
    if intent is None:
        return None
    items = list(dict.fromkeys(item for mention in named if (item := _item(visit, said, mention, intent))))
    if not named and (_points(said) or not (tastes or said.strangers)):
        items = _referred_to(visit, said, intent)
    if not items:
        return None
    if is_a_sum(visit, said, intent, items):
        intent = "total"
    if intent == "describe" and visit.previous and not (asked or aspects or said.says("describe")):
        asked, aspects = visit.previous.foods, visit.previous.aspects  # "And the bulgogi?"
    is_missing = any(not m.entries and any(map(vocabulary().is_food, m.terms)) for m in named)
    return Request(
        intent=intent,
        items=tuple(with_earlier(visit, said, intent, items)),
        unknown_dish=is_missing or (intent in ("total", "order") and said.lists_a_stranger()),
        foods=asked,
        aspects=aspects if intent in ("check", "describe") else (),
    )


def _points(said: Reading) -> bool:
    return said.says("that") or bool(said.values("ordinals") or (said.says("among") and (said.quantity or 1) > 1))


def _foods_asked(visit: Visit, said: Reading, mentions: list[Mention]) -> list[Mention]:
    """The ingredients in "does the korma have nuts?", which are no dishes here."""
    foods = [m for m in mentions if not m.exact and not any(vocabulary().is_a(t, "dish") for t in m.terms)]
    foods = [m for m in foods if any(vocabulary().is_a(t, "ingredient") for t in m.terms) or not m.entries]
    if said.says("price", "total", "browse", "recommend"):
        return []
    holders = [m for m in mentions if 0 < len(m.entries) <= MOST_MEANT and said.is_definite(m)]
    if holders and said.says("contains") and not said.says("check", "order"):
        return [m for m in mentions if m not in holders]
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
    # 얼마 asks "how much?" of calories too.
    if said.says("price") and set(said.values("aspects")) <= {"portion"}:
        return "price"
    if asks_contents:
        return "describe"
    is_named = _points(said) or any(mention.exact for mention in said.mentions)
    if said.says("recommend", "browse") or (said.says("more", "open") and not is_named and not said.says("describe")):
        return None
    if said.says("describe") and (said.mentions or _points(said) or not said.says("overview")):
        return "describe"
    if said.says("order") and not said.says("have"):
        return "order"
    if (said.says("check", "have", "contains") or visit.this_turn) and (said.mentions or _points(said)):
        return "check"
    return _unspoken_intent(visit, said, is_named=is_named)


def _unspoken_intent(visit: Visit, said: Reading, *, is_named: bool) -> Intent | None:
    """A bare "and the bulalo?" asks what the last question did. A bare name asks about the dish."""
    previous = visit.previous.intent if visit.previous else None
    has_subject = said.mentions or said.values("ordinals")
    if previous in ABOUT_DISHES and (has_subject or said.sizes or said.quantity):
        return "check" if previous == "order" and visit.message.endswith("?") and not visit.clarifying else previous
    if len(said.quantities) > 1 or (is_named and (said.quantity or 1) > 1):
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
    if said.says("contains") and said.says("overview") and not vocabulary().is_a(mention.terms[-1], "dish"):
        return False  # "What on the menu has pork in it?"
    is_listed = mention in said.quantities or sum(bool(other.entries) for other in said.mentions) > 1
    if intent == "total" or (intent in ("price", "order") and is_listed):
        return True
    of_that_kind = set.intersection(*(said.catalog.being.get(term, set()) for term in mention.terms))
    is_a_kind = vocabulary().is_a(mention.terms[-1], "dish") and not of_that_kind <= set(mention.entries)
    if is_a_kind or (intent == "check" and said.says("have", "open")):
        return False
    return len(item.keys) <= (1 if intent == "order" else MOST_MEANT)


def _referred_to(visit: Visit, said: Reading, intent: Intent) -> list[Item]:
    """By "that one", "the second" or "two of those", or with no word at all: "얼마예요?"."""
    if intent == "total" and visit.order and not (_points(said) or said.quantity or said.sizes):
        return list(visit.order)
    keys = [entry.key for entry in visit.subjects]
    if places := [int(place) for place in said.values("ordinals")]:
        keys = [keys[place - 1 if place > 0 else place] for place in places if abs(place) <= len(keys)]
    elif intent == "order" and not (said.says("that", "all") or said.quantity or said.sizes):
        return []
    elif visit.previous and visit.previous.wish.order and said.quantity and not said.says("all"):
        keys = keys[:1]  # "Three of those", of the cheapest.
    earlier = {item.keys: item for item in visit.previous.items} if visit.previous else {}
    is_one_of_them = not (places or earlier or said.says("all", "that"))
    if len(keys) > 1 and (
        (intent == "total" and is_one_of_them) or (intent == "order" and not places and not said.says("all"))
    ):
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
