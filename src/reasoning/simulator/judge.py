"""Asks a model to judge the criteria that code can't check."""

import json
from collections.abc import Sequence

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from ...errors import ModelError
from ...simulation.results import Check, TranscriptTurn
from ..model import ChatModel
from . import prompts


class Ruling(BaseModel):
    criterion: int
    reason: str
    turn: int | None
    holds: bool


class Rulings(BaseModel):
    """One ruling for each criterion."""

    rulings: list[Ruling]


async def judge_criteria(criteria: Sequence[str], turns: Sequence[TranscriptTurn], model: ChatModel) -> list[Check]:
    """Judge all the criteria in one call."""
    rulings = (await model.decide(Rulings, judge_prompt(criteria, turns))).rulings
    rulings.sort(key=lambda ruling: ruling.criterion)
    if [ruling.criterion for ruling in rulings] != list(range(1, len(criteria) + 1)):
        raise ModelError("The judge's model did not give exactly one result for each criterion.")
    return [
        Check(
            name=f"judge: {criterion}",
            passed=ruling.holds,
            detail=ruling.reason,
            turn=ruling.turn if ruling.turn in range(1, len(turns) + 1) else None,
        )
        for criterion, ruling in zip(criteria, rulings, strict=True)
    ]


def not_judged(criteria: Sequence[str], why: str) -> list[Check]:
    return [Check(name=f"judge: {criterion}", passed=None, detail=why, turn=None) for criterion in criteria]


def judge_prompt(criteria: Sequence[str], turns: Sequence[TranscriptTurn]) -> list[BaseMessage]:
    # As JSON, so that no reply can be taken for another turn or as a criterion.
    case = {
        "conversation": [
            {"turn": number, "customer": turn["customer"], "assistant": turn["assistant"]}
            for number, turn in enumerate(turns, 1)
        ],
        "criteria": [{"criterion": number, "statement": text} for number, text in enumerate(criteria, 1)],
    }
    return [SystemMessage(prompts.JUDGE), HumanMessage(json.dumps(case, ensure_ascii=False, indent=1))]
