"""Adding what a chat model found in a guest's line to what the word tables heard."""

import re
from collections.abc import Iterable

from ... import words
from ..guest import Guest
from .foods import foods, members
from .hearing import hear
from .line import Line, items_of
from .notes import Notes
from .statements import statements
from .vocabulary import is_filler, named, not_food

_SHORT_NAME = re.compile(r"[^\W\d_]{1,20}(?: [^\W\d_]{1,20})?")


def with_findings(
    guest: Guest, allergies: Iterable[str], avoids: Iterable[str], diets: Iterable[str], text: str
) -> Guest:
    """The guest with what a model found in `text` added, under the tables' ids. Nothing is ever removed."""
    line, notes = Line(text), Notes(guest)
    person = line.person(len(line.text))
    found = {
        "allergies": [item for name in allergies for item in _foods(name, line)],
        "avoids": [item for name in avoids for item in _foods(name, line)],
        "diets": [diet for name in diets for diet in _diets(name)],
    }
    for field, items in found.items():
        notes.add(field, [item for item in items if item not in getattr(guest, field)], person)
    return guest | notes.guest()


def _diets(name: str) -> Iterable[str]:
    return [name] if name in words.load("allergens")["diets"] else hear(name, Guest()).guest.diets


def _foods(name: str, line: Line) -> list[str]:
    if name in foods():
        return members(name)
    naming = Line(name)
    if items := items_of(naming.foods) or [item for item in hear(name, Guest()).guest.allergies if item in foods()]:
        return items
    # A word that the tables lack is echoed to the guest, so it must be the guest's own.
    word = naming.plain
    if not _SHORT_NAME.fullmatch(word) or word not in line.plain or word in not_food():
        return []
    return [] if statements(naming) or all(map(is_filler, word.split())) else [named(word) or word]
