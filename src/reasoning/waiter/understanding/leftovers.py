"""What a message names beyond what it was understood to ask. It still makes the waiter careful."""

from ....menu.allergens.foods import foods, is_major, members
from ....menu.guest import Guest
from ....menu.queries.catalog import Entry
from .. import commands as c
from ..context import TurnContext
from .items import MOST_MEANT
from .message import Message

LONGEST = 2000
_EXPLAINING_NOTHING = (c.CallStaff(), *(c.Chat(about=about) for about in ("small_talk", "discomfort", "off_topic")))


def unexplained_allergens(plan: c.Plan, turn: TurnContext) -> Guest:
    """An allergen that is named for no reason that we understand may be an allergy."""
    if any(command not in _EXPLAINING_NOTHING for command in plan.commands):
        return Guest()
    named = [
        food
        for food in Message(turn.catalog, turn.message[:LONGEST]).foods
        if not food.mention.exact or food.is_ingredient
    ]
    ids = (
        id_
        for food in named
        if food.is_ingredient and not (food.is_attached and plan.readings)
        for id_ in sorted(food.ids)
    )
    found = (item for id_ in ids if is_major(id_) and not foods()[id_].prepared for item in members(id_))
    return Guest(
        avoids=tuple(
            item
            for item in dict.fromkeys(found)
            if item not in turn.needs.allergies + turn.needs.avoids + turn.needs.likes
        )
    )


def dishes_mentioned(turn: TurnContext) -> list[Entry]:
    """Those named in full, or by words that fit no other."""
    named = [food for food in Message(turn.catalog, turn.message[:LONGEST]).foods if not food.is_refused]
    whole = [food for food in named if food.mention.exact and not (food.is_ingredient and len(food.terms) == 1)]
    partly = [
        food
        for food in named
        if len(food.entries) == 1 and not food.is_ingredient and (food.is_definite or len(food.terms) > 1)
    ]
    return list(dict.fromkeys(entry for food in whole + partly for entry in food.entries))[:MOST_MEANT]
