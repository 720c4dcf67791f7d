"""A day's questions grouped by similar wording, with those that need the owner first."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, get_args

from pydantic import BaseModel

from ....search.keywords import keywords
from ....service.feedback import Rating
from .turns import Problem

Section = Literal["emergency", "not_answered", "marked_down", "other"]

SHOWN = 300
"""Characters of a question that the list shows, and groups by."""


class Asked(BaseModel):
    thread: str
    assistant: str
    id: str
    at: datetime
    question: str
    reply: str | None
    problem: Problem | None
    rating: Rating | None

    @property
    def section(self) -> Section:
        if self.problem:
            return "emergency" if self.problem == "emergency" else "not_answered"
        return "marked_down" if self.rating == "down" else "other"


class QuestionGroup(BaseModel):
    section: Section
    asked: list[Asked]
    """Newest first."""


def grouped(questions: Iterable[Asked]) -> list[QuestionGroup]:
    """Group the questions, and sort the groups by section, then by size, then newest first. This call blocks."""
    topics: dict[str, object] = {}
    groups: defaultdict[tuple[Section, object], list[Asked]] = defaultdict(list)
    for asked in sorted(questions, key=lambda asked: asked.at, reverse=True):
        # Korean is spaced freely, so the same letters are the same question, whatever its words seem to be.
        letters = _letters(asked.question)
        if letters not in topics:
            topics[letters] = _topic(asked.question[:SHOWN]) or letters
        groups[asked.section, topics[letters]].append(asked)
    in_order = sorted(groups.items(), key=lambda group: (get_args(Section).index(group[0][0]), -len(group[1])))
    return [QuestionGroup(section=section, asked=asked) for (section, _), asked in in_order]


def shortened(text: str) -> str:
    return text if len(text) <= SHOWN else text[:SHOWN] + "…"


def _letters(question: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", question[:SHOWN]).casefold()) or question


def _topic(question: str) -> frozenset[object]:
    # Search ignores words of one syllable, but they can be the whole difference: 물 (water), 술 (alcohol).
    return frozenset([*(keyword.terms for keyword in keywords(question)), *re.findall(r"\b[가-힣]\b", question)])
