"""Brings a text into a plain form, so that it can be compared with known words."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_ACCENT_OR_APOSTROPHE = re.compile(r"[\u0300-\u036f'’`]")
_ALREADY_FOLDED = re.compile(r"[\n -&(-_a-~가-힣]*")
_NOT_PLAIN = re.compile(r"[^ -,.-^a-~가-힣]")
_PUNCTUATION = {"-": " ", "_": " ", "‐": " ", "‑": " ", "’": "'", "‘": "'", "`": "'", "´": "'"}
_LETTERS = {"đ": "d", "œ": "o", "ß": "s"}  # These have no accent to remove.


def tidied(text: str) -> str:
    """Returns the text with composed Hangul, single spaces and no invisible characters."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


def folded(text: str) -> str:
    """Returns the text in lower case, with no accents or apostrophes. Its length may change."""
    if _ALREADY_FOLDED.fullmatch(text):
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFKD", text))).casefold()


def folded_by_letter(text: str) -> str:
    """Returns the text in lower case, with no accents or hyphens. Each character keeps its position."""
    return _NOT_PLAIN.sub(lambda letter: _plain(letter[0]), text).lower()


@lru_cache(maxsize=30_000)
def searchable(text: str) -> str:
    """Returns the text tidied and folded by letter. It is cached, for the names and descriptions of a menu."""
    lines = text.replace("\n", " ")
    if _NOT_PLAIN.search(lines) or "  " in f" {lines} ":
        return folded_by_letter(tidied(text))
    return text.lower()


@lru_cache(maxsize=1_000)
def _plain(letter: str) -> str:
    if "ㄱ" <= letter <= "ㅣ" or "ぁ" <= letter <= "ヿ":
        return letter
    plain = _PUNCTUATION.get(letter) or unicodedata.normalize("NFKD", letter)[0].lower()[0]
    return _LETTERS.get(plain, plain)
