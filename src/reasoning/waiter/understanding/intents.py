"""The intent of a guest's message, from a classifier trained on `words/examples_*.toml`."""

from functools import lru_cache

from ....menu.allergens import other_language_of
from ....menu.model import Menu
from ....menu.queries.catalog import Catalog, catalog_of
from ...classifier import Classifier
from ...probabilities import Probabilities
from .cues import examples
from .message import PLACEHOLDER, ParsedMessage

LONGEST_PARSED = 1000
"""Characters. Of a longer text, only the start and the end are classified."""

_NO_MENU = Menu(dishes=())


def no_menu() -> Catalog:
    return catalog_of(_NO_MENU)


def masked(text: str) -> str:
    """The text with a placeholder for each known food. It needs no menu."""
    text = text if len(text) <= LONGEST_PARSED else f"{text[: LONGEST_PARSED // 2]} {text[-LONGEST_PARSED // 2 :]}"
    if other_language_of(text):
        return text.lower()
    return PLACEHOLDER.join(ParsedMessage(no_menu(), piece).masked for piece in text.split(PLACEHOLDER))


_classifier = Classifier("waiter", examples, masked)


@lru_cache(maxsize=1024)
def intents_of(line: str) -> Probabilities[str]:
    """The probability of each intent, for a text whose foods are masked. Blocks."""
    return _classifier.probabilities(line)
