"""Words that name an allergy or a diet by themselves: celiac, vegan, halal."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ... import words
from .line import Line, Span
from .patterns import compiled, pattern

_KOREAN_ENDING = re.compile("[가-힣]{0,4}")


class Condition(NamedTuple):
    span: Span
    stance: Literal["own", "denied", "asked"]
    """ "I'm vegan", "I'm not vegan" or "is the curry vegan?" """
    meaning: dict[str, list[str]]
    """Items by the field of Guest that they go in."""


def conditions(line: Line) -> Iterator[Condition]:
    rows = words.load("hearing")["conditions"]
    found = [(match, row) for row in rows for match in compiled("hearing", row["words"]).finditer(line.plain)]
    done = 0
    for match, row in sorted(found, key=lambda pair: pair[0].start()):
        start, end = match.span()
        if start < done:
            continue
        done = end
        meaning = {field: items.split() for field, items in row.items() if field != "words"}
        ending = _KOREAN_ENDING.match(line.shape, end)
        span = Span(start, ending.end() if ending else end)
        if _beside(line, start, end, "denied"):
            yield Condition(span, "denied", meaning)
        elif "allergies" in row or _is_own(line, Span(start, end), is_diet="diets" in row):
            yield Condition(span, "own", meaning)
        else:
            yield Condition(span, "asked", meaning)


def _is_own(line: Line, span: Span, is_diet: bool) -> bool:
    if line.says("about_a_dish", line.clause_with_break(span.start)) or line.names_an_option(span):
        return False
    # Whoever asks for gluten-free food probably needs it. Anyone may ask what is vegan.
    if not is_diet or _beside(line, *span, "own"):
        return True
    return not line.asks(span) and not pattern("hearing", "diet", "of_food").match(line.shape[span.end : span.end + 20])


def _beside(line: Line, start: int, end: int, words: str) -> bool:
    return bool(
        pattern("hearing", "diet", f"{words}_before").search(line.shape[max(0, start - 40) : start])
        or pattern("hearing", "diet", f"{words}_after").match(line.shape[end : end + 20])
    )
