"""Putting the chosen sentences into a reply of limited length."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .... import words
from ....documents.sentences import CELL_SEPARATOR, sentences
from ....language import Language
from ....search.keywords import keywords
from ....search.terms import terms
from ..protocol import Citation, Written
from ..replies import with_sources
from .evidence import Evidence, Quote

LONGEST_REPLY = 600
SHORTEST_EXCERPT = 100
RUNNER_UP_MARGIN, ROW_MARGIN = 0.35, 0.15
"""A second sentence is quoted only if it fits within this of the best."""


def quoted(evidence: Evidence, query: str, language: Language) -> Written:
    closest = not evidence.is_sure
    opening = words.table("answers")["closest" if closest else "found"][language]
    chosen: list[tuple[Quote, str]] = []
    for quote in filter(None, [evidence.quotes[0], _second(evidence.quotes)]):
        room = LONGEST_REPLY - len(_reply(opening, [*chosen, (quote, "")], language).text)
        if not chosen or room >= min(len(quote.text), SHORTEST_EXCERPT):
            chosen.append((quote, _excerpt(quote.text, query, max(room, SHORTEST_EXCERPT))))
    if chosen[0][0].hit is chosen[-1][0].hit:
        chosen.sort(key=lambda pair: pair[0].position)
    return _reply(opening, chosen, language, closest)


def _second(quotes: Sequence[Quote]) -> Quote | None:
    """The sentence that the best one leans on, or else the runner-up if it is close."""
    best = quotes[0]
    passage, position = sentences(best.hit["text"]), best.position
    while position and re.search(words.table("questions")["continuations"], passage[position]):
        position -= 1
    if position != best.position:
        return replace(best, text=passage[position], position=position)
    # The rows of a table are all alike, and another is seldom wanted.
    margin = ROW_MARGIN if CELL_SEPARATOR in best.text else RUNNER_UP_MARGIN
    others = (quote for quote in quotes if quote.text not in best.text and not quote.is_label)
    return next((quote for quote in others if quote.fit >= best.fit - margin), None)


def _reply(opening: str, chosen: Sequence[tuple[Quote, str]], language: Language, closest: bool = False) -> Written:
    citations = [Citation(source=quote.hit["source"], page=quote.hit["page"], quote=text) for quote, text in chosen]
    lines = [
        f"“{'…' * (not text or not quote.text.startswith(text))}{text}"
        f"{'…' * (not text or not quote.text.endswith(text))}” [{number}]"
        for number, (quote, text) in enumerate(chosen, 1)
    ]
    return Written(with_sources("\n".join([opening, *lines]), citations, language), "answered", citations, closest)


def _excerpt(sentence: str, query: str, room: int) -> str:
    """The sentence, or the stretch of it that has room and holds most of the question's words."""
    if len(sentence) <= room:
        return sentence
    wanted = {term for word in keywords(query) for term in word.terms}
    starts = [0, *(at + 1 for at, character in enumerate(sentence[: len(sentence) - room + 20]) if character == " ")]
    start = max(starts, key=lambda at: len(wanted.intersection(terms(sentence[at : at + room]))))
    stretch = sentence[start : start + room]
    return stretch if sentence.endswith(stretch) else stretch.rsplit(" ", 1)[0]
