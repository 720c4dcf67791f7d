"""Finds known phrases in a text.

A text is split into units: a word in Latin letters, a number, or one character of any other script. A phrase matches a
row of whole units. So an English phrase matches whole words, and a Korean one also matches inside a word, because
Korean is often typed without spaces.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from .korean import SPACE_IN_HANGUL, is_hangul
from .normalizing import folded

Meaning = TypeVar("Meaning")

WORD = re.compile(r"[가-힣]+|\d+|[^\W\d_가-힣]+")
"""A run of Hangul, of digits or of other letters."""

_UNIT = re.compile(r"([a-zß-öø-ɏ]+|\d+|[^\W_])")
# In an exact phrase, punctuation counts too. Each digit is a unit, since a footnote may follow a number: E220¹.
_EXACT_UNIT = re.compile(r"([a-zß-öø-ɏ]+|\S)")
_PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=..[ox]))es$|(?<=..[^s])s$")
_PAUSES = frozenset(",.?!;\n")
_NO_GAP, _SPACE, _PAUSE = range(3)
_SMALL_SET = 150


class Match(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meanings: tuple[Meaning, ...]


class Phrases(Generic[Meaning]):
    """A set of phrases, each with one or more meanings.

    By default the text must be `folded`, and a phrase matches however it is spaced, in the singular or the plural.

    With `exact`, a phrase matches only as it is given, so "peanut/butter" is not peanut butter and 새 우산 has no 새우.
    The caller then normalizes the phrases and the text in the same way. With `spaced_korean` too, a space between two
    Korean syllables is ignored, as in the heading "가 격".
    """

    def __init__(
        self, phrases: Iterable[tuple[str, Meaning]], *, exact: bool = False, spaced_korean: bool = False
    ) -> None:
        self._exact, self._spaced_korean = exact, spaced_korean
        self._split = (_EXACT_UNIT if exact else _UNIT).split
        self._prefixes: set[str] = set()
        self._widest_gap: dict[str, int] = {}
        meanings: dict[str, dict[Meaning, None]] = {}
        for phrase, meaning in phrases:
            if exact:
                parts = self._split(SPACE_IN_HANGUL.sub("", phrase) if spaced_korean else phrase)
                prefixes = list(accumulate(parts[1:-1]))[::2]
            else:
                parts = self._split(folded(phrase))
                prefixes = list(accumulate("".join(self._units(parts))))
            if prefixes:
                meanings.setdefault(prefixes[-1], {})[meaning] = None
                self._prefixes.update(prefixes)
                if not exact:
                    self._allow_gaps(prefixes[-1], parts[2:-1:2])
        self.meanings = {key: tuple(found) for key, found in meanings.items()}
        """By each phrase's key. Without `exact`, that is what `key_of` returns."""
        # Most texts have no phrase of a small set. A search for the first letters shows that without splitting them.
        openings = {key[:5] for key in meanings} if exact and len(meanings) <= _SMALL_SET else {""}
        self._openings = re.compile("|".join(" ?".join(map(re.escape, opening)) for opening in sorted(openings)))

    def find(self, text: str) -> list[Match[Meaning]]:
        """Returns the longest matches that don't overlap, from left to right."""
        return longest(self.find_all(text))

    def find_all(self, text: str) -> list[Match[Meaning]]:
        """Returns every match, also those that overlap, ordered by start and then by end."""
        if not self._openings.search(text):
            return []
        parts = self._split(text)  # A gap, a unit, a gap and so on. A gap may be empty.
        units = self._units(parts)
        ends, found = list(accumulate(map(len, parts))), []
        for first in [at for at, unit in enumerate(units) if unit in self._prefixes]:
            key, last = units[first], first
            while key in self._prefixes:
                if key in self.meanings and (
                    self._exact or first == last or self._has_allowed_gaps(key, parts, first, last)
                ):
                    found.append(Match(ends[2 * first], ends[2 * last + 1], self.meanings[key]))
                last += 1
                if last == len(units):
                    break
                gap, unit = parts[2 * last] if self._exact else "", units[last]
                if self._spaced_korean and gap == " " and is_hangul(key[-1]) and is_hangul(unit):
                    gap = ""
                key += gap + unit
        return found

    def is_all_of(self, text: str) -> bool:
        """Whether the whole text is one phrase."""
        return any(match.end - match.start == len(text) for match in self.find_all(text))

    def blanked(self, text: str) -> str:
        """Returns the text with a space in place of each character of a match."""
        return replaced(text, self.find(text), " ")

    def _units(self, parts: list[str]) -> list[str]:
        return parts[1::2] if self._exact else list(map(singular, parts[1::2]))

    def _allow_gaps(self, key: str, gaps: Sequence[str]) -> None:
        # Only a long phrase may get extra spaces: "won ton" is "wonton", but "for me at six" has no meat.
        is_long = len(key) >= (3 if is_hangul(key) else 6)
        self._widest_gap[key] = max(self._widest_gap.get(key, _NO_GAP), _SPACE if is_long else _NO_GAP, _width(gaps))

    def _has_allowed_gaps(self, key: str, parts: list[str], first: int, last: int) -> bool:
        width = _width(parts[2 * first + 2 : 2 * last + 1 : 2])
        # A short phrase with a space in it must start a word: 시원한 잔 has no 한 잔.
        starts_a_word = first == 0 or bool(parts[2 * first])
        return width <= self._widest_gap[key] and (width == _NO_GAP or starts_a_word or len(key) > 3)


def _width(gaps: Sequence[str]) -> int:
    joined = "".join(gaps)
    if not joined:
        return _NO_GAP
    return _SPACE if _PAUSES.isdisjoint(joined) else _PAUSE


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    return _PLURAL.sub("", word)


def key_of(phrase: str) -> str:
    """Returns a form that is the same however a phrase is spaced, cased or accented, in the singular or the plural."""
    return "".join(map(singular, _UNIT.findall(folded(phrase))))


def spellings(phrase: str) -> set[str]:
    """Returns the forms of a phrase to match exactly: with and without each space, and in English also as a plural."""
    first, *others = phrase.split(" ")
    forms = {first}
    for word in others:
        forms = {form + gap + word for form in forms for gap in (" ", "")}
    if not "a" <= phrase[-1:] <= "z":
        return forms
    plural = "es" if phrase.endswith(("s", "x", "sh", "ch", "o")) else "s"
    return forms | {form + end for form in forms for end in ("s", plural)} | {re.sub("y$", "ies", phrase)}


def longest(matches: Iterable[Match[Meaning]]) -> list[Match[Meaning]]:
    """Returns the longest matches that don't overlap. They must come in the order that `find_all` gives them."""
    kept: list[Match[Meaning]] = []
    for match in matches:
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
        elif match.start == kept[-1].start:
            kept[-1] = match
    return kept


def uncovered(
    text: str, matches: Iterable[tuple[int, int, object]], word: re.Pattern[str] = WORD
) -> Iterator[tuple[int, str]]:
    """Yields the words and parts of words between matches, each with its position."""
    position = 0
    for start, end, _ in [*matches, (len(text), len(text), None)]:
        for found in word.finditer(text, position, start):
            yield found.start(), found[0]
        position = end


def replaced(text: str, matches: Iterable[tuple[int, int, object]], filler: str) -> str:
    """Returns the text with `filler` in place of each character of a match, so that positions stay the same."""
    letters = list(text)
    for start, end, _ in matches:
        letters[start:end] = filler * (end - start)
    return "".join(letters)
