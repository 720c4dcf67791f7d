"""Finding known phrases in Korean or English, however they are spaced, cased or accented."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

Meaning = TypeVar("Meaning")

_UNIT = re.compile(r"[a-z]+|\d+|[^\W_]")
_PAUSE = re.compile(r"[,.?!;\n]")
_UNHEARD = re.compile(r"[\u0300-\u036f'’`]")
_ALREADY_PLAIN = re.compile(r"[\n -&(-_a-~가-힣]*")
_PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=..[ox]))es$|(?<=..[^s])s$")

JOINED, SPACED, PAUSED = range(3)


def folded(text: str) -> str:
    """Lower case, with no accents or apostrophes. Every position in this package is one in folded text."""
    if _ALREADY_PLAIN.fullmatch(text):
        return text.lower()
    return unicodedata.normalize("NFC", _UNHEARD.sub("", unicodedata.normalize("NFKD", text))).casefold()


def is_hangul(text: str) -> bool:
    """Whether it starts with a Korean syllable."""
    return "가" <= text[:1] <= "힣"


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    return _PLURAL.sub("", word)


class Unit(NamedTuple):
    """A Latin word, a number or one Hangul syllable: Korean is often typed with no spaces."""

    text: str
    start: int
    end: int
    gap: int
    """What parts it from the unit before."""


def units_of(text: str) -> list[Unit]:
    units, last = [], -1
    for match in _UNIT.finditer(text):
        start, end = match.span()
        gap = JOINED if start == last else PAUSED if last < 0 or _PAUSE.search(text, last, start) else SPACED
        units.append(Unit(singular(match[0]), start, end, gap))
        last = end
    return units


def key_of(phrase: str) -> str:
    return "".join(unit.text for unit in units_of(folded(phrase)))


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
                key = "".join(unit.text for unit in units)
                self.meanings.setdefault(key, {})[meaning] = None
                # "won ton" is "wonton", but "for me at six" holds no meat and "안 주세요" no 안주.
                is_long = len(key) >= (3 if is_hangul(key) else 6)
                gaps = [unit.gap for unit in units[1:]]
                self._widest_gap[key] = max(self._widest_gap.get(key, JOINED), SPACED if is_long else JOINED, *gaps)
        self._prefixes = {key[:length] for key in self.meanings for length in range(1, len(key) + 1)}

    def matches(self, units: Sequence[Unit]) -> Iterator[Found[Meaning]]:
        """Every match, overlapping or not."""
        for first, opening in enumerate(units):
            key, gap, last = opening.text, JOINED, first
            while key in self._prefixes:
                starts_well = gap == JOINED or opening.gap != JOINED or len(key) > 3
                if key in self.meanings and gap <= self._widest_gap[key] and starts_well:
                    yield Found(opening.start, units[last].end, tuple(self.meanings[key]))
                last += 1
                if last == len(units):
                    break
                key, gap = key + units[last].text, max(gap, units[last].gap)


def longest(matches: Iterable[Found[Meaning]]) -> list[Found[Meaning]]:
    """From left to right, the longest that don't overlap. Of equals, the first given."""
    kept: list[Found[Meaning]] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


def listed(words: str) -> list[str]:
    """Word tables keep their lists as text with commas, which is easier to read and to add to."""
    return [word.strip() for word in words.split(",") if word.strip()]
