"""The units that keyword search matches."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..documents.text_styles import SUPERSCRIPT_DIGITS
from ..text.sounds import consonants

TermIds = NDArray[np.uint32]

_UNSPACED = "가-힣ぁ-ヿ一-鿿"
_NOTE_MARK = re.compile(rf"(?<=\d)(?=[{SUPERSCRIPT_DIGITS}])")  # NFKC would make 251 of 25¹.
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|(\d+(?:[.,]\d+)*)|([^\W\d_{_UNSPACED}]+)")
_LONGEST_WORD = 40


def terms(text: str) -> list[str]:
    """Split into English stems, whole numbers, and pairs of Hangul syllables, so that 서울 finds 서울은."""
    return _terms(text, with_sounds=False)


def indexed_terms(text: str) -> list[str]:
    """Return the terms, with a sound code after each capitalized word, so that 테슬라 finds Tesla."""
    return _terms(text, with_sounds=True)


def sound_term(word: str) -> str | None:
    sound = consonants(word)
    return f"~{sound}" if sound else None


def _terms(text: str, with_sounds: bool) -> list[str]:
    found: list[str] = []
    for syllables, number, word in _TOKEN.findall(unicodedata.normalize("NFKC", _NOTE_MARK.sub(" ", text))):
        if syllables:
            found += [syllables[at : at + 2] for at in range(max(len(syllables) - 1, 1))]
        elif number:
            found.append(number.replace(",", ""))
        else:
            found.append(_stem(word[:_LONGEST_WORD].casefold()))
            if with_sounds and word[0].isupper() and (sound := sound_term(word[:_LONGEST_WORD])):
                found.append(sound)
    return found


def term_ids(words: Iterable[str]) -> TermIds:
    """Hash the terms, so that no store needs a vocabulary."""
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    import snowballstemmer  # Slow to import, and a sync with nothing to do never needs it.

    # A stemmer keeps state while it works, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
