"""Finds names and amounts in the text of a menu file."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from ...documents.text_styles import SUPERSCRIPT_DIGITS
from ..reading.prices import amounts_in, value_of

MAX_SPAN_LENGTH = 600
_MOST_OCCURRENCES = 200
_RAISED_CENTS = re.compile(rf"(?<=\d)\.?([{SUPERSCRIPT_DIGITS}]{{2}})(?![{SUPERSCRIPT_DIGITS}])")


def letters(text: str) -> str:
    return "".join(map(_folded, text))


def amounts(text: str) -> set[Decimal]:
    """Return every number that may be a price. 9⁹⁹ may be 9.99, or 9 with a footnote."""
    with_cents = _RAISED_CENTS.sub(lambda cents: "." + unicodedata.normalize("NFKC", cents[1]), text)
    found = set()
    for line in {*text.splitlines(), *with_cents.splitlines()}:
        # In a CSV file, a comma between digits may also separate two cells.
        for part in {line, *re.split(r'[,;"]', line)} if line.count(",") > 1 and ", " not in line else [line]:
            for amount in amounts_in(part):
                with suppress(ValueError):
                    found.add(value_of(amount.number) * (1000 if amount.thousands else 1))
    return found


class SearchableText:
    """A text in which a phrase is found whatever its case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._offsets = [at for at, character in enumerate(text) for _ in _folded(character)]
        self._letters = letters(text)
        self._words = set(map(letters, re.findall(r"\w+", text)))

    def has(self, phrase: str) -> bool:
        return letters(phrase) in self._letters

    def has_words_of(self, phrase: str) -> bool:
        return self.has(phrase) or all(letters(word) in self._words for word in re.findall(r"\w+", phrase))

    def places(self, phrases: Iterable[str]) -> list[range | None]:
        """Return where each phrase is. Of several places, prefer the next one that starts a line or a cell."""
        found: list[range | None] = []
        taken: set[int] = set()
        last = -1

        def rank(place: range) -> tuple[bool, bool, bool, int]:
            return place.start in taken, not self._begins_line(place), place.start < last, place.start

        for phrase in phrases:
            best = min(self._occurrences(phrase), key=rank, default=None)
            found.append(best)
            if best:
                last = best.start
                taken.add(last)
        return found

    def span_from(self, place: range, starts: Sequence[int]) -> range:
        """Return the span from a name to the next of the sorted `starts`, or to the line break before it."""
        at = bisect_right(starts, place.stop - 1)
        stop = min([*starts[at : at + 1], place.stop + MAX_SPAN_LENGTH])
        line_end = self.text.rfind("\n", place.stop, stop)
        return range(place.start, line_end if line_end > 0 and stop < len(self.text) else stop)

    def at(self, place: range) -> str:
        return self.text[place.start : place.stop]

    def _occurrences(self, phrase: str) -> Iterable[range]:
        if key := letters(phrase):
            for found in islice(re.finditer(re.escape(key), self._letters), _MOST_OCCURRENCES):
                start, stop = self._offsets[found.start()], self._offsets[found.end() - 1] + 1
                # Match whole words only, so that "tea" is not found in "steak".
                if not re.search("[a-zA-Z]", self.text[max(start - 1, 0) : start] + self.text[stop : stop + 1]):
                    yield range(start, stop)

    def _begins_line(self, place: range) -> bool:
        before = re.split(r"[\n|:\t]", self.text[max(place.start - 20, 0) : place.start])[-1]
        return not any(map(str.isalpha, before))


def _folded(character: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", character).casefold()))
