"""Splitting a message into parts with one intent each, and scoring the intents of a part."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...probabilities import Probabilities
from ..context import TurnContext
from .facts import topic_meant, topic_named
from .intents import intents_of
from .message import ParsedMessage
from .numbers import counting
from .references import lines_named, quoted

SURE, LIKELY, POSSIBLE = 0.6, 0.3, 0.1
"""The probability needed to change the order, to answer a question, and to be offered as a choice."""
MOST_CLAUSES = 30
_TALK = "talk"
_SMALL_TALK_INTENTS = (
    "chat",
    "hello",
    "thanks",
    "goodbye",
    "yes",
    "no",
    "like",
    "calm",
    "recovered",
    "need",
    "other_diner",
)
_QUESTION_INTENTS = ("describe", "contains", "have", "off_topic")
_INTENTS_WITH_QUANTITIES = {"add", "remove", "change", "price", "bill", "suggest"}
"""The intents that have a use for a dish's quantity or size."""


def split_by_intent(text: str, whole: ParsedMessage, turn: TurnContext) -> Iterator[ParsedMessage]:
    """Split only between clauses that clearly have different intents, or around small talk."""
    ends = [0, *(end.end() for end in re.finditer(counting("clause_end"), text, re.IGNORECASE)), len(text)]
    clauses = [clause for start, end in pairwise(ends) if (clause := text[start:end])]
    if not 1 < len(clauses) <= MOST_CLAUSES:
        yield whole
        return
    part, its_kind = "", None
    for clause in clauses:
        kind = _kind_of(ParsedMessage(turn.catalog, clause), turn) if re.search(r"[^\W_ㄱ-ㅣ]", clause) else its_kind
        if kind == "add" and its_kind not in (None, _TALK) and _continues_a_list(part, clause, turn):
            kind = None
        if part and kind != its_kind and (_TALK in (kind, its_kind) or None not in (kind, its_kind)):
            yield ParsedMessage(turn.catalog, part)
            part, its_kind = "", None
        part, its_kind = part + clause, kind or its_kind
    yield ParsedMessage(turn.catalog, part) if part != text else whole


def intent_probabilities(said: ParsedMessage, turn: TurnContext) -> Probabilities[str]:
    """The classifier's probabilities, adjusted for what the message names and for the current order."""
    scores, menu, lines = Probabilities(intents_of(said.masked)), turn.catalog.menu, turn.order.lines
    if lines:
        scores["off_topic"] /= 5
    topic = topic_named(said, menu)
    # Everyday talk has "card" and "hours" in it too, but seldom a topic of the owner's own.
    if topic and (scores["off_topic"] < LIKELY or not said.values("topics")):
        scores["fact"] = 10 * scores["fact"] + POSSIBLE + 3 * sum(scores[intent] for intent in _QUESTION_INTENTS)
    elif (
        scores["fact"] > POSSIBLE / 3 and not any(food.mention.exact for food in said.foods) and topic_meant(said, menu)
    ):
        scores["fact"] *= 5
    if any(food.count and food.entries for food in said.foods) or (said.sizes and any(line.size for line in lines)):
        for intent in scores.keys() - _INTENTS_WITH_QUANTITIES:
            scores[intent] /= 5
    if quoted(turn) and said.text.rstrip().endswith("?") and said.numbers.counts:
        scores["price"] = 10 * scores["price"] + 3 * (scores["add"] + scores["change"])  # "And with one more soju?"
    if any(said.numbers.budget()) and not said.quantities.of and not any(food.mention.exact for food in said.foods):
        scores["suggest"] += scores["add"] * 5
    ordered = [bool(lines_named(turn, food)) for food in said.foods if food.entries]
    if ordered == [True, False] and not said.foods[-1].count and not said.says("more"):
        scores["change"] *= 3
    total = sum(scores.values())
    return Probabilities({intent: score / total for intent, score in scores.items()})


def _continues_a_list(before: str, clause: str, turn: TurnContext) -> bool:
    """English gives a list one verb, at its start: "cancel the beer and two cokes please"."""
    said = ParsedMessage(turn.catalog, clause)
    return not (said.is_korean or said.has_words_before_its_foods or before.rstrip().endswith((".", "?", "!")))


def _kind_of(clause: ParsedMessage, turn: TurnContext) -> str | None:
    """The clause's intent, or None if it may depend on the clause beside it: "two of them", "no onions"."""
    is_option = clause.foods and all(f.is_ingredient and (f.is_attached or f.is_refused) for f in clause.foods)
    if is_option or (clause.is_bare and not clause.foods and (clause.mentions or clause.quantities.unattached)):
        return None
    scores = intent_probabilities(clause, turn)
    is_idle = not clause.quantities.unattached and scores["remove"] + scores["change"] + scores["clear"] < POSSIBLE
    if (
        is_idle
        and sum(scores[intent] for intent in _SMALL_TALK_INTENTS) >= SURE
        and not (clause.is_bare and clause.foods)
    ):
        return _TALK
    [(intent, score)] = scores.most_common(1)
    is_a_fragment = intent == "add" and not any(food.count or not clause.is_bare for food in clause.foods)
    return intent if score >= SURE and not is_a_fragment else None
