"""Which sentences of the hits answer a question, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....documents.sentences import sentences
from ....search.keywords import keywords
from ....search.results import Hit
from ....search.terms import terms
from ..protocol import Inquiry

SURE, CLOSEST = 0.45, 0.25


@dataclass(frozen=True)
class Quote:
    hit: Hit
    text: str
    fit: float


@dataclass(frozen=True)
class Evidence:
    quotes: Sequence[Quote]
    support: float


def weigh(inquiry: Inquiry, query: str, hits: Sequence[Hit]) -> Evidence:
    rarity = inquiry.collection.rarity([term for word in keywords(query) for term in word.terms])
    total = sum(rarity.values()) or 1
    quotes = [
        Quote(hit, text, hit["score"] + sum(rarity.get(term, 0) for term in set(terms(text))) / total)
        for hit in hits
        for text in sentences(hit["text"])
        if text not in hit["heading"]
    ]
    quotes.sort(key=lambda quote: -quote.fit)
    return Evidence(quotes, quotes[0].hit["score"] if quotes else 0)
