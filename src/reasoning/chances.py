"""How likely each of several things is."""

from typing import TypeVar

Outcome = TypeVar("Outcome")


class Chances(dict[Outcome, float]):
    """As a `Counter`, for fractions. What is not listed has no chance."""

    def __missing__(self, outcome: Outcome) -> float:
        return 0.0

    def most_common(self, count: int | None = None) -> list[tuple[Outcome, float]]:
        return sorted(self.items(), key=lambda pair: -pair[1])[:count]
