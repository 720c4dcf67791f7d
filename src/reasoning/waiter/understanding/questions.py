"""Parsing a question about dishes: which to suggest, what one is, and what it costs."""

from collections.abc import Sequence
from typing import Literal, cast

from ....menu.queries.catalog import MenuEntry
from ....menu.queries.money import lowest_price
from ....menu.queries.vocabulary import COURSES, vocabulary
from .. import commands as c
from ..context import TurnContext
from ..replies.draft import keys_of
from .items import MOST_DISHES_FOR_A_NAME, dishes_in
from .message import FoodMention, ParsedMessage
from .numbers import CENT
from .references import dishes_referred_to, item_again, quoted, recently_named


def find(said: ParsedMessage, turn: TurnContext, *, many: bool = False) -> c.Find:
    wanted: list[str] = [*turn.this_turn.diets]
    without = [*turn.this_turn.avoids]
    needs = {*turn.needs.allergies, *turn.needs.avoids}
    named = [food for food in said.foods if food.mention.exact and not _names_a_kind(food)]
    for mention in said.mentions:
        food = next((food for food in said.foods if food.mention is mention), None)
        terms = [term for term in mention.terms if food or vocabulary().is_taste(term)]
        if said.is_refused(mention):
            # In "not spicy soup", only the taste is refused.
            refused = terms[:1] if terms and vocabulary().is_taste(terms[0]) else terms
            terms = terms[len(refused) :]
            if food not in named:
                without += refused
        if not (food and food.is_ingredient and food.ids and food.ids <= needs):
            wanted += terms
    if said.says("drinking") and not any(map(_is_kind, wanted)):
        wanted.append("drink")
    if said.says("meal") and said.says("cheapest") and not wanted and "main" in turn.catalog.by_kind:
        without += ["drink", "condiment"]
    at_least, at_most = said.numbers.budget()
    compared = [entry.key for food in named if not food.is_refused for entry in food.entries]
    among: Sequence[str] = compared if len(named) > 1 else ()
    if said.says("among") and not said.foods:
        among = turn.suggested
    sort: Literal["cheapest", "dearest"] | None = "dearest" if said.says("dearest") else None
    if said.says("cheapest") or (among and said.says("cheaper")):
        sort = "cheapest"
    return c.Find(
        terms=tuple(dict.fromkeys(wanted if len(named) < 2 else ()))[:20],
        without=tuple(dict.fromkeys(without))[:20],
        at_least=at_least and float(at_least),
        at_most=None if at_most is None else float(at_most),
        sort=sort,
        picks=tuple(compared)[:20],
        besides=tuple(entry.key for food in named if food.is_refused for entry in food.entries)[:20],
        among=tuple(among)[:20],
        hints=tuple(word for word in said.other_words if word in turn.catalog.by_content)[:12],
        for_child=said.says("child") or (said.says("him") and _has_a_child(turn)),
        many=many,
    )


def find_more(said: ParsedMessage, turn: TurnContext) -> c.Find:
    """A follow-up such as "anything else?" or "something cheaper" refines the last search."""
    new, last = find(said, turn), next((last for last in turn.last_commands if isinstance(last, c.Find)), c.Find())
    terms = new.terms
    if not any(map(_is_kind, terms)):
        courses = {entry.course for entry in turn.subjects}
        terms = (*(last.terms or (courses if courses in ({"drink"}, {"dessert"}) else ())), *terms)
    changes: dict[str, object] = {
        "terms": tuple(term for term in dict.fromkeys(terms) if term not in new.without)[:20],
        "without": tuple(term for term in dict.fromkeys(last.without + new.without) if term not in new.terms)[:20],
        "besides": (*last.besides, *keys_of(turn.subjects), *new.besides)[-c.MOST_SKIPPED :],
        "for_child": last.for_child or new.for_child,
    }
    if new.at_most or new.at_least:
        return new.model_copy(update=changes)
    if said.says("cheaper") and (prices := [price for entry in turn.subjects if (price := lowest_price(entry.dish))]):
        # The limit leaves out the dishes just shown. If nothing is cheaper, they are still the cheapest to list.
        changes |= {"at_most": float(min(prices) - CENT), "besides": (*last.besides, *new.besides)[-c.MOST_SKIPPED :]}
    else:
        changes |= {"at_least": last.at_least, "at_most": last.at_most, "sort": new.sort or last.sort}
    return new.model_copy(update=changes)


def find_pairing(said: ParsedMessage, turn: TurnContext) -> c.Find:
    """What goes with a dish is the kind asked for, or else one of each lesser course."""
    kinds = [term for food in said.foods for term in food.terms if term in COURSES or vocabulary().is_a(term, "drink")]
    dishes = [entry for food in said.foods if food.mention.exact for entry in food.entries] or turn.subjects
    courses = [course for course in ("side", "starter", "drink") if course in turn.catalog.by_kind]
    terms = kinds[-1:] or (["drink"] if said.says("drinking") else courses)
    return c.Find(terms=tuple(terms), besides=_keys(dishes))


def ask(said: ParsedMessage, turn: TurnContext, intent: str) -> c.Command | None:
    """The intent is "describe", "contains" or "check"."""
    dishes = [food for food in said.foods if 0 < len(food.entries) <= MOST_DISHES_FOR_A_NAME and not food.is_a_course]
    if intent == "contains" or any(food.is_ingredient and not food.mention.exact for food in dishes):
        rank = {food: (food.is_definite, not food.is_ingredient, food.mention.exact) for food in dishes}
        dishes = [food for food in dishes if rank[food] == max(rank.values())]
    if (
        intent == "contains"
        and turn.subjects
        and len(said.foods) == 1
        and said.foods[0].is_ingredient
        and not said.foods[0].is_definite
    ):
        dishes = []  # "Does it have chicken?"
    others = [food for food in said.foods if food not in dishes and not food.is_refused]
    if not dishes and (any(not food.is_ingredient for food in others) or (others and intent != "contains")):
        return find(said, turn, many=True)
    entries = [entry for food in dishes for entry in recently_named(turn, food)] or dishes_referred_to(said, turn)
    if not dishes and said.unknown_words and not said.says("that") and not others:
        return c.AskDish(dishes=(said.text,)) if not entries else None
    if not entries and (others or (intent == "check" and not said.says("that"))):
        return find(said, turn, many=True)
    aspects = said.values("aspects")
    if any({"spicy", "mild"} & set(mention.terms) and not mention.exact for mention in said.mentions):
        aspects.append("spicy")
    needs = {*turn.guest.allergies, *turn.guest.avoids} if intent == "check" else set()
    foods = tuple(dict.fromkeys(id_ for food in others for id_ in sorted(food.ids) or food.terms if id_ not in needs))
    if intent != "check" and not foods and not aspects:
        aspects = ["description"]
    return c.AskDish(dishes=_keys(entries), foods=foods[:20], aspects=cast(tuple[c.Aspect, ...], tuple(aspects)))


def have(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
    if any(
        food.mention.exact and not (_names_a_kind(food) and len(turn.catalog.by_kind[food.terms[0]]) > 1)
        for food in said.foods
    ):
        return ask(said, turn, "contains" if len(said.foods) > 1 and said.foods[0].is_definite else "check")
    if not said.mentions and not turn.this_turn and not said.says("child", "cheapest", "at_most", "drinking"):
        return c.AskDish(dishes=(said.text,)) if said.unknown_words else None
    return find(said, turn, many=True)


def price(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
    named = dishes_in(said, turn)
    if set(said.values("aspects")) - {"portion"}:
        return ask(said, turn, "describe")  # 얼마 asks "how much?" of calories too.
    if said.says("cheapest", "dearest") or any(len(dish.food.entries) > MOST_DISHES_FOR_A_NAME for dish in named):
        return find(said, turn, many=True)
    if not named:
        if said.unknown_words and not said.says("that") and not said.values("ordinals"):
            return None
        entries = dishes_referred_to(said, turn)
        items = [item_again(said, turn, entry) for entry in entries]
        if len(entries) > 1 and said.quantities.unattached and not said.says("all"):
            items = [items[0].model_copy(update={"or_dishes": _keys(entries[1:])})]
        return c.AskPrice(items=tuple(items))
    items = [dish.item(recently_named(turn, dish.food)) if dish.food.entries else c.Item(dish="") for dish in named]
    items = items if said.quantities.of else list(dict.fromkeys(items))
    is_loose = len(items) == 1 and not named[0].quantity
    if is_loose and said.quantities.unattached:
        items = [items[0].model_copy(update={"quantity": said.quantities.unattached[0]})]
    if said.lists_unknown_dish() or (said.quantities.unattached and not is_loose):
        items.append(c.Item(dish=""))  # The reply then says that a part is not on the menu.
    return c.AskPrice(items=(*(quoted(turn) if said.says("more") else ()), *items)[-c.MOST_COMMANDS :])


def _has_a_child(turn: TurnContext) -> bool:
    was_for_one = any(isinstance(last, c.Find) and last.for_child for last in turn.last_commands)
    return was_for_one or any(person in c.CHILDREN for _, person in turn.needs.whose)


def _names_a_kind(food: FoodMention) -> bool:
    """Whether it is one word for a kind of dish, such as "soup"."""
    return len(food.terms) == 1 and _is_kind(food.terms[0])


def _is_kind(term: str) -> bool:
    return vocabulary().is_a(term, "dish")


def _keys(entries: Sequence[MenuEntry]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(entry.key for entry in entries))[:20]
