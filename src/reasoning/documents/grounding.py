"""The check of a model's citations. The model gives passage numbers; files, pages and quotes come from code."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from ...documents import SUFFIXES
from ...documents.sentences import sentences
from ...language import Language
from ...search.results import Hit
from ...search.terms import terms
from .protocol import Citation, Written
from .replies import not_found, with_sources

MOST_CITATIONS = 5
QUOTE_OVERLAP = 0.25
"""The share of a claim's terms that one sentence must hold to be quoted alone."""

_MARKERS = re.compile(r"((?: ?[\[【]\d{1,3}(?: ?, ?\d{1,3})*[\]】])+[.!?]?)")
_FILE_NAME = re.compile(rf"[\w-]{{1,255}}(?:{'|'.join(map(re.escape, SUFFIXES))})(?![a-z])", re.IGNORECASE)


def grounded(text: str, hits: Sequence[Hit], language: Language, message_id: str | None = None) -> Written:
    """Keep the claims that cite a retrieved passage, drop those that cite anything else, and list the sources."""
    *pieces, ending = _MARKERS.split(text)
    citations: list[Citation] = []
    kept = ""
    for claim, markers in zip(pieces[::2], pieces[1::2], strict=True):
        cited = [hits[number - 1] for number in map(int, re.findall(r"\d+", markers)) if 1 <= number <= len(hits)]
        if not cited or _names_another_file(claim, hits):
            continue
        own = [_citation(claim, hit) for hit in cited]
        for citation in own:
            if citation not in citations and len(citations) < MOST_CITATIONS:
                citations.append(citation)
        renumbered = "".join(f"[{n}]" for n, citation in enumerate(citations, 1) if citation in own)
        kept += f"{claim} {renumbered}".rstrip() + (markers[-1] if markers[-1] in ".!?" else "")
    if not citations:
        return not_found(language, message_id)
    if not _names_another_file(ending, hits):
        kept += ending
    return Written(with_sources(kept.strip(), citations, language), "answered", citations, message_id=message_id)


def without_markers(text: str) -> str:
    """For text that rests on no passage, and so must not look as if it did."""
    return _MARKERS.sub(lambda found: found[0][-1] if found[0][-1] in ".!?" else "", text).strip()


def _citation(claim: str, hit: Hit) -> Citation:
    claimed = set(terms(claim))
    overlap = {sentence: len(claimed.intersection(terms(sentence))) for sentence in sentences(hit["text"])}
    best = max(overlap, key=overlap.__getitem__, default="")
    # A translated claim shares few terms with its source, and the whole passage is better than the wrong sentence.
    quote = best if overlap.get(best, 0) > QUOTE_OVERLAP * len(claimed) else hit["text"]
    return Citation(source=hit["source"], page=hit["page"], quote=quote)


def _names_another_file(text: str, hits: Sequence[Hit]) -> bool:
    known = " ".join(f"{PurePosixPath(hit['source']).name} {hit['text']}" for hit in hits).casefold()
    return any(name.casefold() not in known for name in _FILE_NAME.findall(text))
