"""Finding known phrases in Korean or English text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[a-z0-9]+|[가-힣]+")
_UNPLAIN = re.compile(r"[^a-z0-9가-힣 ,.]")
_PUNCTUATION = {"-": " ", "_": " ", "‐": " ", "‑": " ", "’": "'", "‘": "'", "`": "'", "´": "'"}


def tidied(text: str) -> str:
    """Composed Hangul, ordinary letter forms and single spaces, with nothing invisible inside a word."""
    text = re.sub(r"[\u00ad\u200b-\u200d\u2060\ufeff]", "", unicodedata.normalize("NFC", text))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def folded(text: str) -> str:
    """Lower case without accents or hyphens, letter for letter, so that positions carry over."""
    return _UNPLAIN.sub(lambda letter: _plain(letter[0]), text)


@cache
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

    def find(self, text: str) -> Iterator[tuple[int, int, T | None]]:
        """Start, end and meaning of each longest phrase in folded text; None for an English word that is in none."""
        done = 0
        for word in _WORD.finditer(text):
            start, stop = word.span()
            if stop <= done:
                continue
            korean = is_hangul(text[start])
            for at in range(max(start, done), stop) if korean else (start,):
                lengths = self._lengths.get(text[at] if korean else word[0])
                if lengths and at >= done and (end := self._end(text, at, lengths)):
                    yield at, end, self.meanings[text[at:end]]
                    done = end
                elif not korean:
                    yield start, stop, None

    def _end(self, text: str, start: int, lengths: list[int]) -> int:
        for length in lengths:
            end = start + length
            if end <= len(text) and text[start:end] in self.meanings:
                inside_a_word = "a" <= text[end - 1] <= "z" and "a" <= text[end : end + 1] <= "z"
                if not inside_a_word:
                    return end
        return 0
