"""Joining lines that were broken only to fit a page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_ITEM = re.compile(
    r"\s*(?:[-*+–]\s|[•∙·▪■□●○◦◇◆▶▷▹►※☞①-⑳]|\(?(?:\d{1,2}|[A-Za-z가나다라마바사아자차카타파하])[.)]\s|제\d+조(?:의\d+)?\()"
)
_SENTENCE_END = re.compile(r"""[.!?:。]["'”’)\]>]*\s*$""")
_HANGUL = re.compile("[가-힣]+")


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-12:]))


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


class Spacing:
    """Korean lines may break inside a word. The rest of the document shows where its words have spaces."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._together: Counter[str] = Counter()
        self._apart: Counter[str] = Counter()
        for line in lines:
            for word in _HANGUL.findall(line):
                self._together.update(word[i : i + n] for n in (2, 3) for i in range(len(word) - n + 1))
            for left, right in pairwise(line.split()):
                self._apart.update({f"{left[-2:]} {right[0]}", f"{left[-1]} {right[:2]}", f"{left[-1]} {right[0]}"})

    def joined(self, lines: Sequence[str]) -> str:
        glued = (left.strip() + ("" if self._splits_word(left, right) else " ") for left, right in pairwise(lines))
        return "".join(glued) + lines[-1].strip()

    def _splits_word(self, left: str, right: str) -> bool:
        if not _HANGUL.fullmatch(left[-1] + right[0]):
            return left.endswith("-") and left[-2:-1].isalpha()
        for contexts in ([(left[-2:], right[0]), (left[-1], right[:2])], [(left[-1], right[0])]):
            if evidence := sum(self._together[a + b] - self._apart[f"{a} {b}"] for a, b in contexts):
                return evidence > 0
        return False
