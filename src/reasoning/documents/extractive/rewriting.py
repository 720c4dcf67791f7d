"""Another query, when the last found nothing."""

from collections.abc import Sequence

from ....documents.cutting import HEADING_SEPARATOR
from ....language import language_of
from ....search.keywords import keywords
from ....search.loanwords import spelling_in
from ....search.results import Hit
from ....search.terms import terms
from ..protocol import Inquiry
from .followups import with_subject
from .synonyms import synonyms


def rewritten(inquiry: Inquiry, tried: Sequence[str], hits: Sequence[Hit]) -> str | None:
    """In turn: the keywords in the documents' own words; with the earlier subject; with the best hits' headings."""
    text = "\n".join(hit["text"] for hit in hits)
    asked = keywords(tried[0])
    wordings = [[other for other in [*synonyms(word), spelling_in(text, word.text)] if other] for word in asked]
    translated = sum(any(language_of(other) != inquiry.language for other in each) for each in wordings)
    # One stray word of the other language finds passages on that word, not on the question.
    others = [
        other
        for each in wordings
        for other in each
        if 2 * translated > len(asked) or language_of(other) == inquiry.language
    ]
    known = inquiry.collection.rarity(terms(" ".join(others))).keys()
    bare = " ".join([*(word.text for word in asked), *(other for other in others if set(terms(other)) <= known)])
    headings = (f"{bare} {hit['heading'].rpartition(HEADING_SEPARATOR)[2]}".strip() for hit in hits)
    candidates = [bare, with_subject(inquiry) if tried[0] == inquiry.question else "", *headings]
    return next((query for query in candidates if query and query not in tried), None)
