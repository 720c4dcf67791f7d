"""What to search for."""

import re
from collections.abc import Sequence

from .... import words
from ....search.keywords import keywords
from ....search.results import Hit
from ..protocol import Inquiry


def standalone(inquiry: Inquiry) -> str:
    earlier = next((query for past in reversed(inquiry.history) if (query := past.answer.get("query"))), "")
    if earlier and re.search(words.table("questions")["pointers"], inquiry.question):
        return " ".join([inquiry.question, *(word.text for word in keywords(earlier)[:4])])
    return inquiry.question


def rewritten(inquiry: Inquiry, tried: Sequence[str], hits: Sequence[Hit]) -> str | None:
    bare = " ".join(word.text for word in keywords(tried[0]))
    candidates = [bare, *(f"{bare} {hit['heading']}".strip() for hit in hits[:1])]
    return next((query for query in candidates if query and query not in tried), None)
