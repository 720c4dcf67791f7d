"""Telling Korean from English."""

import re
import unicodedata
from typing import Literal

Language = Literal["ko", "en"]

_KOREAN_WORD = re.compile(r"[가-힣ㄱ-ㅣ]+")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_ENGLISH_OPENING = re.compile(
    r"\W*(can|could|may|do|does|is|are|how|what|which|where|when|why|who|i|we|tell|give|please)(['’]\w+)? [a-z]", re.I
)
_KOREAN_ENDING = re.compile(r"([가-힣](?<!마)요|니다|니까|죠|줘|뭐야|얼마야?|있어|없어|돼)\W*$")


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


def language_of_message(text: str, default: Language = "en") -> Language:
    """Grammar settles it before counting does, since a dish's name may be most of a short question."""
    english, korean = _ENGLISH_OPENING.match(text), _KOREAN_ENDING.search(normalized(text)[-100:])
    return language_of(text, default) if bool(english) == bool(korean) else "en" if english else "ko"


def other_language(language: Language) -> Language:
    return "en" if language == "ko" else "ko"
