"""Which sentences of the hits answer a question, and how surely. docs/answers.md says how the weights were set."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .... import words
from ....documents.sentences import sentences
from ....search.results import Hit
from ..protocol import Inquiry
from .kinds import wrong_kind
from .matching import Sought, sought
from .meaning import likeness

# A sentence's fit is its passage's search score, plus:
WORDS = 1.1
MEANING = 0.9
WRONG_KIND = -0.5
LABEL = -0.4
# A keyword counts for this much where the sentence doesn't have it, but what is above it does.
IN_HEADING, IN_SENTENCE_BEFORE = 0.85, 0.4

# Embedding takes most of a turn, so only the sentences that can still win are embedded, and only so much of them.
WITHIN_REACH = 0.55
EMBEDDED_BYTES = 1800
LONGEST_EMBEDDED = 250

# Support is the sum of:
COVERAGE = 0.6
COSINE = 0.4
OTHER_LANGUAGE = 0.25
UNKNOWN_NAME = -0.17
NO_SUCH_KIND = -0.12
SURE, CLOSEST = 0.66, 0.45
LARGEST_GAP = 0.12
"""An answer is not sure if its passage lacks a keyword of this weight."""


@dataclass(frozen=True)
class Quote:
    hit: Hit
    text: str
    position: int
    """Among the sentences of its passage."""
    fit: float
    lead_in: str
    """The question or label just above, if this sentence completes one."""
    is_label: bool
    cosine: float = 0


@dataclass(frozen=True)
class Evidence:
    quotes: Sequence[Quote]
    """Best first."""
    support: float
    is_complete: bool = False
    """Whether the best passage has every word that matters, and its sentence the kind of answer asked for."""

    @property
    def is_enough(self) -> bool:
        return self.support >= CLOSEST

    @property
    def is_sure(self) -> bool:
        return self.support >= SURE and self.is_complete


def weigh(inquiry: Inquiry, query: str, hits: Sequence[Hit]) -> Evidence:
    wanted = sought(inquiry, query, hits)
    candidates = sorted((quote for hit in hits for quote in _candidates(query, wanted, hit)), key=lambda q: -q.fit)
    if not candidates:
        return Evidence([], 0)
    likely = [quote for quote in candidates if quote.fit >= candidates[0].fit - WITHIN_REACH]
    texts = [f"{quote.lead_in} {quote.text}".strip()[:LONGEST_EMBEDDED] for quote in likely]
    room = EMBEDDED_BYTES * (1 if likely[0].hit["language"] == inquiry.language else 2)
    del texts[np.cumsum([len(text.encode()) for text in texts]).searchsorted(room) + 1 :]
    quotes = [
        replace(quote, fit=quote.fit + MEANING * cosine, cosine=cosine)
        for quote, cosine in zip(likely, likeness(inquiry, query, texts), strict=False)
    ]
    quotes.sort(key=lambda quote: -quote.fit)
    is_complete = wanted.greatest_gap(quotes[0].hit) < LARGEST_GAP and not wrong_kind(query, quotes[0].text)
    return Evidence(quotes, _support(inquiry, query, wanted, quotes[0]), is_complete)


def _candidates(query: str, wanted: Sought, hit: Hit) -> Iterator[Quote]:
    above = IN_HEADING * wanted.mentions(f"{hit['source']} {hit['heading']}")
    before, lead_in = 0 * above, ""
    for position, text in enumerate(sentences(hit["text"])):
        here = wanted.mentions(text)
        mentioned = float(np.max([here, above, before], axis=0) @ wanted.weights)
        leads_in = bool(re.search(words.table("questions")["lead_ins"], text))
        is_label = leads_in or text in hit["heading"] or bool(re.search(words.table("questions")["asides"], text))
        fit = hit["score"] + WORDS * mentioned + WRONG_KIND * wrong_kind(query, text) + LABEL * is_label
        yield Quote(hit, text, position, fit, lead_in, is_label)
        before, lead_in = (here, text) if leads_in else (IN_SENTENCE_BEFORE * here, "")


def _support(inquiry: Inquiry, query: str, wanted: Sought, best: Quote) -> float:
    """It leaves out the search score, which a rewritten query can raise for any passage."""
    hit = best.hit
    translated = hit["language"] != inquiry.language
    # A name in Latin letters may be in a Korean passage as Hangul that its sound doesn't find.
    unknown_name = any(word.is_name for word in wanted.unknown) and not (translated and inquiry.language == "en")
    return (
        COVERAGE * wanted.coverage(hit)
        + COSINE * best.cosine
        + OTHER_LANGUAGE * (translated or not wanted.keywords)
        + UNKNOWN_NAME * unknown_name
        + NO_SUCH_KIND * wrong_kind(query, best.text)
    )
