"""Finding known phrases in Korean or English, however they are spaced, cased or accented."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ..spelling import is_hangul

Meaning = TypeVar("Meaning")

_GAP_AND_UNIT = re.compile(r"([\W_]*)([a-z]+|\d+|[^\W_]|$)")
_PAUSES = frozenset(",.?!;\n")
_UNHEARD = re.compile(r"[\u0300-\u036f'’`]")
_ALREADY_PLAIN = re.compile(r"[\n -&(-_a-~가-힣]*")
_PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=..[ox]))es$|(?<=..[^s])s$")

JOINED, SPACED, PAUSED = range(3)


def folded(text: str) -> str:
    """Lower case, with no accents or apostrophes. Every position in this package is one in folded text."""
    if _ALREADY_PLAIN.fullmatch(text):
        return text.lower()
    return unicodedata.normalize("NFC", _UNHEARD.sub("", unicodedata.normalize("NFKD", text))).casefold()


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    return _PLURAL.sub("", word)


Unit = tuple[str, int, int, int]
"""A Latin word, a number or one Hangul syllable (Korean is often typed with no spaces), with its start, its end, and
what parts it from the unit before."""


def units_of(text: str) -> list[Unit]:
    units: list[Unit] = []
    end = 0
    for between, word in _GAP_AND_UNIT.findall(text):
        if word:
            gap = PAUSED if not end else JOINED if not between else SPACED if _PAUSES.isdisjoint(between) else PAUSED
            start = end + len(between)
            end = start + len(word)
            units.append((singular(word) if word[-1] == "s" else word, start, end, gap))
    return units


def key_of(phrase: str) -> str:
    return "".join(unit[0] for unit in units_of(folded(phrase)))


class Found(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meanings: tuple[Meaning, ...]


class Phrases(Generic[Meaning]):
    def __init__(self, phrases: Iterable[tuple[str, Meaning]]) -> None:
        self.meanings: dict[str, dict[Meaning, None]] = {}
        self._widest_gap: dict[str, int] = {}
        for phrase, meaning in phrases:
            if units := units_of(folded(phrase)):
                words, _, _, (_, *gaps) = zip(*units, strict=True)
                key = "".join(words)
                self.meanings.setdefault(key, {})[meaning] = None
                # "won ton" is "wonton", but "for me at six" holds no meat and "안 주세요" no 안주.
                is_long = len(key) >= (3 if is_hangul(key) else 6)
                self._widest_gap[key] = max(self._widest_gap.get(key, JOINED), SPACED if is_long else JOINED, *gaps)
        self._prefixes = {key[:length] for key in self.meanings for length in range(1, len(key) + 1)}

    def matches(self, units: Sequence[Unit]) -> Iterator[Found[Meaning]]:
        """Every match, overlapping or not."""
        for last, (key, start, end, gap_before) in enumerate(units):
            gap = JOINED
            while key in self._prefixes:
                is_phrase = key in self.meanings and gap <= self._widest_gap[key]
                if is_phrase and (gap == JOINED or gap_before != JOINED or len(key) > 3):
                    yield Found(start, end, tuple(self.meanings[key]))
                last += 1
                if last == len(units):
                    break
                word, _, end, next_gap = units[last]
                key += word
                if next_gap > gap:
                    gap = next_gap


def longest(matches: Iterable[Found[Meaning]]) -> list[Found[Meaning]]:
    """From left to right, the longest that don't overlap. Of equals, the first given."""
    kept: list[Found[Meaning]] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept
