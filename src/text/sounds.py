"""Compares words by their sound, across Hangul and Latin letters: 테슬라 is Tesla, and 빈달루 is vindaloo."""

import re
import unicodedata
from functools import cache, lru_cache

from .korean import final_consonant, is_hangul, letters_of

FEWEST_CONSONANTS = 3

# Sounds that either language confuses share one letter: k and g, p and f, l and r.
_INITIALS = {
    "k": "ㄱㄲㅋ",
    "n": "ㄴ",
    "t": "ㄷㄸㅌ",
    "l": "ㄹ",
    "m": "ㅁ",
    "p": "ㅂㅃㅍ",
    "s": "ㅅㅆ",
    "j": "ㅈㅉㅊ",
    "h": "ㅎ",
}
_VOWELS = {
    "a": "ㅏㅓ",
    "e": "ㅐㅔ",
    "i": "ㅣㅢ",
    "o": "ㅗ",
    "u": "ㅜ",
    "ya": "ㅑㅕ",
    "ye": "ㅒㅖ",
    "yo": "ㅛ",
    "yu": "ㅠ",
    "wa": "ㅘㅝ",
    "we": "ㅙㅚㅞ",
    "wi": "ㅟ",
}
_FINALS = {"k": "ㄱㄲㄳㄺㅋ", "n": "ㄴㄵㄶㅇ", "t": "ㄷㅅㅆㅈㅊㅌ", "l": "ㄹㄼㄽㄾㅀ", "m": "ㄻㅁ", "p": "ㄿㅂㅄㅍ"}
_SOUNDS = [
    {letter: sound for sound, letters in group.items() for letter in letters} for group in (_INITIALS, _VOWELS, _FINALS)
]
_FINALS_OF_LOANWORDS = ("", *"ㄱㄴㄹㅁㅂㅅㅇ")

# Each spelling with its usual sound, and then any other sound that it may have. The rules apply in order.
# Collections store the consonants of the usual sound, so a change to them needs a new collection format.
_SPELLINGS = [
    (re.compile(spelling), sounds)
    for spelling, *sounds in [
        ("[ts]ion", "sion"),
        ("chr", "kr"),
        ("sch", "sj", "s"),
        ("t?ch|z", "j"),
        ("g(?=[ey])", "j", "g"),
        ("c(?=[eiy])|sh", "s"),
        ("x", "ks"),
        ("ng(?![aeiou])", "n"),
        ("qu", "kw"),
        ("[cqg]", "k"),
        ("ph|[bfv]", "p"),
        ("th|d", "t"),
        ("(?<=..[^aeiouhr])e$", ""),
        # Korean drops the r of "butter" and keeps that of "korma".
        ("r(?![aeiouy])|re$|(?<=.)h(?![aeiou])", "", r"\g<0>"),
        ("r", "l"),
        ("ee|ea|y$", "i"),
        ("oo", "u"),
    ]
]
_DOUBLED = re.compile(r"(.)\1+")
_VOWEL = re.compile("[aeiouwy]")
_LAST_STOP = re.compile(r"(?<!n)g+$|[bds]$")
_VOICELESS = {"g": "k", "gg": "k", "b": "p", "d": "t", "s": "t"}


def pronunciations(word: str) -> list[str]:
    """Returns roughly how a word in Hangul or in lower-case Latin letters may be said, the usual way first."""
    if is_hangul(word):
        found = ["".join(map(_sound_of, filter(is_hangul, word)))]
    else:
        found = [word]
        for spelling, sounds in _SPELLINGS:
            if any(map(spelling.search, found)):
                found = list(dict.fromkeys(spelling.sub(sound, each) for each in found for sound in sounds))
    return list(dict.fromkeys(_DOUBLED.sub(r"\1", each) for each in found))


@cache
def _sound_of(syllable: str) -> str:
    return "".join(sounds.get(letter, "") for sounds, letter in zip(_SOUNDS, letters_of(syllable), strict=True))


@lru_cache(maxsize=50_000)
def consonants(word: str) -> str | None:
    """Returns the consonants that a name has in both scripts, or None if there are too few or it can't be a name."""
    is_loanword = all(is_hangul(letter) and final_consonant(letter) in _FINALS_OF_LOANWORDS for letter in word)
    if not is_loanword and not (word.isascii() and word.isalpha() and not word.isupper()):
        return None
    found = _DOUBLED.sub(r"\1", _VOWEL.sub("", pronunciations(word.lower())[0]))
    return found if len(found) >= FEWEST_CONSONANTS else None


def spelling_in(text: str, word: str) -> str | None:
    """Returns how the text writes this word in the other script, if it does. In Latin letters only a name counts."""
    wanted = consonants(word)
    if not wanted or (word.islower() if word.isascii() else len(word) < 3):
        return None
    if word.isascii():
        others = [other[:end] for other in re.findall("[가-힣]{3,}", text) for end in range(3, len(other) + 1)]
    else:
        others = re.findall("(?<![A-Za-z])[A-Z][A-Za-z]+", text)
    return next((other for other in others if consonants(other) == wanted), None)


def romanized(name: str) -> str:
    """Returns a Korean name as it is usually written in Latin letters: 비빔밥 is bibimbap."""
    return "".join(map(_in_latin_letters, filter(is_hangul, name)))


@cache
def _in_latin_letters(syllable: str) -> str:
    return _LAST_STOP.sub(lambda stop: _VOICELESS[stop[0]], unicodedata.name(syllable).split()[-1].lower())
