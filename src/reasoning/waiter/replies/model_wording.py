"""Letting a model word a recommendation or small talk, and checking that its words are safe to show."""

import asyncio
import re
from collections.abc import Sequence

from langchain_core.messages import HumanMessage, SystemMessage

from .... import words
from ....menu.allergens import claims_safety, conflicts
from ....menu.model import Dish
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.money import currency_marks
from ....menu.queries.vocabulary import COURSES, vocabulary
from ....text.korean import is_hangul
from ....text.language import language_of
from ....text.normalizing import folded
from ...model import ChatModel
from ..context import TurnContext
from ..understanding.cues import word_list
from ..understanding.message import ParsedMessage
from . import prompts
from .draft import Draft

LONGEST_WORDING = 400

_MARKUP = re.compile(r"[<>{}\[\]`*#|\\@\n]|://|www\.")


async def reworded(draft: Draft, turn: TurnContext, model: ChatModel) -> str:
    """The draft's text, with the model's sentence in place of the template's if it passes."""
    offered = turn.entries(draft.offered)
    facts = (
        f"- {e.name(turn.language)}: {' / '.join(e.description(turn.language).splitlines())[:240]}" for e in offered
    )
    parts = [
        prompts.WORD,
        prompts.PERSONA.format(persona=turn.persona) if turn.persona else "",
        prompts.PITCH.format(dishes="\n".join(fact.rstrip(": ") for fact in facts)) if offered else prompts.CHAT,
        prompts.IN_LANGUAGE[turn.language],
    ]
    prompt = [SystemMessage("\n\n".join(part.strip() for part in parts if part)), HumanMessage(turn.message)]
    text = (await model.draft(prompt)).replace("**", "")  # Models like to set names in bold.
    is_allowed = await asyncio.to_thread(is_safe_to_show, turn, text, offered)
    return draft.text.replace(draft.open_to_wording, text, 1) if is_allowed else draft.text


def is_safe_to_show(turn: TurnContext, text: str, offered: Sequence[MenuEntry]) -> bool:
    if not 0 < len(text) <= LONGEST_WORDING:
        return False
    rest = folded(text)
    for name in sorted((name for e in offered for name in (e.dish.name, *e.dish.aliases)), key=len, reverse=True):
        rest = rest.replace(folded(name), ",")
    return not (
        _MARKUP.search(rest)
        or language_of(rest, turn.language) != turn.language
        or _speaks_of_money(rest)
        or claims_safety(rest)
        or _speaks_of_service(rest)
        or _names_another_dish(turn, text, offered)
        # "Lovely with our peanut sauce" names no dish and makes no claim.
        or conflicts(Dish(name="", description=rest), turn.guest)
    )


def _speaks_of_money(text: str) -> bool:
    marks = (mark[0] for mark in currency_marks().finditer(text))
    # A Korean unit is a syllable of many other words, so it is matched with its number.
    in_latin = any(not is_hangul(mark) for mark in marks)
    return in_latin or bool(re.search(rf"\d|{words.load('money')['talk']}", text))


def _speaks_of_service(text: str) -> bool:
    return any(re.search(rf"(?<![a-z]){re.escape(word)}", text) for word in word_list("service_words"))


def _names_another_dish(turn: TurnContext, text: str, offered: Sequence[MenuEntry]) -> bool:
    """One from the menu, in whole or in part, or a kind of dish that none of those offered is."""
    for mention in ParsedMessage(turn.catalog, text).mentions:
        if any(entry in offered for entry in mention.entries):
            continue
        if mention.exact:
            return True
        # Its other words may be praise, or ingredients from the descriptions.
        terms = [
            t for t in mention.terms if not (vocabulary().is_taste(t) or vocabulary().is_a(t, "size") or t in COURSES)
        ]
        is_dish = len(terms) > 1 or any(map(vocabulary().is_food, terms))
        if is_dish and not any(all(map(entry.has, terms)) for entry in offered):
            return True
    return False
