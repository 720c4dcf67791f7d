"""Finds the words that name an allergy or a diet by themselves: celiac, vegan, halal."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ... import words
from .message import GuestMessage, Span
from .patterns import compiled, pattern

_KOREAN_ENDING = re.compile("[가-힣]{0,4}")


class Condition(NamedTuple):
    span: Span
    stance: Literal["own", "denied", "asked"]
    """ "I'm vegan", "I'm not vegan" or "is the curry vegan?" """
    meaning: dict[str, list[str]]
    """The allergies, avoided foods or diets that it stands for, by the field of `Guest`."""


def conditions(message: GuestMessage) -> Iterator[Condition]:
    rows = words.load("hearing")["conditions"]
    found = [(match, row) for row in rows for match in compiled("hearing", row["words"]).finditer(message.plain)]
    done = 0
    for match, row in sorted(found, key=lambda pair: pair[0].start()):
        start, end = match.span()
        if start < done:
            continue
        done = end
        meaning = {field: items.split() for field, items in row.items() if field != "words"}
        ending = _KOREAN_ENDING.match(message.masked, end)
        span = Span(start, ending.end() if ending else end)
        if _beside(message, start, end, "denied"):
            yield Condition(span, "denied", meaning)
        elif "allergies" in row or _is_own(message, Span(start, end), is_diet="diets" in row):
            yield Condition(span, "own", meaning)
        else:
            yield Condition(span, "asked", meaning)


def _is_own(message: GuestMessage, span: Span, is_diet: bool) -> bool:
    if message.says("about_a_dish", message.clause_with_break(span.start)) or message.names_an_option(span):
        return False
    # Whoever asks for gluten-free food probably needs it. Anyone may ask what is vegan.
    if not is_diet or _beside(message, *span, "own"):
        return True
    return not message.asks(span) and not pattern("hearing", "diet", "of_food").match(
        message.masked[span.end : span.end + 20]
    )


def _beside(message: GuestMessage, start: int, end: int, words: str) -> bool:
    return bool(
        pattern("hearing", "diet", f"{words}_before").search(message.masked[max(0, start - 40) : start])
        or pattern("hearing", "diet", f"{words}_after").match(message.masked[end : end + 20])
    )
