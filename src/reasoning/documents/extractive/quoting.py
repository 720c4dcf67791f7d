"""Putting the chosen sentences into a reply of limited length."""

from collections.abc import Sequence

from .... import words
from ....language import Language
from ....search.keywords import keywords
from ....search.terms import terms
from ..protocol import Citation, Written
from ..replies import with_sources
from .evidence import SURE, Evidence, Quote

LONGEST_REPLY = 600
SHORTEST_EXCERPT = 100
RUNNER_UP_MARGIN = 0.35
"""A second sentence is quoted only if it fits within this of the best."""


def quoted(evidence: Evidence, query: str, language: Language) -> Written:
    closest = evidence.support < SURE
    opening = words.table("answers")["closest" if closest else "found"][language]
    best = evidence.quotes[0]
    others = (q for q in evidence.quotes if q.text not in best.text and q.fit >= best.fit - RUNNER_UP_MARGIN)
    chosen: list[tuple[Quote, str]] = []
    for quote in filter(None, [best, next(others, None)]):
        room = LONGEST_REPLY - len(_reply(opening, [*chosen, (quote, "")], language).text)
        if not chosen or room >= min(len(quote.text), SHORTEST_EXCERPT):
            chosen.append((quote, _excerpt(quote.text, query, max(room, SHORTEST_EXCERPT))))
    return _reply(opening, chosen, language, closest)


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
