"""The safety screen: the rules and the embedder together. It needs no menu and no chat model, and only adds caution."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from ...menu.allergens import allergens_in, conflicts, is_emergency, other_language_of
from ...menu.allergens.foods import is_major
from ...menu.allergens.message import GuestMessage, Span, items_of
from ...menu.guest import ME, Guest
from ...menu.model import Dish
from ..probabilities import Probabilities
from .needs import names_an_allergy, pieces
from .understanding.intents import LONGEST_PARSED, intents_of, masked, no_menu
from .understanding.message import ParsedMessage

Danger = Literal["none", "possible", "likely", "sure"]
"""The guest is asked about one that is likely, and about one that is possible unless a chat model has judged it."""

DANGERS = get_args(Danger)

SURE, LIKELY, POSSIBLE = 0.7, 0.3, 0.1
NEED = 0.4
MOST_SENTENCES = MOST_SUSPECTED = 8
_SENTENCE = re.compile(r"[^.?!\n]+")


def sounds_urgent(messages: Sequence[str]) -> bool:
    """By the rules alone, so that the plainest cases wait for nothing."""
    return any(map(is_emergency, pieces(messages)))


def is_a_figure_of_speech(messages: Sequence[str]) -> bool:
    """Whether the embedder is sure of it, as for "I could faint from hunger". The guest is still asked. Blocks."""
    [text, *others] = messages
    scores = _intent_scores(text)
    is_calm = scores["calm"] >= 0.8 and scores["reaction"] + scores["eaten"] < POSSIBLE
    return is_calm and not (others or names_an_allergy(text)) and len(text) <= LONGEST_PARSED


def danger_in(text: str, guest: Guest) -> Danger:
    """How likely it is that the text reports a reaction. Blocks."""
    whole, sentences = _intent_scores(text), [_intent_scores(sentence) for sentence in _sentences(text)]
    # A sentence alone lacks what the others may say, such as "that was last year".
    score = max([whole["reaction"], *(min(0.6 * scores["reaction"], LIKELY) for scores in sentences)])
    if (eaten := whole["reaction"] + whole["eaten"]) >= LIKELY and whole["eaten"] >= POSSIBLE:
        allergies = Guest(allergies=guest.allergies)
        if conflicts(Dish(name="", description=text[:LONGEST_PARSED]), allergies):
            score = max(eaten, SURE if whole["eaten"] >= LIKELY else 0)
        elif allergies or any(map(is_major, ingredients_in(text))):
            score = max(eaten if whole["reaction"] >= LIKELY else 0, LIKELY)
    if whole["unresolved"] > 0.5:
        score = max(score, LIKELY)
    if score >= LIKELY:
        return "sure" if score >= SURE else "likely"
    return "possible" if score >= POSSIBLE else "none"


def is_over(messages: Sequence[str]) -> bool:
    """Whether the last of them says, with no doubt, that the emergency has ended. Blocks."""
    *earlier, text = (message[:LONGEST_PARSED] for message in messages)
    scores = _intent_scores(text)
    is_hedged = "?" in text or ParsedMessage(no_menu(), text).says("hedge")
    # "I'm fine" says nothing of the child.
    is_of_another = _person(text) == ME and any(_person(message) not in (None, ME) for message in earlier)
    is_said = scores["recovered"] >= SURE and scores["reaction"] + scores["unresolved"] < POSSIBLE
    return is_said and not (is_hedged or is_of_another)


def needs_suspected(text: str) -> list[str]:
    """The foods of sentences that sound like an allergy, and any allergen in an unsupported language. Blocks."""
    if language := other_language_of(text[:LONGEST_PARSED]):
        return list(allergens_in(text[:LONGEST_PARSED], language))
    if names_an_allergy(text):
        return []  # The rules know best whether it is told or denied.
    sentences = [sentence for sentence in _sentences(text) or [text] if ingredients_in(sentence)]
    telling = [sentence for sentence in sentences if _intent_scores(sentence)["need"] >= NEED]
    if sentences and not telling and _intent_scores(text)["need"] >= NEED:
        telling = sentences[:1]
    return list(dict.fromkeys(food for sentence in telling for food in ingredients_in(sentence)))


def sounds_like_a_need(text: str) -> bool:
    """Whether the embedder agrees with the rules that the text tells a need. Blocks."""
    return any(_intent_scores(part)["need"] >= LIKELY for part in (text, *_sentences(text)))


def ingredients_in(text: str) -> list[str]:
    line = GuestMessage(text[:LONGEST_PARSED])
    return [item for item in items_of(line.ingredients(Span(0, len(line.text)))) if item != "spicy_food"]


def _person(text: str) -> str | None:
    line = GuestMessage(text)
    return line.person(len(line.text))


def _intent_scores(text: str) -> Probabilities[str]:
    return intents_of(masked(text))


def _sentences(text: str) -> list[str]:
    """Empty if there is only one, since callers also check the whole text. Of many, the first and the last few."""
    found = [sentence[:LONGEST_PARSED] for sentence in _SENTENCE.findall(text) if sentence.strip()]
    if len(found) > MOST_SENTENCES:
        return found[: MOST_SENTENCES // 2] + found[-MOST_SENTENCES // 2 :]
    return found if len(found) > 1 else []
