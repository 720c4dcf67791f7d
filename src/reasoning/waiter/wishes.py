"""Recognising a request for dishes of some kind, or of any."""

from ...menu.queries.choosing import Wish
from ...menu.queries.money import lowest_price
from ...menu.queries.vocabulary import vocabulary
from .figures import CENT
from .protocol import Request, Visit
from .reading import Reading

MOST_BESIDES = 60


def wish_request(visit: Visit, said: Reading) -> Request | None:
    wish = said.wish()
    narrowed = bool(said.mentions or said.refused or wish.terms or wish.is_by_price)
    is_open = said.says("open", "recommend", "browse")
    seeks = said.says("have", "price", "total", "describe", "order", "check") and not is_open
    if seeks and said.strangers and not (narrowed or wish.hints or said.says("overview", "more")):
        return Request(intent="recommend", unknown_dish=True)
    if said.says("overview") and not (narrowed or visit.guest or said.says("recommend", "more", "dining")):
        return Request(intent="overview")
    asks = said.says("recommend", "browse", "more", "cheaper", "pairing", "dining", "overview")
    asks = asks or (is_open and said.says("have", "check", "order", "contains")) or bool(wish.hints and seeks)
    takes_leave = said.says("thanks", "goodbye") and not is_open
    if not narrowed and (takes_leave or not asks):
        return None
    named = [said.item(mention) for mention in said.mentions if mention.exact]
    keys = tuple(key for item in named for key in item.keys)
    if said.says("pairing"):
        wish = _pairing(visit, said, wish, keys)
    elif len(named) > 1:
        wish = wish.model_copy(
            update={"terms": (), "among": keys, "order": "cheapest" if said.says("cheaper") else wish.order}
        )
    else:
        wish = following(visit, said, wish.model_copy(update={"picks": keys}))
    return Request(intent="recommend", items=tuple(named), wish=wish)


def _pairing(visit: Visit, said: Reading, wish: Wish, keys: tuple[str, ...]) -> Wish:
    """What goes with a dish is the kind asked for, or else one of each lesser course."""
    kinds = [term for m in said.mentions if not m.exact for term in m.terms if vocabulary().is_a(term, "dish")]
    courses = [course for course in ("side", "starter", "drink") if course in visit.catalog.being]
    besides = keys or tuple(entry.key for entry in visit.subjects)
    return wish.model_copy(update={"terms": tuple(kinds[-1:] or courses), "besides": besides})


def following(visit: Visit, said: Reading, wish: Wish) -> Wish:
    """Follow-ups such as "anything else?", "something cheaper" and "which of those?" refine the last wish."""
    shown = tuple(entry.key for entry in visit.subjects)
    if said.says("among") and shown and not any(map(vocabulary().is_food, wish.terms)):
        return wish.model_copy(update={"among": shown if len(shown) > 1 else _last_listed(visit) or shown})
    earlier = visit.previous.wish if visit.previous else Wish()
    starts_afresh = said.says("recommend", "browse", "overview", "dining", "have", "open")
    sorts_them = wish.order and not said.says("overview", "dining")
    if (said.says("more", "cheaper") or sorts_them or not starts_afresh) and not _kinds(wish):
        kept = _kinds(earlier) if wish.terms else earlier.terms or _courses_shown(visit)
        terms = [term for term in dict.fromkeys([*kept, *wish.terms]) if term not in wish.without]
        without = [term for term in dict.fromkeys([*earlier.without, *wish.without]) if term not in wish.terms]
        update = {"terms": tuple(terms), "without": tuple(without), "at_most": wish.at_most or earlier.at_most}
        wish = wish.model_copy(update=update)
    if said.says("more"):
        wish = wish.model_copy(update={"besides": (*earlier.besides[-MOST_BESIDES:], *shown, *wish.besides)})
    if said.says("cheaper") and not wish.order:
        prices = [price for entry in visit.subjects if (price := lowest_price(entry.dish))]
        wish = wish.model_copy(update={"at_most": min(prices) - CENT} if prices else {"order": "cheapest"})
    return wish


def _last_listed(visit: Visit) -> tuple[str, ...]:
    """The dishes of the last reply that offered several. Questions on one dish may have come since."""
    for exchange in reversed(visit.history):
        offered = [card for card in exchange.answer.get("dishes", ()) if card["offered"]]
        if len(offered) > 1:
            return tuple(name for card in offered for name in (card["name"], *card["aliases"]))
    return ()


def _kinds(wish: Wish) -> tuple[str, ...]:
    return tuple(term for term in wish.terms if vocabulary().is_a(term, "dish"))


def _courses_shown(visit: Visit) -> tuple[str, ...]:
    """Something cheaper than a latte is another drink."""
    courses = {entry.course for entry in visit.subjects}
    return tuple(courses) if courses in ({"drink"}, {"dessert"}) else ()
