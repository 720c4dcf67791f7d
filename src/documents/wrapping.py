"""Joins lines that were wrapped only to fit a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import log

from .text_styles import SUPERSCRIPT_DIGITS

BULLETS = "•∙·▪●◦❍❑❒❖⬧⧫⬥➢■□○◇◆"
_ITEM = re.compile(
    rf"""\s*(?: [-*+–]\s | [{BULLETS}▶▷▹►※☞✓✔☐☑☒①-⑳]
    | \(?(?:\d\d?|[A-Za-z가나다라마바사아자차카타파하])[.)]\s
    | 제\d+조(?:의\d+)?\( )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(rf"""[.!?:。]["'”’)\]>{SUPERSCRIPT_DIGITS}]*$""")
_SYLLABLE_PAIR = re.compile("[가-힣](?=( ?)[가-힣])")
SAMPLED_CHARACTERS = 100_000
LONGEST_LABEL = 60


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-12:]))


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def starts_item_in_prose(line: str) -> bool:
    """As `starts_item`, where a line may break inside a word. Most Korean sentences end in "다.", also a list label."""
    return starts_item(line) and not line.startswith("다.")


def is_label(line: str) -> bool:
    """Whether the line may be a title or a term: short, and not a sentence, a list item or a `name: value` pair."""
    return len(line) <= LONGEST_LABEL and not (ends_sentence(line) or starts_item(line) or ": " in line)


class LineJoiner:
    """Joins wrapped lines with or without a space.

    A line may break inside a word, and Korean uses no hyphen there. The spacing in the rest of the document decides.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def join(self, lines: Sequence[str]) -> str:
        return (
            "".join(self._with_separator(left, right.lstrip()) for left, right in pairwise(lines)) + lines[-1].strip()
        )

    def _with_separator(self, line: str, following: str) -> str:
        if hyphenated := re.search(r"(\w+)-$", line[-40:]):
            head, tail = hyphenated[1].lower(), re.split(r"\W", following)[0]
            is_compound = not tail.islower() or (self._words[tail] > 1 and not self._words[head + tail])
            return line if is_compound else line[:-1]
        if _is_hangul(line, following) and self._breaks_words and self._odds_of_space(line, following) < 0:
            return line
        is_attached = line[-1:] in "「(" or re.search(r"\b제\d", line[-2:] + following[:1])
        return line.rstrip() if is_attached else f"{line.rstrip()} "

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(word for line in self._lines for word in re.findall(r"\w+", line.lower()))

    @cached_property
    def _space_counts(self) -> Counter[tuple[str, bool]]:
        """Count how often each context of syllables has a space in it, and how often it has none."""
        text = "\n".join(self._lines)[:SAMPLED_CHARACTERS]
        return Counter(
            (context, bool(pair[1]))
            for pair in _SYLLABLE_PAIR.finditer(text)
            for context in _contexts(text[max(pair.start() - 2, 0) : pair.end()], text[pair.end(1) : pair.end(1) + 3])
        )

    @cached_property
    def _breaks_words(self) -> bool:
        """Whether this document breaks lines inside words. Most programs wrap only at spaces."""
        odds = [self._odds_of_space(a, b) for a, b in pairwise(self._lines) if len(a) > 20 and _is_hangul(a, b)]
        spaced = sum(line.endswith(" ") for line in self._lines)
        return sum(odd < 0 for odd in odds) > 0.3 * (len(odds) + spaced)

    def _odds_of_space(self, left: str, right: str) -> float:
        counts = self._space_counts
        return sum(log((counts[c, True] + 0.2) / (counts[c, False] + 0.2)) for c in _contexts(left, right))


def _is_hangul(left: str, right: str) -> bool:
    return "가" <= left[-1:] <= "힣" and "가" <= right[:1] <= "힣"


def _contexts(left: str, right: str) -> Iterator[str]:
    for before, after in ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2)):
        yield f"{left[len(left) - before :]}|{right[:after]}"
