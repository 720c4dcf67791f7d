"""What the three ways of finding phrases share.

They differ in what they forgive. `reading.phrases` matches short headings and cells with patterns.
`allergens.phrases` takes only listed spellings, so that 새 우산 holds no 새우. `queries.phrases` takes a name however
a guest spaces it.
"""

import re

HANGUL = re.compile(r"[가-힣]")
WORD = re.compile(r"[가-힣]+|\d+|[^\W\d_가-힣]+")
"""A run of Hangul, of digits or of other letters."""


def is_hangul(text: str) -> bool:
    """Whether it starts with a Korean syllable."""
    return "가" <= text[:1] <= "힣"


def listed(words: str) -> list[str]:
    """Word tables keep their lists as text with commas, which is easier to read and to add to."""
    return [word for entry in words.split(",") if (word := entry.strip())]
