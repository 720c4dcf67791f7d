"""Finding known phrases in a text."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_WORD = re.compile(r"([a-z]+|[0-9]+|[가-힣]+|[ぁ-ヿ一-鿿]+)")
_INSIDE_A_WORD = re.compile(r"(?<=[a-z])[a-z]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_UNPLAIN = re.compile(r"[^ -,.-^a-~가-힣]")
_PUNCTUATION = {"-": " ", "_": " ", "‐": " ", "‑": " ", "’": "'", "‘": "'", "`": "'", "´": "'"}
_LETTERS = {"đ": "d", "œ": "o", "ß": "s"}  # these have no accent to take off


def tidied(text: str) -> str:
    """Composed Hangul, ordinary letter forms and single spaces, with nothing invisible inside a word."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


def folded(text: str) -> str:
    """Lower case without accents or hyphens, letter for letter, so that positions carry over."""
    return _UNPLAIN.sub(lambda letter: _plain(letter[0]), text).lower()


@lru_cache(maxsize=1_000)
def _plain(letter: str) -> str:
    if "ㄱ" <= letter <= "ㅣ" or "ぁ" <= letter <= "ヿ":
        return letter
    plain = _PUNCTUATION.get(letter) or unicodedata.normalize("NFKD", letter)[0].lower()[0]
    return _LETTERS.get(plain, plain)


@lru_cache(maxsize=30_000)
def searchable(text: str) -> str:
    lines = text.replace("\n", " ")
    if _UNPLAIN.search(lines) or "  " in f" {lines} ":
        return folded(tidied(text))
    return text.lower()


def spellings(name: str) -> set[str]:
    """A name as it may be typed: with or without its spaces, and in English also as a plural."""
    forms = {name, name.replace(" ", "")}
    if not name.isascii():
        return forms
    plural = "es" if name.endswith(("s", "x", "sh", "ch", "o")) else "s"
    return forms | {form + end for form in forms for end in ("s", plural)} | {re.sub("y$", "ies", name)}


class Phrases(Generic[T]):
    """Matches whole words in Latin letters, and anywhere in Korean, Japanese and Chinese, which run words together."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = meanings
        lengths = defaultdict(set)
        for phrase in meanings:
            if word := _WORD.match(phrase):
                lengths[word[0] if word[0].isascii() else word[0][:2]].add(len(phrase))
        self._lengths = dict(lengths)
        self._openings = lru_cache(maxsize=50_000)(self._find_openings)

    def find(self, text: str, unknown_from: int = sys.maxsize) -> list[tuple[int, int, T | None]]:
        """Start, end and meaning of each longest phrase in folded text.

        English words of `unknown_from` letters or more that are in no phrase come too, meaning None.
        """
        found: list[tuple[int, int, T | None]] = []
        done = at = 0
        for index, word in enumerate(_WORD.split(text)):
            if index % 2:
                for offset, length in self._openings(word):
                    start = at + offset
                    phrase = text[start : start + length]
                    if (
                        start >= done
                        and phrase in self.meanings
                        and not _INSIDE_A_WORD.match(text, start + len(phrase))
                    ):
                        done = start + len(phrase)
                        found.append((start, done, self.meanings[phrase]))
                if len(word) >= unknown_from and at >= done and word.isascii():
                    found.append((at, at + len(word), None))
            at += len(word)
        return found

    def _find_openings(self, word: str) -> list[tuple[int, int]]:
        """Where in a word a phrase might start, and how long it might be, longest first."""
        heads = [{word}] if word.isascii() else [{word[at], word[at : at + 2]} for at in range(len(word))]
        return [
            (offset, length)
            for offset, starts in enumerate(heads)
            for length in sorted({n for head in starts for n in self._lengths.get(head, ())}, reverse=True)
        ]
