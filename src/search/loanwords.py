"""Names across scripts. 테슬라 and Tesla share no letter, but they share their consonants: t, s, l."""

import re
from functools import lru_cache

# The sound of each initial and final consonant, in Unicode's order. Voiced and voiceless are not told apart.
_INITIALS = ["k", "k", "n", "t", "t", "l", "m", "p", "p", "s", "s", "", "j", "j", "j", "k", "t", "p", "h"]
_FINALS = {0: "", 1: "k", 4: "n", 8: "l", 16: "m", 17: "p", 19: "t", 21: "n"}
_SPELLINGS = [
    ("[ts]ion", "sn"),
    ("chr", "kr"),
    ("t?ch|z|g(?=[ey])", "j"),
    ("c(?=[eiy])|sh", "s"),
    ("x", "ks"),
    ("ng(?![aeiou])", "n"),
    ("[cqg]", "k"),
    ("ph|[bfv]", "p"),
    ("th|d", "t"),
    ("r(?![aeiouy])|re$|(?<=.)h(?![aeiou])", ""),
    ("r", "l"),
    ("[aeiouwy]", ""),
]
FEWEST_CONSONANTS = 3


@lru_cache(maxsize=50_000)
def sound(word: str) -> str | None:
    """A word's consonants as the other script would hear them; `None` if too few, or if no loanword is spelled so."""
    heard = ""
    if re.fullmatch("[가-힣]+", word):
        for syllable in word:
            initial, rest = divmod(ord(syllable) - ord("가"), 21 * 28)
            if rest % 28 not in _FINALS:
                return None
            heard += _INITIALS[initial] + _FINALS[rest % 28]
    elif word.isascii() and word.isalpha() and not word.isupper():
        heard = word.lower()
        for spelling, consonants in _SPELLINGS:
            heard = re.sub(spelling, consonants, heard)
    heard = re.sub(r"(.)\1+", r"\1", heard)
    return heard if len(heard) >= FEWEST_CONSONANTS else None


def spelling_in(text: str, word: str) -> str | None:
    """How the text writes this word in the other script, if it does. In Latin letters only a name counts."""
    wanted = sound(word)
    if not wanted or (word.islower() if word.isascii() else len(word) < 3):
        return None
    if word.isascii():
        others = [other[:end] for other in re.findall("[가-힣]{3,}", text) for end in range(3, len(other) + 1)]
    else:
        others = re.findall("(?<![A-Za-z])[A-Z][A-Za-z]+", text)
    return next((other for other in others if sound(other) == wanted), None)
