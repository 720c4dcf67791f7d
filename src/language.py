"""Telling Korean from English."""

import re
import unicodedata
from typing import Literal

Language = Literal["ko", "en"]

_KOREAN_WORD = re.compile(r"[가-힣ㄱ-ㅣ]+")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


def normalized(text: str) -> str:
    """Composed Hangul: macOS and some PDFs give it letter by letter."""
    return unicodedata.normalize("NFC", text)


def language_of(text: str, default: Language = "en") -> Language:
    """The language that most of the text is in, or `default` if it has no words."""
    text = normalized(text)
    korean, latin = len(_KOREAN_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    if not korean and not latin:
        return default
    # Korean borrows English names freely, and English seldom borrows Hangul.
    return "ko" if korean * 3 >= latin else "en"


def other_language(language: Language) -> Language:
    return "en" if language == "ko" else "ko"
