"""The reply with no model: the best passage under its heading, with the likeliest sentence marked."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .... import words
from ....documents.cutting import HEADING_SEPARATOR, SHORT
from ....documents.lists import lead_ins
from ....documents.sentences import CELL_SEPARATOR, sentences
from ....language import Language, language_of
from ....search.embedders import embedder
from ....search.lookup import Search
from ....search.mentions import share_mentioned
from ....search.reranking import logits
from ....search.results import Hit
from ....search.structure import without_number
from ....settings import settings
from ..protocol import Inquiry, Written
from ..replies import body_of, citation, source_list, without_brackets
from .judging import asks_for_totals, is_sure

LONGEST_REPLY, LONGEST_HEADING, LONGEST_SECTIONS, LEAST_ROOM = 900, 120, 150, 200
MOST_WEIGHED = 8
"""Sentences that the reranker reads."""
# Added to the reranker's logit: for all the question's keywords, and since a rule comes before its exceptions.
KEYWORD_WEIGHT, FIRST_SENTENCE, CONTINUATION = 4, 1, -2
LIKENESS = 5
CLEAR_LEAD = 1.5
"""How far the marked sentence must be ahead of the next, for a sure reply."""


@dataclass(frozen=True)
class _Sentence:
    text: str
    line: int
    lead_in: int | None
    """The line that introduces its list."""


def shown(inquiry: Inquiry, search: Search, hits: Sequence[Hit]) -> Written:
    if hits[0].get("computed") and not asks_for_totals(search, hits[0]):
        hits = hits[1:]
    hit, language = hits[0], inquiry.language
    if search.want == "overview":
        hit = next((one for one in hits[:3] if len(body_of(one)) >= SHORT), hit)
    lines = body_of(hit).splitlines()
    parts = [
        _Sentence(text, number, lead_in)
        for number, (line, lead_in) in enumerate(zip(lines, lead_ins(lines), strict=True))
        for text in ([line] if hit.get("computed") else sentences(line))
    ]
    marked, lead = (0, 0.0) if search.want == "overview" else _likeliest(search, hit, parts)
    sure = lead >= CLEAR_LEAD and is_sure(inquiry, search, hits)
    opening = words.table("answers")["found"][language] if sure else _unsure_opening(search, hits, language)
    heading = HEADING_SEPARATOR.join(hit["heading"].split(HEADING_SEPARATOR)[-2:])[-LONGEST_HEADING:]
    cited = citation(hit, parts[marked].text)
    top = "\n".join(filter(None, [f"{opening}\n", without_brackets(heading)]))
    bottom = f" [1]{source_list([cited], language)}"
    room = max(LONGEST_REPLY - len(top) - len(bottom) - len("\n“”"), LEAST_ROOM)
    text = f"{top}\n“{without_brackets(_excerpt(parts, marked, room))}”{bottom}"
    return Written(text, "answered", [cited], closest=not sure)


def _unsure_opening(search: Search, hits: Sequence[Hit], language: Language) -> str:
    phrases = words.table("answers")
    titles = dict.fromkeys(without_number(hit["heading"].rpartition(HEADING_SEPARATOR)[2]) for hit in hits[1:])
    if search.want == "overview" and len(titles) > 2:
        sections = textwrap.shorten(", ".join(filter(None, titles)), LONGEST_SECTIONS, placeholder=" …")
        return str(phrases["sections"][language].format(sections=without_brackets(sections)))
    kind = "computed" if hits[0].get("computed") else search.want
    return str(phrases.get(kind, phrases["closest"])[language])


def _likeliest(search: Search, hit: Hit, parts: Sequence[_Sentence]) -> tuple[int, float]:
    """Which sentence answers best, and by how much it is ahead. A question is read with the sentence after it."""
    texts = {
        at: f"{parts[at - 1].text} {part.text}" if at and parts[at - 1].text.endswith("?") else part.text
        for at, part in enumerate(parts)
        if not re.search(words.table("questions")["asides"], part.text)
    } or dict(enumerate(part.text for part in parts))
    scores = {at: KEYWORD_WEIGHT * share_mentioned(search.query, text) for at, text in texts.items()}
    if settings().rerank and len(texts) > 1:
        weighed = sorted(texts, key=lambda at: -scores[at] - share_mentioned(search.standing_alone, texts[at]))[
            :MOST_WEIGHED
        ]
        title = hit["heading"].rpartition(HEADING_SEPARATOR)[2]
        titled = [f"{title}\n{texts[at]}".strip() for at in weighed]
        # A follow-up is read alone too, or the answer to the question before would win again.
        fits = np.mean([logits(question, titled) for question in {search.query, search.standing_alone}], axis=0)
        scores = {at: scores[at] + fit for at, fit in zip(weighed, fits, strict=True)}
    if language_of(search.query) != hit["language"]:
        # No keyword can match, so the embedder stands in for them. A row is known by its first cell.
        subjects = [texts[at].partition(CELL_SEPARATOR)[0] for at in scores]
        asked, *vectors = np.array(embedder().embed_documents([search.query, *subjects]))
        scores = {at: scores[at] + LIKENESS * vector @ asked for at, vector in zip(scores, vectors, strict=True)}
    for at in scores:
        scores[at] += CONTINUATION * bool(re.search(words.table("questions")["continuations"], parts[at].text))
        scores[at] += FIRST_SENTENCE * (at == 0)
    best, *others = sorted(scores, key=lambda at: -scores[at])
    return best, scores[best] - scores[others[0]] if others else CLEAR_LEAD


def _excerpt(parts: Sequence[_Sentence], marked: int, room: int) -> str:
    """All of the passage if it fits. Otherwise the marked sentence, its list's lead-in, and what is nearest."""
    lead_in = [at for at, part in enumerate(parts) if part.line == parts[marked].lead_in]
    nearest = sorted(range(len(parts)), key=lambda at: abs(at - marked - 0.4))
    chosen = {marked}
    for at in [*lead_in[::-1], *nearest]:
        is_next = at in lead_in or at - 1 in chosen or at + 1 in chosen
        if is_next and len(_joined(parts, chosen | {at}, marked)) <= room:
            chosen.add(at)
    text = _joined(parts, chosen, marked)
    return text if len(text) <= room else f"{textwrap.shorten(text, room - 2, placeholder='…') or text[: room - 2]}**"


def _joined(parts: Sequence[_Sentence], chosen: set[int], marked: int) -> str:
    text, last = "", -1
    for at in sorted(chosen):
        gap = "… " if at > last + 1 else ""
        space = "" if last < 0 else " " if parts[at].line == parts[last].line else "\n"
        sentence = parts[at].text.replace("**", "")
        text += space + gap + (f"**{sentence}**" if at == marked and len(parts) > 1 else sentence)
        last = at
    return text + " …" * (last < len(parts) - 1)
