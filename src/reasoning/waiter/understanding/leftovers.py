"""What a message names beyond what it was understood to ask. It still makes the waiter careful."""

from collections.abc import Iterable

from ....menu.allergens.foods import foods, is_major, members
from ....menu.queries.catalog import Entry
from .. import commands as c
from ..context import TurnContext
from .intents import LONGEST
from .items import MOST_MEANT
from .message import Food, Message

_EXPLAINING_NOTHING = (c.CallStaff(), *(c.Chat(about=about) for about in ("small_talk", "discomfort", "off_topic")))


def explains_its_foods(plan: c.Plan) -> bool:
    """Whether the plan has a use for an ingredient that its message names."""
    asked_about = (step for reading in plan.readings for step in reading)
    has_add_ons = any(isinstance(step, c.Add | c.Replace) and step.item.add_ons for step in asked_about)
    return has_add_ons or any(command not in _EXPLAINING_NOTHING for command in plan.commands)


def allergens_among(named: Iterable[Food], turn: TurnContext) -> tuple[str, ...]:
    """Those that the table has told us nothing about."""
    ids = (id_ for food in named if food.is_ingredient for id_ in sorted(food.ids))
    found = (item for id_ in ids if is_major(id_) and not foods()[id_].prepared for item in members(id_))
    known = {*turn.needs.allergies, *turn.needs.avoids, *turn.needs.likes}
    return tuple(item for item in dict.fromkeys(found) if item not in known)[:MOST_MEANT]


def may_be_about_food(turn: TurnContext) -> bool:
    """As "can I eat it?" is, whatever a model took it for."""
    said = Message(turn.catalog, turn.message[:LONGEST])
    return bool(said.foods) or said.says("that", "meal")


def dishes_mentioned(turn: TurnContext) -> list[Entry]:
    """Those named in full, or by words that fit no other."""
    named = [food for food in Message(turn.catalog, turn.message[:LONGEST]).foods if not food.is_refused]
    whole = [food for food in named if food.mention.exact and not food.is_ingredient]
    particular = (food for food in named if food.is_definite or food.count or len(food.terms) > 1)
    partly = [food for food in particular if len(food.entries) == 1 and not food.is_ingredient]
    return list(dict.fromkeys(entry for food in whole + partly for entry in food.entries))[:MOST_MEANT]
