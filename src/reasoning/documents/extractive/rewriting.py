"""Another search, when the last found nothing."""

from collections.abc import Sequence
from dataclasses import replace

from ....search.keywords import keywords
from ....search.loanwords import spelling_in
from ....search.lookup import Search
from ....search.results import Hit


def rewritten(tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
    """The question's keywords alone, with names as the documents spell them."""
    text = "\n".join(hit["text"] for hit in hits)
    query = " ".join(spelling_in(text, word.text) or word.text for word in keywords(tried[0].query))
    search = replace(tried[0], query=query)
    return search if query and search not in tried else None
