"""Guesses the meaning of a word that is misspelt, shortened or written in the other script."""

import re
from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ...text.korean import is_conjugated, is_hangul
from ...text.sounds import pronunciations

_SILENT_H = re.compile("(?<=[kptw])h")
_WEAK = re.compile(r"[aeiouhwy]")

Terms = tuple[str, ...]


def _sounds(word: str) -> list[str]:
    # Names of dishes are spelt both with and without this h: makhani, makani.
    return sorted({_SILENT_H.sub("", sound) for sound in pronunciations(word)})


class Lookalikes:
    """Guesses which known word an unknown one stands for."""

    def __init__(self, known: Mapping[str, Terms], *, across_scripts: bool) -> None:
        self._known, self._across_scripts = known, across_scripts
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        self._by_consonants: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for word in known:
            self._by_initial[word[0]].append(word)
            for sound in _sounds(word):
                self._by_consonants[_WEAK.sub("", sound)].append((sound, word))

    def guess(self, word: str) -> Terms:
        match = self._misspelt(word) or self._sounding_like(word) or self._shortened(word)
        return self._known[match] if match else ()

    def _shortened(self, word: str) -> str | None:
        """Completes a shortened word: "marg" is margherita. Only a menu's own words are few enough for this."""
        longer = [known for known in self._by_initial.get(word[0], []) if known.startswith(word)]
        return longer[0] if len(longer) == 1 and len(word) > 3 and self._across_scripts else None

    def _misspelt(self, word: str) -> str | None:
        if len(word) < (4 if is_hangul(word) else 5):
            return None
        errors = 1 if len(word) < 8 else 2
        match = process.extractOne(word, self._by_initial.get(word[0], []), scorer=OSA.distance, score_cutoff=errors)
        return match[0] if match else None

    def _sounding_like(self, word: str) -> str | None:
        similarity: dict[str, float] = {}
        # Sounds are compared loosely across scripts, so a verb would often match: 들어갔 sounds like "draught".
        may_cross = self._across_scripts and not is_conjugated(word)
        for sound in _sounds(word):
            consonants = _WEAK.sub("", sound)
            for known_sound, known in self._by_consonants.get(consonants, []):
                # The fewer the consonants, the more the vowels must agree. In one script, all of them must.
                crosses = is_hangul(word) != is_hangul(known)
                if crosses and not may_cross:
                    continue
                needed = max(60, 100 - 12 * len(consonants)) if crosses else 100
                if len(sound) > 3 and (score := fuzz.ratio(sound, known_sound)) >= needed:
                    similarity[known] = max(score, similarity.get(known, 0))
        return max(similarity, key=similarity.__getitem__, default=None)
