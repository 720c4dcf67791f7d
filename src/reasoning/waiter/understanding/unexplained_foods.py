"""Foods and dishes that a message names and its commands don't use. The waiter still warns or asks about them."""

from collections.abc import Iterable

from ....menu.allergens.foods import foods, is_major, members
from ....menu.queries.catalog import MenuEntry
from .. import commands as c
from ..context import TurnContext
from .intents import LONGEST_PARSED
from .items import MOST_DISHES_FOR_A_NAME
from .message import FoodMention, ParsedMessage

_EXPLAINING_NOTHING = (c.CallStaff(), *(c.Chat(about=about) for about in ("small_talk", "discomfort", "off_topic")))


def explains_its_foods(plan: c.Plan) -> bool:
    """Whether the plan has a use for an ingredient that its message names."""
    asked_about = (step for interpretation in plan.interpretations for step in interpretation)
    has_add_ons = any(isinstance(step, c.Add | c.Replace) and step.item.add_ons for step in asked_about)
    return has_add_ons or any(command not in _EXPLAINING_NOTHING for command in plan.commands)


def allergens_among(named: Iterable[FoodMention], turn: TurnContext) -> tuple[str, ...]:
    """The allergens among these foods that the guest has told us nothing about."""
    ids = (id_ for food in named if food.is_ingredient for id_ in sorted(food.ids))
    found = (item for id_ in ids if is_major(id_) and not foods()[id_].prepared for item in members(id_))
    known = {*turn.needs.allergies, *turn.needs.avoids, *turn.needs.likes}
    return tuple(item for item in dict.fromkeys(found) if item not in known)[:MOST_DISHES_FOR_A_NAME]


def may_be_about_food(turn: TurnContext) -> bool:
    """True for "can I eat it?", even if a model took it for small talk."""
    said = ParsedMessage(turn.catalog, turn.message[:LONGEST_PARSED])
    return bool(said.foods) or said.says("that", "meal")


def dishes_mentioned(turn: TurnContext) -> list[MenuEntry]:
    """The dishes named in full, or by words that fit no other dish."""
    named = [food for food in ParsedMessage(turn.catalog, turn.message[:LONGEST_PARSED]).foods if not food.is_refused]
    whole = [food for food in named if food.mention.exact and not food.is_ingredient]
    particular = (food for food in named if food.is_definite or food.count or len(food.terms) > 1)
    partly = [food for food in particular if len(food.entries) == 1 and not food.is_ingredient]
    return list(dict.fromkeys(entry for food in whole + partly for entry in food.entries))[:MOST_DISHES_FOR_A_NAME]
