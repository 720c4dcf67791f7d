"""Conversations, as JSON lines: {"menu": folder, "turns": [{"say", "expect": {"status", "text_has_any"}}]}."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Turn:
    say: str
    query: str
    """What a good model would search for: with the question before it, if this is a follow-up."""
    is_chat: bool
    answers: tuple[str, ...]
    """A passage that holds any of these answers the question."""

    def answered_by(self, passage: str) -> bool:
        return any(_plain(answer) in _plain(passage) for answer in self.answers)


@dataclass(frozen=True)
class Case:
    turns: tuple[Turn, ...]
    menu: str = ""


def read_cases(path: Path) -> list[Case]:
    cases = []
    for line in path.read_text("utf-8").splitlines():
        case, turns, before = json.loads(line), [], {}
        for turn in case["turns"]:
            expect = turn.get("expect", {})
            follows = expect.get("sources") and expect["sources"] == before.get("sources")
            query = f"{turns[-1].say} {turn['say']}" if follows else turn["say"]
            answers = tuple(expect.get("text_has_any", ()))
            turns.append(Turn(turn["say"], query, expect.get("status") == ["chat"], answers))
            before = expect
        cases.append(Case(tuple(turns), case.get("menu", "")))
    return cases


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
