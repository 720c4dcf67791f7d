"""Answering the waiter's question in words, for clients with no buttons."""

import re
from collections.abc import Sequence

from ....menu.queries.phrases import folded, key_of
from ....menu.queries.vocabulary import vocabulary
from ..commands import Add, Choice, Replace
from .chances import Chances
from .message import Message

SURE = 0.6


def by_label(text: str, choices: Sequence[Choice], *, or_number: bool = True) -> Choice | None:
    if or_number and (number := re.fullmatch(r"#?(\d{1,2})(?:[.)]|번(?:이?요)?)?", text)):
        return choices[int(number[1]) - 1] if 0 < int(number[1]) <= len(choices) else None
    key = key_of(text[:1000])
    return next((choice for choice in choices if key and key_of(choice.label) == key), None)


def is_for_other(choice: Choice) -> bool:
    return any(isinstance(command, Add | Replace) and command.item.despite for command in choice.commands)


def by_meaning(said: Message, chances: Chances[str], choices: Sequence[Choice]) -> Choice | None:
    """As "yes", "it's for my wife", "the second" and "the large one" answer a question."""
    by_answer = {choice.answer: choice for choice in choices}
    agreement = chances["yes"] + chances["other_diner"] * any(map(is_for_other, choices))
    if not said.mentions and not said.quantities.loose and max(agreement, chances["no"] + chances["recovered"]) >= SURE:
        return by_answer.get("yes" if agreement >= SURE else "no")
    if any(map(is_for_other, choices)):
        return None
    if places := [int(place) for place in said.values("ordinals") if abs(int(place)) <= len(choices)]:
        return choices[places[0] - (places[0] > 0)]
    terms = {term for mention in said.mentions for term in mention.terms} | {
        str(count) for count in said.numbers.pieces.values()
    }
    if (
        not terms
        or len(said.foods) > 1
        or chances["price"] + chances["describe"] + chances["contains"] + chances["remove"] > 1 - SURE
    ):
        return None
    if any(count > 1 for count in said.numbers.counts.values()) and not said.numbers.pieces:
        return None
    fitting = [choice for choice in choices if terms <= set(vocabulary().terms_in(folded(choice.label)))]
    return fitting[0] if len(fitting) == 1 and len(choices) > 1 else None
