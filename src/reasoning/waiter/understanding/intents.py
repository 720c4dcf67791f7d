"""What kind of thing a guest's line says, learnt from the example lines in `words/examples_*.toml`."""

from functools import lru_cache

from ....menu.allergens import other_language_of
from ....menu.model import Menu
from ....menu.queries.catalog import Catalog, catalog_of
from ...chances import Chances
from ...classifier import Classifier
from .cues import examples
from .message import PLACEHOLDER, Message

LONGEST = 1000
"""Characters that are read. Of a longer text, its start and its end."""

_NO_MENU = Menu(dishes=())


def no_menu() -> Catalog:
    return catalog_of(_NO_MENU)


def masked(text: str) -> str:
    """With the foods that the tables know as placeholders. It needs no menu."""
    text = text if len(text) <= LONGEST else f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"
    if other_language_of(text):
        return text.lower()
    return PLACEHOLDER.join(Message(no_menu(), piece).masked for piece in text.split(PLACEHOLDER))


_classifier = Classifier("waiter", examples, masked)


@lru_cache(maxsize=1024)
def intents_of(line: str) -> Chances[str]:
    """Of a line whose foods are masked. Blocks."""
    return _classifier.chances(line)
