"""Writes the reply with no model: the best passage under its heading, with its best sentence in bold."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from .... import words
from ....documents.chunking import HEADING_SEPARATOR, SHORT
from ....documents.lists import lead_ins
from ....documents.sentences import sentences
from ....search.lookup import Search
from ....search.results import Hit
from ....search.structure import without_number
from ....text.language import Language
from ..protocol import FinalReply, Inquiry
from ..replies import body_of, citation, source_list, without_brackets
from .confidence import asks_for_totals, is_sure
from .highlighting import best_sentence

LONGEST_REPLY, LONGEST_HEADING, LONGEST_SECTIONS, SHORTEST_EXCERPT = 900, 120, 150, 200
CLEAR_LEAD = 1.5
"""How far the marked sentence must be ahead of the next, for a sure reply."""


@dataclass(frozen=True)
class _Sentence:
    text: str
    line: int
    lead_in: int | None
    """The line that introduces its list."""


def passage_reply(inquiry: Inquiry, search: Search, hits: Sequence[Hit]) -> FinalReply:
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
    marked, lead = (0, 0.0) if search.want == "overview" else best_sentence(search, hit, [part.text for part in parts])
    sure = lead >= CLEAR_LEAD and is_sure(inquiry, search, hits)
    opening = words.load("answers")["found"][language] if sure else _unsure_opening(search, hits, language)
    heading = HEADING_SEPARATOR.join(hit["heading"].split(HEADING_SEPARATOR)[-2:])[-LONGEST_HEADING:]
    cited = citation(hit, parts[marked].text)
    top = "\n".join(filter(None, [f"{opening}\n", without_brackets(heading)]))
    bottom = f" [1]{source_list([cited], language)}"
    room = max(LONGEST_REPLY - len(top) - len(bottom) - len("\n“”"), SHORTEST_EXCERPT)
    text = f"{top}\n“{without_brackets(_excerpt(parts, marked, room))}”{bottom}"
    return FinalReply(text, "answered", [cited], closest=not sure)


def _unsure_opening(search: Search, hits: Sequence[Hit], language: Language) -> str:
    phrases = words.load("answers")
    titles = dict.fromkeys(without_number(hit["heading"].rpartition(HEADING_SEPARATOR)[2]) for hit in hits[1:])
    if search.want == "overview" and len(titles) > 2:
        sections = textwrap.shorten(", ".join(filter(None, titles)), LONGEST_SECTIONS, placeholder=" …")
        return str(phrases["sections"][language].format(sections=without_brackets(sections)))
    kind = "computed" if hits[0].get("computed") else search.want
    return str(phrases.get(kind, phrases["closest"])[language])


def _excerpt(parts: Sequence[_Sentence], marked: int, room: int) -> str:
    """Return as much as fits: first the marked sentence, then its list's lead-in, then its neighbours."""
    lead_in = [at for at, part in enumerate(parts) if part.line == parts[marked].lead_in]
    # At the same distance, the sentence after the marked one comes first.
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
    return f"{text} …" if last < len(parts) - 1 else text
