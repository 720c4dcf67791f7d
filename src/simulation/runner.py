"""Runs many conversations at once, each as one run of the simulator graph."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import comb
from statistics import fmean
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from .checks import uses_rule
from .results import Check, Outcome, SimulationResult, TranscriptTurn, result_of, turns_in
from .scenario import Scenario

logger = logging.getLogger(__name__)

Simulator = CompiledStateGraph[Any, Any, Any, Any]
WORST_FIRST: tuple[Outcome, ...] = ("failed", "error", "not_run", "not_checked", "passed")


@dataclass(frozen=True)
class ScenarioRun:
    turns: list[TranscriptTurn]
    result: SimulationResult
    started: datetime
    ended: datetime

    @property
    def seconds(self) -> float:
        return (self.ended - self.started).total_seconds()

    def checks(self, passed: bool | None) -> list[Check]:
        return [check for check in self.result["checks"] if check["passed"] is passed]

    def problems(self) -> list[str]:
        """Return a line for each failed check, and one for the error."""
        lines = []
        for check in self.checks(False):
            turn = f"turn {check['turn']}, " if check["turn"] else ""
            lines.append(f"{turn}{check['name']}: {check['detail']}")
        if error := self.result["error"]:
            lines.append(error)
        return lines


@dataclass(frozen=True)
class Trial:
    """A scenario with all its repeated runs."""

    scenario: Scenario
    runs: list[ScenarioRun]

    @property
    def worst(self) -> ScenarioRun:
        return min(self.runs, key=lambda run: WORST_FIRST.index(run.result["outcome"]))

    @property
    def outcome(self) -> Outcome:
        return self.worst.result["outcome"]

    def count(self, *outcomes: Outcome) -> int:
        return sum(run.result["outcome"] in outcomes for run in self.runs)


async def run_all(
    simulator: Simulator,
    scenarios: Sequence[Scenario],
    *,
    repeat: int = 1,
    concurrency: int = 1,
    model: str | None = None,
    on_run: Callable[[], None] = lambda: None,
) -> list[Trial]:
    """Run each scenario `repeat` times. `model` plays the customers and judges the criteria."""
    # The first conversation with a target loads its models and word files, which must not count as a turn's time.
    for warm_up in {each.target: each for each in scenarios if uses_rule(each, "max_seconds")}.values():
        await _run(simulator, warm_up, model)
    slots = asyncio.Semaphore(concurrency)

    async def one(scenario: Scenario) -> ScenarioRun:
        async with slots:
            run = await _run(simulator, scenario, model)
        on_run()
        return run

    async def trial(scenario: Scenario) -> Trial:
        return Trial(scenario, await asyncio.gather(*(one(scenario) for _ in range(repeat))))

    return await asyncio.gather(*map(trial, scenarios))


def pass_hat(trials: Sequence[Trial], k: int) -> float | None:
    """Return pass^k: the chance that k runs of a scenario all pass, averaged over scenarios. Errors are ignored."""
    counts = [(trial.count("passed"), trial.count("passed", "failed")) for trial in trials]
    chances = [comb(passed, k) / comb(decided, k) for passed, decided in counts if decided >= k]
    return fmean(chances) if chances else None


async def _run(simulator: Simulator, scenario: Scenario, model: str | None) -> ScenarioRun:
    started = datetime.now(UTC)
    try:
        output = await simulator.ainvoke({"scenario": scenario}, context={"model": model})
    except Exception as error:
        # One broken conversation must not lose the verdicts on the others.
        logger.exception("The simulator failed on %s.", scenario.name)
        output = {"messages": [], "result": result_of([], "error", f"The simulator failed: {error!r}")}
    return ScenarioRun(turns_in(output["messages"]), output["result"], started, datetime.now(UTC))
