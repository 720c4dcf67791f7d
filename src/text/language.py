"""Detects whether a text is Korean or English."""

import re
import unicodedata
from typing import Literal

from .. import words

Language = Literal["ko", "en"]

_KOREAN_WORD = re.compile(r"[가-힣ㄱ-ㅣ]+")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_TWO_ENGLISH_WORDS = re.compile(r"\W*([A-Za-z]+)(?:['’]\w+)? [A-Za-z]")


def normalized(text: str) -> str:
    """Returns the text with composed Hangul. macOS and some PDFs give it letter by letter."""
    return unicodedata.normalize("NFC", text)


def language_of(text: str, default: Language = "en") -> Language:
    """Returns the language that most of the text is in, or `default` if it has no words."""
    text = normalized(text)
    korean, latin = len(_KOREAN_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    if not korean and not latin:
        return default
    # Korean borrows English names freely, and English seldom borrows Hangul.
    return "ko" if korean * 3 >= latin else "en"


def language_of_message(text: str, default: Language = "en") -> Language:
    """Returns a message's language. Grammar counts first, since a dish's name may be most of a short question."""
    grammar = words.load("language")
    opening = _TWO_ENGLISH_WORDS.match(text)
    last_words = re.findall(r"\w+", normalized(text)[-100:])
    last_word = last_words[-1] if last_words else ""
    english = opening is not None and opening[1].lower() in grammar["english_openings"]
    korean = last_word.endswith(tuple(grammar["korean_endings"])) and not last_word.endswith(tuple(grammar["nouns"]))
    if english == korean:
        return language_of(text, default)
    return "en" if english else "ko"


def other_language(language: Language) -> Language:
    return "en" if language == "ko" else "ko"
