"""Scores how well each document graph answers, and recommends one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from statistics import fmean, median
from typing import Literal

from ..results import TranscriptTurn
from ..rules import contains
from ..runner import Trial
from ..scenario import Scenario, ScriptedTurn
from .questions import LabelledQuestion

GRAPHS = ["router_rag", "agentic_rag", "react_agent"]
"""The simplest graph is first, and wins a tie."""
TOLERANCE = 0.02
"""A cheaper graph wins if its share of right answers is at most this much lower."""

Mark = Literal["right", "wrong", "unanswered", "error"]


@dataclass(frozen=True)
class GraphScore:
    graph: str
    right: float
    """The share of questions with a right source cited, or with no answer if the documents have none."""
    wrong: float
    unanswered: float
    errors: int
    """The number of questions on which the simulator or a service failed. They count for no graph."""
    calls: float
    tokens: float
    median_seconds: float
    marks: list[Mark]


def scenarios_for(questions: Sequence[LabelledQuestion], collection: str) -> list[Scenario]:
    """Rotate the order of the graphs, so that slow periods and cold caches affect them equally."""
    return [
        Scenario(
            name=f"question {number}",
            target=graph,
            context={"collection": collection},
            turns=[ScriptedTurn(say=q.text)],
        )
        for number, q in enumerate(questions, 1)
        for graph in GRAPHS[number % len(GRAPHS) :] + GRAPHS[: number % len(GRAPHS)]
    ]


def graph_scores(questions: Sequence[LabelledQuestion], trials: Sequence[Trial]) -> list[GraphScore]:
    """Score each graph on the questions for which no graph had an error. Return [] if there are none."""
    by_graph = {graph: [trial for trial in trials if trial.scenario.target == graph] for graph in GRAPHS}
    marks = {graph: list(map(_mark, questions, own)) for graph, own in by_graph.items()}
    error_free = [at for at in range(len(questions)) if all(marks[graph][at] != "error" for graph in GRAPHS)]
    return [_score(graph, marks[graph], by_graph[graph], error_free) for graph in GRAPHS] if error_free else []


def recommended(scores: Sequence[GraphScore]) -> tuple[str, str]:
    """Return the graph to use, and the reason."""
    best = max(scores, key=lambda score: score.right)
    near = [score for score in scores if best.right - score.right <= TOLERANCE + 1e-9]
    choice = min(near, key=lambda score: (round(score.calls, 1), -score.right))
    rival = max((score for score in scores if score is not choice), key=lambda score: score.right)
    why = f"It was right on {choice.right:.0%} of the questions, and {rival.graph} on {rival.right:.0%}."
    if round(choice.calls, 1) != round(rival.calls, 1):
        why += f" It made {choice.calls:.1f} model calls a question, against {rival.calls:.1f}."
    if choice.right == rival.right and round(choice.calls, 1) == round(rival.calls, 1):
        why += " They tie, and it is the simpler."
    elif choice.right > rival.right and _p_value(choice, rival) >= 0.05:
        why += " On this many questions, that lead could be chance."
    if best.right < 0.5:
        why += " No graph was right on half of them: check the expected sources, and the search figures."
    return choice.graph, why


def _mark(question: LabelledQuestion, trial: Trial) -> Mark:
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
    return "right" if cited and (not question.answer or contains(turn["assistant"] or "", question.answer)) else "wrong"


def _score(graph: str, marks: list[Mark], trials: list[Trial], error_free: list[int]) -> GraphScore:
    turns, counted = [trials[at].runs[0].turns[0] for at in error_free], [marks[at] for at in error_free]
    return GraphScore(
        graph,
        right=counted.count("right") / len(error_free),
        wrong=counted.count("wrong") / len(error_free),
        unanswered=counted.count("unanswered") / len(error_free),
        errors=marks.count("error"),
        calls=fmean(_used(turn, "calls") for turn in turns),
        tokens=fmean(_used(turn, "input_tokens") + _used(turn, "output_tokens") for turn in turns),
        median_seconds=median(turn["seconds"] for turn in turns),
        marks=marks,
    )


def _used(turn: TranscriptTurn, what: str) -> int:
    return int(turn["answer"]["usage"][what]) if turn["answer"] else 0


def _p_value(one: GraphScore, other: GraphScore) -> float:
    """Run the two-sided sign test on the questions that only one of the graphs got right."""
    pairs = [
        pair for pair in zip(one.marks, other.marks, strict=True) if pair.count("right") == 1 and "error" not in pair
    ]
    wins = sum(first == "right" for first, _ in pairs)
    as_uneven: int = sum(comb(len(pairs), n) for n in range(min(wins, len(pairs) - wins) + 1))
    return min(1.0, 2 * as_uneven / (1 << len(pairs)))
