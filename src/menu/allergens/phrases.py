"""Finding known phrases in Korean or English text."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[a-z]+|[0-9]+|[가-힣]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_UNPLAIN = re.compile(r"[^ -,.-^a-~가-힣]")
_PUNCTUATION = {"-": " ", "_": " ", "‐": " ", "‑": " ", "’": "'", "‘": "'", "`": "'", "´": "'"}


def tidied(text: str) -> str:
    """Composed Hangul, ordinary letter forms and single spaces, with nothing invisible inside a word."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


def folded(text: str) -> str:
    """Lower case without accents or hyphens, letter for letter, so that positions carry over."""
    return _UNPLAIN.sub(lambda letter: _plain(letter[0]), text).lower()


@lru_cache(maxsize=1_000)
def _plain(letter: str) -> str:
    if "ㄱ" <= letter <= "ㅣ":
        return letter
    return _PUNCTUATION.get(letter) or unicodedata.normalize("NFKD", letter)[0].lower()[0]


def is_hangul(letter: str) -> bool:
    return "가" <= letter <= "힣"


def listed(text: str) -> list[str]:
    """The entries of a comma-separated list in a word table."""
    return [entry.strip() for entry in text.split(",")]


def spellings(name: str) -> set[str]:
    """A name as it may be typed: with or without its spaces, and in English also as a plural."""
    forms = {name, name.replace(" ", "")}
    if not name.isascii():
        return forms
    plural = "es" if name.endswith(("s", "x", "sh", "ch", "o")) else "s"
    return forms | {form + end for form in forms for end in ("s", plural)} | {re.sub("y$", "ies", name)}


class Phrases(Generic[T]):
    """Matches whole words in English, and anywhere in Korean, which runs its words together."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = meanings
        lengths = defaultdict(set)
        for phrase in meanings:
            if word := _WORD.match(phrase):
                lengths[phrase[0] if is_hangul(phrase[0]) else word[0]].add(len(phrase))
        self._lengths = {head: sorted(found, reverse=True) for head, found in lengths.items()}

    def find(self, text: str, unknown_from: float = math.inf) -> Iterator[tuple[int, int, T | None]]:
        """Start, end and meaning of each longest phrase in folded text.

        English words of `unknown_from` letters or more that are in no phrase come too, meaning None.
        """
        done = 0
        for word in _WORD.finditer(text):
            start, stop = word.span()
            if stop <= done:
                continue
            if text[start] >= "가":
                for at in range(start, stop):
                    if at >= done and text[at] in self._lengths and (end := self._end(text, at, text[at])):
                        yield at, (done := end), self.meanings[text[at:end]]
            elif word[0] in self._lengths and (end := self._end(text, start, word[0])):
                yield start, (done := end), self.meanings[text[start:end]]
            elif stop - start >= unknown_from:
                yield start, stop, None

    def _end(self, text: str, start: int, head: str) -> int:
        for length in self._lengths[head]:
            end = start + length
            if end <= len(text) and text[start:end] in self.meanings:
                inside_a_word = "a" <= text[end - 1] <= "z" and "a" <= text[end : end + 1] <= "z"
                if not inside_a_word:
                    return end
        return 0
