"""How well each document graph answers, and which one to use."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from statistics import fmean, median
from typing import Literal

from ..results import Turn
from ..rules import holds
from ..runner import Trial
from ..scenario import Scenario, Step
from .questions import Question

GRAPHS = ["router_rag", "agentic_rag", "react_agent"]
"""Simplest first, which settles a tie."""
NEAR = 0.02
"""A cheaper graph wins if it is right on at most this share of the questions fewer."""

Mark = Literal["right", "wrong", "unanswered", "error"]


@dataclass(frozen=True)
class GraphScore:
    graph: str
    right: float
    """Shares of the questions. Right is a right source cited, or no answer where the documents have none."""
    wrong: float
    unanswered: float
    errors: int
    """Questions lost to a failure of the harness or a service. They count for and against no graph."""
    calls: float
    tokens: float
    median_seconds: float
    marks: list[Mark]


def scenarios_for(questions: Sequence[Question], collection: str) -> list[Scenario]:
    """The graphs take turns to go first, so that slow spells and cold caches fall on all of them alike."""
    return [
        Scenario(name=f"question {number}", target=graph, context={"collection": collection}, turns=[Step(say=q.text)])
        for number, q in enumerate(questions, 1)
        for graph in GRAPHS[number % len(GRAPHS) :] + GRAPHS[: number % len(GRAPHS)]
    ]


def graph_scores(questions: Sequence[Question], trials: Sequence[Trial]) -> list[GraphScore]:
    """Over the questions on which no graph met an error. Empty if there are none."""
    by_graph = {graph: [trial for trial in trials if trial.scenario.target == graph] for graph in GRAPHS}
    marks = {graph: list(map(_mark, questions, own)) for graph, own in by_graph.items()}
    fair = [at for at in range(len(questions)) if all(marks[graph][at] != "error" for graph in GRAPHS)]
    return [_score(graph, marks[graph], by_graph[graph], fair) for graph in GRAPHS] if fair else []


def recommended(scores: Sequence[GraphScore]) -> tuple[str, str]:
    """A graph, and why."""
    best = max(scores, key=lambda score: score.right)
    near = [score for score in scores if best.right - score.right <= NEAR + 1e-9]
    choice = min(near, key=lambda score: (round(score.calls, 1), -score.right))
    rival = max((score for score in scores if score is not choice), key=lambda score: score.right)
    why = f"It was right on {choice.right:.0%} of the questions, and {rival.graph} on {rival.right:.0%}."
    if round(choice.calls, 1) != round(rival.calls, 1):
        why += f" It made {choice.calls:.1f} model calls a question, against {rival.calls:.1f}."
    if choice.right == rival.right and round(choice.calls, 1) == round(rival.calls, 1):
        why += " They tie, and it is the simpler."
    elif choice.right > rival.right and _by_chance(choice, rival) >= 0.05:
        why += " On this many questions, that lead could be chance."
    if best.right < 0.5:
        why += " No graph was right on half of them: check the expected sources, and the search figures."
    return choice.graph, why


def _mark(question: Question, trial: Trial) -> Mark:
    run = trial.runs[0]
    if run.result["outcome"] == "error":
        return "error"
    turn = run.turns[0]
    if turn["answer"] is None:
        return "wrong"
    if not question.sources:
        return "right" if turn["answer"]["status"] == "not_found" else "wrong"
    if turn["answer"]["status"] != "answered":
        return "unanswered"
    cited = any(question.source_at(citation["source"], citation["page"]) for citation in turn["answer"]["citations"])
    return "right" if cited and (not question.answer or holds(turn["assistant"] or "", question.answer)) else "wrong"


def _score(graph: str, marks: list[Mark], trials: list[Trial], fair: list[int]) -> GraphScore:
    turns, counted = [trials[at].runs[0].turns[0] for at in fair], [marks[at] for at in fair]
    return GraphScore(
        graph,
        right=counted.count("right") / len(fair),
        wrong=counted.count("wrong") / len(fair),
        unanswered=counted.count("unanswered") / len(fair),
        errors=marks.count("error"),
        calls=fmean(_used(turn, "calls") for turn in turns),
        tokens=fmean(_used(turn, "input_tokens") + _used(turn, "output_tokens") for turn in turns),
        median_seconds=median(turn["seconds"] for turn in turns),
        marks=marks,
    )


def _used(turn: Turn, what: str) -> int:
    return int(turn["answer"]["usage"][what]) if turn["answer"] else 0


def _by_chance(one: GraphScore, other: GraphScore) -> float:
    """The two-sided sign test, on the questions that only one of them got right."""
    pairs = [
        pair for pair in zip(one.marks, other.marks, strict=True) if pair.count("right") == 1 and "error" not in pair
    ]
    wins = sum(first == "right" for first, _ in pairs)
    as_uneven: int = sum(comb(len(pairs), n) for n in range(min(wins, len(pairs) - wins) + 1))
    return min(1.0, 2 * as_uneven / (1 << len(pairs)))
