"""Words that are misspelt, or written in the other script: 빈달루 is vindaloo."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ..spelling import is_hangul

# Sounds that either language confuses share a letter. In Unicode's order of initials, vowels and finals.
_INITIALS = "k k n t t l m p p s s - c c c k t p h".split(" ")  # noqa: SIM905
_VOWELS = "a e ya ye a e ya ye o wa we we yo u wa we wi yu - i i".split(" ")  # noqa: SIM905
_FINALS = "- k k k n n n t l k m l l l p l m p p t t n t t k t p -".split(" ")  # noqa: SIM905

_SPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"(?<=..[^aeiou])e$", ""),
        ("ph", "f"),
        ("sch|sh|c(?=[eiy])|[ts](?=ion)", "s"),
        ("t?ch|d?j|z+", "C"),
        ("ng(?![aeiou])", "n"),
        ("qu", "kw"),
        ("x", "ks"),
        ("[cgq]", "k"),
        ("[bfv]", "p"),
        ("d", "t"),
        ("(?<=[kptw])h", ""),
        ("ee|ea|y$", "i"),
        ("oo", "u"),
    ]
]
_SILENT_R = re.compile(r"(?<=[aeiou])r(?![aeiour])")
_LAST_STOP, _VOICELESS = re.compile(r"(?<!n)g+$|[bds]$"), {"g": "k", "gg": "k", "b": "p", "d": "t", "s": "t"}
_DOUBLED = re.compile(r"(.)\1+")
_WEAK = re.compile(r"[aeiouhwy]")

Terms = tuple[str, ...]


def romanized(name: str) -> str:
    """A Korean name much as it is written in Latin letters: 비빔밥 is bibimbap."""
    syllables = (unicodedata.name(letter).split()[-1].lower() for letter in name if is_hangul(letter))
    return "".join(_LAST_STOP.sub(lambda stop: _VOICELESS[stop[0]], syllable) for syllable in syllables)


def sounds_of(word: str) -> set[str]:
    """Roughly how a word may be said. Korean drops the r of "butter" and keeps that of "korma"."""
    if is_hangul(word):
        codes = [ord(syllable) - ord("가") for syllable in word if is_hangul(syllable)]
        spoken = ["".join(_INITIALS[c // 588] + _VOWELS[c // 28 % 21] + _FINALS[c % 28] for c in codes)]
    else:
        for spelling, sound in _SPELLINGS:
            word = spelling.sub(sound, word)
        spoken = [word, _SILENT_R.sub("", word)]
    return {_DOUBLED.sub(r"\1", sound.lower().replace("-", "").replace("r", "l")) for sound in spoken}


class Lookalikes:
    """Guesses which known word an unknown one stands for."""

    def __init__(self, known: Mapping[str, Terms], *, across_scripts: bool) -> None:
        self._known, self._across_scripts = known, across_scripts
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        self._by_consonants: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for word in known:
            self._by_initial[word[0]].append(word)
            for sound in sounds_of(word):
                self._by_consonants[_WEAK.sub("", sound)].append((sound, word))

    def guess(self, word: str) -> Terms:
        match = self._misspelt(word) or self._sounding_like(word) or self._shortened(word)
        return self._known[match] if match else ()

    def _shortened(self, word: str) -> str | None:
        """As "marg" is. Only a menu's own words are few enough for this."""
        longer = [known for known in self._by_initial.get(word[0], []) if known.startswith(word)]
        return longer[0] if len(longer) == 1 and len(word) > 3 and self._across_scripts else None

    def _misspelt(self, word: str) -> str | None:
        if len(word) < (4 if is_hangul(word) else 5):
            return None
        slips = 1 if len(word) < 8 else 2
        match = process.extractOne(word, self._by_initial.get(word[0], []), scorer=OSA.distance, score_cutoff=slips)
        return match[0] if match else None

    def _sounding_like(self, word: str) -> str | None:
        likeness: dict[str, float] = {}
        for sound in sorted(sounds_of(word)):
            consonants = _WEAK.sub("", sound)
            for known_sound, known in self._by_consonants.get(consonants, []):
                # The fewer the consonants, the more the vowels must agree. In one script, all of them must.
                crosses = is_hangul(word) != is_hangul(known)
                if crosses and not self._across_scripts:
                    continue
                needed = max(60, 100 - 12 * len(consonants)) if crosses else 100
                if len(sound) > 3 and (score := fuzz.ratio(sound, known_sound)) >= needed:
                    likeness[known] = max(score, likeness.get(known, 0))
        return max(likeness, key=likeness.__getitem__, default=None)
