"""Korean syllables, numbers and particles."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache
from itertools import pairwise

from .. import words

HANGUL = re.compile(r"[가-힣]")
SPACE_IN_HANGUL = re.compile(r"(?<=[가-힣]) (?=[가-힣])")

DIGITS = "일이삼사오육칠팔구"
POWERS_OF_TEN = {"십": 10, "백": 100, "천": 1000, "만": 10_000}

# In Unicode's order.
_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")


def is_hangul(text: str) -> bool:
    """Whether the text starts with a Korean syllable."""
    return "가" <= text[:1] <= "힣"


def letters_of(syllable: str) -> tuple[str, str, str]:
    """Returns a syllable's first consonant, its vowel, and its final consonant or ""."""
    rest, final = divmod(ord(syllable) - ord("가"), len(_FINALS))
    initial, vowel = divmod(rest, len(_VOWELS))
    return _INITIALS[initial], _VOWELS[vowel], _FINALS[final]


def final_consonant(syllable: str) -> str:
    """Returns "" for a syllable that ends in a vowel."""
    return letters_of(syllable)[2]


def is_conjugated(word: str) -> bool:
    """Whether the spelling shows a verb or an adjective. Many have no such sign, so False proves nothing.

    One sign is a final ㅆ, as in 갔어요 and 있나요. The other is 어 or 으 after a consonant, as in 들어가 and 먹으면.
    ㄴ and ㅇ don't count as that consonant, because of fish such as 연어 and 장어.
    """
    syllables = HANGUL.findall(word)
    return "ㅆ" in map(final_consonant, syllables) or any(
        ending in "어으" and final_consonant(stem) not in ("", "ㄴ", "ㅇ") for stem, ending in pairwise(syllables)
    )


def number_value(parts: Iterable[str], parse_digits: Callable[[str], Decimal]) -> Decimal:
    """Returns the value of a number such as 1만 2천. Each part is one Korean numeral, or a number in digits."""
    total = below_10_000 = pending = Decimal(0)
    for part in parts:
        if part == "만":
            total += ((below_10_000 + pending) or 1) * POWERS_OF_TEN[part]
            below_10_000 = pending = Decimal(0)
        elif part in POWERS_OF_TEN:
            below_10_000 += (pending or 1) * POWERS_OF_TEN[part]
            pending = Decimal(0)
        else:
            pending = Decimal(DIGITS.index(part) + 1) if part in DIGITS else parse_digits(part)
    return total + below_10_000 + pending


@cache
def particles(*groups: str) -> tuple[str, ...]:
    """Returns the particles in these groups of particles.toml, longest first."""
    found = (particle for group in groups for particle in words.load("particles")[group].split())
    return tuple(sorted(found, key=len, reverse=True))
