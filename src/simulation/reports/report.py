"""The figures that every form of the report shows."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ...settings import Mode
from ..results import Outcome
from ..runner import WORST_FIRST, ScenarioRun, Trial, pass_hat

FORMAT = 1


@dataclass(frozen=True)
class SimulationReport:
    trials: list[Trial]
    mode: Mode
    """The mode of the simulated customers and the judge."""

    @property
    def runs(self) -> list[ScenarioRun]:
        return [run for trial in self.trials for run in trial.runs]

    @property
    def repeat(self) -> int:
        return len(self.trials[0].runs)

    @property
    def started(self) -> datetime:
        return min(run.started for run in self.runs)

    @property
    def seconds(self) -> float:
        return (max(run.ended for run in self.runs) - self.started).total_seconds()

    @property
    def counts(self) -> dict[Outcome, int]:
        return {outcome: sum(trial.outcome == outcome for trial in self.trials) for outcome in WORST_FIRST}

    @property
    def passed(self) -> bool:
        """True only if at least one scenario passed its checks, and none failed."""
        return self.succeeded and self.counts["passed"] > 0

    @property
    def succeeded(self) -> bool:
        """This decides the exit code. A scenario with no checks only has to run to its end."""
        counts = self.counts
        return counts["passed"] + counts["not_checked"] > 0 and not counts["failed"] and not counts["error"]

    @property
    def turns(self) -> int:
        return sum(len(run.turns) for run in self.runs)

    @property
    def checks_not_run(self) -> int:
        return sum(len(run.checks(None)) for run in self.runs)

    @property
    def pass_hats(self) -> dict[int, float]:
        chances = {k: pass_hat(self.trials, k) for k in range(1, self.repeat + 1)}
        return {k: chance for k, chance in chances.items() if chance is not None}

    def worst_first(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: WORST_FIRST.index(trial.outcome))

    def as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "passed": self.passed,
            "mode": self.mode,
            "started": self.started.isoformat(timespec="seconds"),
            "seconds": round(self.seconds, 2),
            "counts": self.counts,
            "checks_not_run": self.checks_not_run,
            "pass_hat_k": {str(k): round(chance, 4) for k, chance in self.pass_hats.items()},
            "scenarios": [
                {
                    "name": trial.scenario.name,
                    "target": trial.scenario.target,
                    "passed": trial.outcome == "passed",
                    "outcome": trial.outcome,
                    "runs": [
                        {**run.result, "seconds": round(run.seconds, 3), "turns": run.turns} for run in trial.runs
                    ],
                }
                for trial in self.trials
            ],
        }
