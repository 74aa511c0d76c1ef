"""One line of the benchmark's table, with its verdict."""

from dataclasses import dataclass

HEADER = "| Measure | Measured | Result | Target | |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    measured: str
    result: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "×"

    def __str__(self) -> str:
        if self.at_least is not None:
            target, met = f"≥ {self.at_least:g}", self.result >= self.at_least
        else:
            assert self.at_most is not None, "a row has a target"
            target, met = f"≤ {self.at_most:g}", self.result <= self.at_most
        result = f"{self.result:.0f}" if self.result >= 100 else f"{self.result:.3g}"
        cells = self.measure, self.measured, result + self.unit, target + self.unit
        return f"| {' | '.join(cells)} | {'met' if met else '**missed**'} |"
