"""Pairs of training and validation rows, and their picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from foldlab.checks.rows import among
from foldlab.checks.verdict import Failure
from foldlab.results import Mistake, RowDiagram
from simulator.risk import Ints

MAX_LINES = 25
MAX_COLUMNS = 80
LETTERS = np.frombuffer(b"utsbUTSB", np.uint8)  # unused, trained, scored, both; marked in capitals


@dataclass(frozen=True, eq=False)
class Split:
    trained: Ints
    scored: Ints

    @property
    def leaked(self) -> Ints:
        return self.scored[among(self.scored, self.trained)]

    def set_aside(self, n: int) -> Ints:
        """The scored rows. If all n were scored, those that were not trained on."""
        if len(self.scored) < n or not among(np.arange(n), self.scored).all():
            return self.scored
        return np.setdiff1d(self.scored, self.trained)


@dataclass(frozen=True, eq=False)
class Splits:
    """How n rows were used. A negative index stands for a row that is none of them."""

    n: int
    folds: Sequence[Split]

    @property
    def times_scored(self) -> Ints:
        scored = np.concatenate([fold.scored for fold in self.folds])
        return np.bincount(scored[scored >= 0], minlength=self.n)

    @property
    def is_swapped(self) -> bool:
        """Whether these are three or more folds, each of which trains where it should be scored."""
        trained = np.sort(np.concatenate([fold.trained for fold in self.folds]))
        return len(self.folds) > 2 and np.array_equal(trained, np.arange(self.n))

    @property
    def grouping(self) -> frozenset[frozenset[int]]:
        """Which rows were set aside together, whatever the order."""
        return frozenset(frozenset(fold.set_aside(self.n).tolist()) for fold in self.folds)

    def forbid(self, faulty: Sequence[Ints], mistake: Mistake, happened: str, caption: str) -> None:
        """Fail if any fold has `faulty` rows, and mark them in the diagram.

        In `happened`, `{count}` is their number, `{most}` the most in one fold, and `{n}` is n.
        """
        if most := max(map(len, faulty)):
            count = len(np.unique(np.concatenate(faulty)))
            happened = happened.format(count=count, most=most, n=self.n)
            raise Failure(mistake, happened, self.diagram(faulty, caption))

    def diagram(self, faulty: Iterable[Ints] = (), caption: str = "") -> RowDiagram:
        """`faulty` gives the rows to mark, for each fold in turn."""
        rows = np.arange(min(self.n, MAX_COLUMNS))
        marks = iter(faulty)
        lines = []
        for fold in self.folds[:MAX_LINES]:
            use = among(rows, fold.trained) + 2 * among(rows, fold.scored)
            marked = among(rows, next(marks, rows[:0]))
            lines.append(LETTERS[use + 4 * marked].tobytes().decode())
        if len(self.folds) > MAX_LINES or self.n > MAX_COLUMNS:
            caption = f"{caption} The first {len(lines)} fits and {len(rows)} rows.".strip()
        labels = tuple(f"fold {number + 1}" for number in range(len(lines)))
        return RowDiagram(labels if len(lines) > 1 else ("fit",), tuple(lines), caption)
