"""Rewrites a query with no model, when its search found nothing."""

from collections.abc import Sequence
from dataclasses import replace

from ....search.keywords import keywords
from ....search.lookup import Search
from ....search.results import Hit
from ....text.sounds import spelling_in


def rewritten(tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
    """Spell names as the documents do. No words are dropped, since that would only make a poor match score well."""
    text, query = "\n".join(hit["text"] for hit in hits), tried[0].query
    for word in keywords(query):
        query = query.replace(word.text, spelling_in(text, word.text) or word.text)
    search = replace(tried[0], query=query)
    return None if search in tried else search
