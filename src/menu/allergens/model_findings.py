"""Adds the needs that a chat model found in a guest's message to those that the rules detected."""

import re
from collections.abc import Iterable

from ... import words
from ..guest import Guest
from .declarations import hear
from .foods import foods, members
from .guest_editor import GuestEditor
from .message import GuestMessage, items_of
from .other_words import is_filler, named, not_food
from .statements import statements

_SHORT_NAME = re.compile(r"[^\W\d_]{1,20}(?: [^\W\d_]{1,20})?")


def with_model_findings(
    guest: Guest, allergies: Iterable[str], avoids: Iterable[str], diets: Iterable[str], text: str
) -> Guest:
    """Returns the guest with what a model found in `text` added, as food ids. Nothing is ever removed."""
    message, needs = GuestMessage(text), GuestEditor(guest)
    person = message.person(len(message.text))
    found = {
        "allergies": [item for name in allergies for item in _foods(name, message)],
        "avoids": [item for name in avoids for item in _foods(name, message)],
        "diets": [diet for name in diets for diet in _diets(name)],
    }
    for field, items in found.items():
        needs.add(field, [item for item in items if item not in getattr(guest, field)], person)
    return guest | needs.guest()


def _diets(name: str) -> Iterable[str]:
    return [name] if name in words.load("allergens")["diets"] else hear(name, Guest()).guest.diets


def _foods(name: str, message: GuestMessage) -> list[str]:
    if name in foods():
        return members(name)
    naming = GuestMessage(name)
    if items := items_of(naming.foods) or [item for item in hear(name, Guest()).guest.allergies if item in foods()]:
        return items
    # A word that the word files lack is shown to the guest, so it must be the guest's own.
    word = naming.plain
    if not _SHORT_NAME.fullmatch(word) or word not in message.plain or word in not_food():
        return []
    return [] if statements(naming) or all(map(is_filler, word.split())) else [named(word) or word]
