"""The probability of each of several outcomes."""

from typing import TypeVar

Outcome = TypeVar("Outcome")


class Probabilities(dict[Outcome, float]):
    """A `Counter` of floats. An outcome that is not listed has probability 0."""

    def __missing__(self, outcome: Outcome) -> float:
        return 0.0

    def most_common(self, count: int | None = None) -> list[tuple[Outcome, float]]:
        return sorted(self.items(), key=lambda pair: -pair[1])[:count]
