"""Leaves out of a prompt the passages that a much better match makes needless."""

from collections.abc import Sequence

from ...search.keywords import Keyword, keywords
from ...search.lookup import Search
from ...search.reranking import strength
from ...search.results import Hit
from ...search.terms import terms
from ...text.language import language_of

MARGIN = 8.0
"""A passage is weak if its strength is this far below the best one's."""


def pruned(search: Search, hits: Sequence[Hit]) -> list[Hit]:
    """Drop the weak passages, unless they may answer another part of the question.

    That is so if a passage has a keyword that the strong ones lack. Keywords tell nothing about a passage in the
    other language, so it stays too. This blocks.
    """
    if search.want != "matches" or not hits:
        return list(hits)
    question, least = search.standing_alone, max(map(strength, hits)) - MARGIN
    strong = [hit for hit in hits if strength(hit) >= least]
    missing = [word for word in keywords(question) if not any(_has(hit, word) for hit in strong)]
    return [
        hit
        for hit in hits
        if hit in strong or hit["language"] != language_of(question) or any(_has(hit, word) for word in missing)
    ]


def _has(hit: Hit, word: Keyword) -> bool:
    return not word.terms.isdisjoint(terms(f"{hit['heading']}\n{hit['text']}"))
