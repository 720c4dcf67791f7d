"""Giving a follow-up the subject that it leaves unsaid, and a new subject nothing."""

import re

from .... import words
from ....documents.sentences import sentences
from ....search.keywords import Keyword, keywords
from ....search.query import shortened
from ....search.terms import sound_term
from ..protocol import Inquiry
from .matching import sought
from .meaning import likeness

MOST_CARRIED = 4
MOST_NOUNS = 3
"""A question with more than these says what it is about."""


def standalone(inquiry: Inquiry) -> str:
    """The question, followed by any words that it needs from the one before."""
    question, patterns = inquiry.question, words.table("questions")
    earlier, subject = _earlier(inquiry)
    own = keywords(question)
    if not subject:
        return question
    if own and len(own) <= 2 and re.search(patterns["repeats"], question):
        if again := _asked_again(inquiry, earlier, own):
            return again
        subject = _without_likest(inquiry, earlier, subject, own)
    joined = " ".join([question, *(word.text for word in subject)])
    names = [word for word in own if _is_proper(inquiry, word)]
    is_open = not names and sum(not word.is_verb for word in own) <= MOST_NOUNS
    points_back = re.search(patterns["pointers"], re.sub(patterns["false_pointers"], "", sentences(question)[-1]))
    if is_open and (points_back or (all(word.is_verb for word in own) and len(question.split()) <= 3)):
        return joined
    return joined if (is_open or points_back) and _found_together(inquiry, joined, subject) else question


def with_subject(inquiry: Inquiry) -> str:
    return " ".join([inquiry.question, *(word.text for word in _earlier(inquiry)[1])])


def _earlier(inquiry: Inquiry) -> tuple[str, list[Keyword]]:
    """The last query, and those of its nouns that this question lacks."""
    for past in reversed(inquiry.history):
        # History that a client brought along has no `answer`.
        if query := shortened(past.answer.get("query", "") if past.answer else past.question):
            # If that was a follow-up too, the subject is what it was given.
            given = keywords(query.removeprefix(shortened(past.question))) or keywords(query)
            own = {word.terms for word in keywords(inquiry.question)}
            nouns = [word for word in given if not word.is_verb and word.terms not in own and len(word.text) > 1]
            if past.answer.get("status") == "answered":  # Then the words that no document has were only wording.
                known = inquiry.collection.rarity([term for word in nouns for term in word.terms]).keys()
                nouns = [word for word in nouns if word.terms & known or _is_proper(inquiry, word)] or nouns
            return query, sorted(nouns, key=lambda word: not word.is_name)[:MOST_CARRIED]
    return "", []


def _is_proper(inquiry: Inquiry, word: Keyword) -> bool:
    """Hangul has no capitals, but a name that the documents write in Latin letters is known by its sound."""
    if word.text.isascii():
        return word.is_name and word.text[0].isalpha()
    heard = len(word.text) > 2 and sound_term(word.text)
    return bool(heard and inquiry.collection.rarity([heard]))


def _asked_again(inquiry: Inquiry, earlier: str, own: list[Keyword]) -> str | None:
    """ "What about Rivian?" is the last question with one name for another, and likewise for a number."""
    for is_sibling in (lambda word: _is_proper(inquiry, word), lambda word: word.text.isdigit()):
        if is_sibling(own[0]) and (old := next(filter(is_sibling, keywords(earlier)), None)):
            return earlier.replace(old.text, " ".join(word.text for word in own), 1)
    return None


def _without_likest(inquiry: Inquiry, earlier: str, subject: list[Keyword], own: list[Keyword]) -> list[Keyword]:
    """In "And for Asia?" the new word takes the place of the old one that is most like it."""
    old = [word for word in keywords(earlier) if not _is_proper(inquiry, word)]
    cosines = likeness(inquiry, " ".join(word.text for word in own), [word.text for word in old])
    replaced = old[cosines.index(max(cosines))] if old else None
    return [word for word in subject if word != replaced] or subject


def _found_together(inquiry: Inquiry, joined: str, subject: list[Keyword]) -> bool:
    """Whether a passage on the earlier subject has this question's words about as fully as any passage has."""
    alone, together = (inquiry.collection.search(query, 3) for query in (inquiry.question, joined))
    own = sought(inquiry, inquiry.question, [*alone, *together])
    earlier = sought(inquiry, " ".join(word.text for word in subject), together)
    enough = max([0.4, *(own.coverage(hit) - 0.1 for hit in alone)])
    return any(own.coverage(hit) >= enough and earlier.coverage(hit) >= 0.4 for hit in together)
