"""Detects follow-up questions, and finds the earlier question that each one needs."""

import re

from ... import words
from ...search.keywords import Keyword, keywords
from ...search.results import Earlier
from ...search.terms import sound_term
from .intents import intents_of
from .protocol import Inquiry

# A follow-up is searched by its own words too, so taking a new question for one does less harm than the reverse.
MAYBE, LIKELY = 0.15, 0.5
LONGEST_EARLIER = 200


def followed_question(inquiry: Inquiry, message: str) -> Earlier | None:
    """Return the earlier question if the message is a follow-up to it."""
    if not (earlier := last_question(inquiry)):
        return None
    own, patterns = keywords(message), words.load("questions")
    points_back = re.search(patterns["pointers"], re.sub(patterns["false_pointers"], "", message))
    names, score = [word for word in own if _is_name(inquiry, word)], follow_up_chance(message)
    if names and len(own) == len(names) and score >= LIKELY:
        return _with_other_name(inquiry, earlier, names)
    return earlier if points_back or not own or score >= (LIKELY if names else MAYBE) else None


def follow_up_chance(message: str) -> float:
    return 1.0 if re.search(words.load("questions")["repeats"], message) else intents_of(message)["follow_up"]


def last_question(inquiry: Inquiry) -> Earlier | None:
    """Return the last query, skipping small talk. A long chain of follow-ups keeps only its start and its end."""
    for past in reversed(inquiry.history):
        # History that a client brought along has no `answer`.
        query = past.answer.get("query") if past.answer else past.question
        if query:
            half, cited = LONGEST_EARLIER // 2, past.answer.get("citations")
            query = query if len(query) <= LONGEST_EARLIER else f"{query[:half]} {query[-half:]}"
            return Earlier(query, cited[0]["source"] if cited else "")
    return None


def _with_other_name(inquiry: Inquiry, earlier: Earlier, names: list[Keyword]) -> Earlier:
    """Replace the name in the last question, as "What about Flex?" asks. The answer may be in another file."""
    old = [word for word in keywords(earlier.query) if _is_name(inquiry, word)]
    if not old:
        return earlier
    return Earlier(earlier.query.replace(old[0].text, " ".join(word.text for word in names)))


def _is_name(inquiry: Inquiry, word: Keyword) -> bool:
    """Tell whether the word is a name. Hangul has no capitals, so it must sound like a name in the documents."""
    if word.text.isascii():
        return word.is_name and word.text[0].isalpha()
    sound = len(word.text) > 2 and sound_term(word.text)
    return bool(sound and inquiry.collection.rarity([sound]))
