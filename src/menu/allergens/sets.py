"""Finds the other dishes that a set, a combo or a platter includes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from ... import words
from ...text.korean import SPACE_IN_HANGUL
from ...text.normalizing import searchable
from ...text.phrases import Phrases, spellings
from ...words import listed
from ..model import Dish

_PIECES = re.compile(r"[,+&/()\n.;:]|\b(?:and|with|or|of)\b")
_BRACKETED = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[a-z]{2,}|[가-힣]+")
_MOST_NAMESAKES = 8  # words that fit more dishes than this name a kind of food, not a dish


def parts_by_dish(dishes: Sequence[Dish]) -> list[set[int]]:
    """Returns for each dish the positions in the menu of its parts, and of their parts."""
    are_sets = [_is_set(dish) for dish in dishes]
    if not any(are_sets) and all(dish.covers or not dish.description for dish in dishes):
        return [set() for _ in dishes]
    index = _Index(dishes, are_sets)
    named = [index.named_by(place) for place in range(len(dishes))]
    return [_reachable(place, named) if parts else parts for place, parts in enumerate(named)]


class _Index:
    def __init__(self, dishes: Sequence[Dish], are_sets: Sequence[bool]) -> None:
        self._dishes = dishes
        self._is_set = are_sets
        self._by_word: dict[str, set[int]] = defaultdict(set)
        by_name, has_sets = defaultdict(set), any(are_sets)
        for place, dish in enumerate(dishes):
            for name in map(_plain, (dish.name, *dish.aliases)):
                by_name[name].add(place)
                # A set is found only by its whole name: the "paratha" in one combo is not another combo.
                if not self._is_set[place]:
                    for short in _BRACKETED.sub("", name).split("/"):
                        by_name[short.strip()].add(place)
                    for word in _words(name) if has_sets else ():
                        self._by_word[word].add(place)
        self._by_name = {name + "s": places for name, places in by_name.items() if "a" <= name[-1:] <= "z"} | by_name
        self._names = Phrases(((name, name) for name in self._by_name), exact=True)

    def named_by(self, place: int) -> set[int]:
        dish = self._dishes[place]
        if self._is_set[place]:
            return self._in_set(_plain(dish.name), _plain(dish.description))
        # A dish's own allergen data counts for more than a mention of another dish.
        return set() if dish.covers else self._in_description(_plain(dish.name), _plain(dish.description))

    def _in_description(self, own_name: str, description: str) -> set[int]:
        """Returns the dishes in a description. One short word is an ingredient, even if it is a dish's name."""
        parts = set()
        for name in self._names_in(description):
            if name not in own_name and (" " in name if name.isascii() else len(name) >= 4):
                parts |= self._by_name[name]
        return parts

    def _names_in(self, text: str) -> list[str]:
        return [name for match in self._names.find(text) for name in match.meanings]

    def _in_set(self, name: str, description: str) -> set[int]:
        # The set's own name would be the longest match, so cut it at its set words.
        for start, end, _ in reversed(_set_words().find(name)):
            name = f"{name[:start]},{name[end:]}"
        text = f"{name.replace('+', ',')},{description}"
        parts = {place for part in self._names_in(text) for place in self._by_name[part]}
        for piece in _PIECES.split(description):
            # "Malai kebabs" is the Chicken Malai Kebab.
            fitting = sorted((self._by_word.get(word, set()) for word in _words(piece)), key=len)
            if fitting and piece.strip() not in self._by_name:
                namesakes = set.intersection(*fitting)
                if len(namesakes) <= (_MOST_NAMESAKES if len(fitting) > 1 else 1):
                    parts |= namesakes
        return parts


def _reachable(start: int, named: Sequence[set[int]]) -> set[int]:
    found, pending = set(), list(named[start])
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            pending += named[part]
    return found - {start}


def _plain(text: str) -> str:
    return searchable(text) if text.isascii() else SPACE_IN_HANGUL.sub("", searchable(text))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text)}


@cache
def _set_words() -> Phrases[str]:
    return Phrases(
        ((form, word) for word in listed(words.load("allergens")["sets"]) for form in spellings(word)), exact=True
    )


def _is_set(dish: Dish) -> bool:
    title = f"{searchable(dish.name)} {searchable(dish.category)}"
    return "+" in title or "+" in dish.description or bool(_set_words().find_all(title))
