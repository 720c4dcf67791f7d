"""The units that keyword search matches."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

TermIds = NDArray[np.uint32]

_UNSPACED = "가-힣ぁ-ヿ一-鿿"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|(\d+(?:[.,]\d+)*)|([^\W\d_{_UNSPACED}]+)")
_LONGEST_WORD = 40


def terms(text: str) -> list[str]:
    """Hangul as overlapping pairs of syllables, so that 서울 finds 서울은; English as stems; numbers whole."""
    found: list[str] = []
    for syllables, number, word in _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if syllables:
            found += [syllables[at : at + 2] for at in range(max(len(syllables) - 1, 1))]
        else:
            found.append(number.replace(",", "") if number else _stem(word[:_LONGEST_WORD]))
    return found


def term_ids(words: Iterable[str]) -> TermIds:
    """Hashes, so that no store needs a vocabulary."""
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
