"""Adds and removes a party's needs, and keeps track of whose each allergy and diet is."""

from collections.abc import Iterable

from ..guest import ME, Guest
from .foods import kinds_of
from .message import COMPANION, EVERYONE

_ASKED = ""  # in place of an item: the person whose allergies the waiter has asked about


class GuestEditor:
    def __init__(self, guest: Guest) -> None:
        self._items: dict[str, list[str]] = {field: list(items) for field, items in guest if field != "whose"}
        self._whose: dict[str, list[str]] = {}
        for item, person in guest.whose:
            self._whose.setdefault(item, []).append(person)
        self.asked_about = self._whose.pop(_ASKED, [ME])[-1]
        self.asking_about: str | None = None
        self.kept: list[str] = []
        """What was denied and still counts."""

    def holders(self, item: str) -> list[str]:
        is_held = item in self._items["allergies"] or item in self._items["diets"]
        return self._whose.get(item, [ME]) if is_held else []

    def add(self, field: str, items: Iterable[str], person: str | None = None) -> None:
        for item in items:
            if field in ("allergies", "diets"):
                self._whose[item] = list(dict.fromkeys([*self.holders(item), person or ME]))
            if item not in self._items[field]:
                self._items[field].append(item)

    def remove(self, field: str, item: str) -> None:
        self._items[field].remove(item)

    def take_back(self, field: str, denied: list[str], person: str | None) -> None:
        """Removes each denied item for this person. With no person, it removes an item that only one person has."""
        for item in list(self._items[field]):
            # Not being allergic to tree nuts covers cashews. The other way round, it doesn't.
            if kinds_of(item).isdisjoint(denied):
                if any(item in kinds_of(food) for food in denied):
                    self.kept.append(item)
                continue
            holders = self.holders(item) if field != "avoids" else []
            if others := [holder for holder in holders if not _denial_applies(person, holder, holders)]:
                self._whose[item] = others
                self.kept.append(item)
            else:
                self.remove(field, item)

    def guest(self) -> Guest:
        held = self._items["allergies"] + self._items["diets"]
        whose = [(item, person) for item in held if self.holders(item) != [ME] for person in self.holders(item)]
        if self.asking_about not in (None, ME):
            whose.append((_ASKED, str(self.asking_about)))
        avoids = [item for item in self._items["avoids"] if item not in self._items["allergies"]]
        return Guest.model_validate({**self._items, "avoids": avoids, "whose": whose})


def _denial_applies(person: str | None, holder: str, holders: list[str]) -> bool:
    """Whether a denial by `person` applies to `holder`. "He" or "my kid" does only if one person could be meant."""
    if person in (EVERYONE, holder):
        return True
    if person is None:
        return len(holders) == 1
    if ME in (person, holder) or len([other for other in holders if other != ME]) > 1:
        return False
    pair = {person, holder}
    return COMPANION in pair or pair in ({"child", "son"}, {"child", "daughter"})
