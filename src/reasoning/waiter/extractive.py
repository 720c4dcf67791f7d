"""Understanding a guest with word tables and the menu's own words."""

import asyncio
from dataclasses import dataclass

from ...menu.allergens.foods import excluded_by
from ...menu.guest import Guest
from ...menu.queries.choosing import choose
from ...menu.queries.naming import Mention
from ...menu.queries.phrases import key_of
from ...menu.queries.vocabulary import vocabulary
from .protocol import Draft, Intent, Item, Request, Understood, Visit
from .reading import Reading
from .references import dish_request
from .wishes import wish_request

_SMALL_TALK: tuple[Intent, ...] = ("goodbye", "thanks", "hello", "chat")
_MENU_CUES = (
    *("recommend", "browse", "drinking", "have", "check", "order", "price", "total", "add", "pairing"),
    *("cheapest", "cheaper", "dearest", "more", "at_most", "among", "avoid"),
)


@dataclass(frozen=True)
class ExtractiveReasoner:
    visit: Visit

    async def understand(self) -> Understood:
        return Understood(await asyncio.to_thread(request_in, self.visit), Guest())

    async def word(self, draft: Draft) -> str:
        return draft.lead


def request_in(visit: Visit) -> Request:
    whole = Reading(visit.catalog, visit.message)
    if whole.says("recall") and not whole.says("recommend", "dining"):
        return Request(intent="recall")
    said = _less_declarations(visit, whole)
    topics = topics_in(visit, said)
    declares = visit.declared or said is not whole
    if not (topics or visit.this_turn) and _is_off_topic(said):
        return Request(intent="tell" if visit.declared or (declares and not said.says("off_topic")) else "off_topic")
    if whole.says("avoid") and not any(mention.exact for mention in said.mentions):
        return Request(intent="avoid", wish=said.wish())
    request = _sum_by_price(visit, said) or dish_request(visit, said)
    if not request and (not topics or said.says("recommend") or any(map(_is_food, said.mentions))):
        request = wish_request(visit, said)
    if request or topics:
        return (request or Request(intent="restaurant")).model_copy(update={"topics": topics})
    if visit.this_turn.diets:
        return Request(intent="recommend")
    if declares and (visit.declared or not whole.says("off_topic")):
        asks = whole.says("open", "recommend", "browse") or (
            visit.message.endswith("?") and whole.says("have", "overview")
        )
        return Request(intent="recommend" if asks else "tell")
    return _small_talk(whole, said)


def _small_talk(whole: Reading, said: Reading) -> Request:
    if talk := next((intent for intent in _SMALL_TALK if said.says(intent)), None):
        return Request(intent=talk)
    if said.says("price", "total"):
        return Request(intent="price")
    if said.says("agree", "check") and not said.unknown:
        return Request(intent="agree")
    return Request(intent="off_topic" if len(whole.unknown) > 1 or whole.says("off_topic") else "unclear")


def topics_in(visit: Visit, said: Reading) -> tuple[str, ...]:
    words = {*said.unknown, *(term for mention in said.mentions for term in mention.terms)}
    own = [topic for topic in visit.catalog.menu.facts if topic != "name" and key_of(topic) in words]
    return tuple(dict.fromkeys([*said.values("topics"), *own]))


def _sum_by_price(visit: Visit, said: Reading) -> Request | None:
    """As in "how much for three of the cheapest?"."""
    is_a_sum = said.says("price", "total", "order") and not said.says("recommend", "browse")
    if (said.quantity or 1) == 1 or not is_a_sum or not said.says("cheapest", "dearest"):
        return None
    request = wish_request(visit, said)
    choice = choose(visit.catalog, request.wish, visit.guest) if request else None
    if not choice or choice.fit != "exact":
        return None
    return Request(intent="total", items=(Item(keys=(choice.entries[0].key,), quantity=said.quantity or 1),))


def _less_declarations(visit: Visit, whole: Reading) -> Reading:
    """The shrimp of "I'm allergic to shrimp" is no wish. But a dish named in the same breath is still asked about."""
    if visit.rest == visit.message:
        return whole
    rest = Reading(visit.catalog, visit.rest)
    kept = {mention.terms for mention in rest.mentions}
    needs = {*visit.remembered.allergies, *visit.remembered.avoids}
    needs.update(*map(excluded_by, visit.remembered.diets))
    lost = [mention for mention in whole.mentions if mention.terms not in kept]
    dishes = [m for m in lost if (m.exact or any(vocabulary().is_a(t, "dish") for t in m.terms))]
    dishes = [m for m in dishes if not (whole.foods(m) and whole.foods(m) <= needs)]
    if not dishes and not visit.this_turn:
        return rest
    whole.drop(m for m in lost if m not in dishes and (visit.declared or not whole.foods(m).isdisjoint(needs)))
    return whole


def _is_food(mention: Mention) -> bool:
    return mention.exact or any(map(vocabulary().is_food, mention.terms))


def _is_off_topic(said: Reading) -> bool:
    sure = [mention for mention in said.mentions if not said.is_guess(mention)]
    if any(map(_is_food, sure)) or said.says("dining", "overview"):
        return False
    if said.says("that") and said.quantity and not said.says("off_topic"):
        return False
    asks_nothing = not said.says(*_MENU_CUES) and not said.values("ordinals") and not said.wish().is_by_price
    if said.says("open") and not said.says("off_topic") and any(all(map(vocabulary().is_taste, m.terms)) for m in sure):
        return False
    strange = len(said.unknown) + len(said.mentions) - len(sure)
    small_talk = any(map(said.says, _SMALL_TALK))
    return said.says("off_topic") or (asks_nothing and said.unknown != [] and strange > len(sure) + 2 * small_talk)
