"""Cases for the question that standardises the columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from foldlab.checks import Rows, Trace, require
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.run import Fit
from simulator.risk import Floats, Ints

from . import faults
from .case import StepCase

NEAR = 1e-3  # neighbours in the first column are 0.4 or more apart
FEWEST_TO_PLACE = 6  # fewer values than this fit the first column in many ways


@dataclass(frozen=True, eq=False)
class Scaling(StepCase):
    """The first column's uneven gaps survive any shift and stretch, and so name the rows."""

    prepared = "the columns of `X`, each shifted and stretched"

    @classmethod
    def draw(cls, rng: Generator, n: int = 61, columns: int = 3, k: int = 3) -> Self:
        spreads = np.exp(rng.uniform(-1, 4, columns))
        spreads[-1] = 0.1  # so that a constant in the divisor must be small to be harmless
        X = spreads * (rng.exponential(size=(n, columns)) + rng.uniform(-4, 4, columns))
        X[:, 0] = rng.permutation(n) + rng.uniform(0.2, 0.8, n)
        return cls(Rows(X, rng.permutation(np.arange(n) % 2)), k)

    def identify(self, fit: Fit, X: Floats) -> Ints:
        for trained, values in zip(fit.X.T, X.T, strict=True):
            for line in (self._line(source) for source in (trained, values)):
                if line and UNKNOWN not in (rows := self._nearest(np.polyval(line, values))):
                    return rows
        return np.full(len(X), UNKNOWN)

    def require_folds(self, traced: Trace) -> None:
        """A clipped value is a training row's, and must not be reported as that row's leak."""
        for fold in traced.folds:
            same = fold.X[:, None] == fold.fit.X
            borrowed = same.any(axis=2) & ~same.all(axis=2)
            happened = "replaced some of a validation row's values with a training row's"
            require(not (len(fold.leaked) and borrowed.any()), faults.WRONG_STEP, happened)
        super().require_folds(traced)

    def _line(self, values: Floats) -> tuple[float, float] | None:
        """The slope and intercept that carry `values` back into the first column, if any do."""
        values, marks = np.unique(values), np.sort(self.data.X[:, 0])
        if not FEWEST_TO_PLACE <= len(values) <= len(marks) or not np.isfinite(values).all():
            return None
        # The smallest and the largest are some two of the marks; the others rule pairs out.
        low, high = np.triu_indices(len(marks), len(values) - 1)
        slopes = (marks[high] - marks[low]) / (values[-1] - values[0])
        intercepts = marks[low] - slopes * values[0]
        for some in (values[len(values) // 2, None], values):
            fits = (self._nearest(slopes[:, None] * some + intercepts[:, None]) >= 0).all(axis=1)
            slopes, intercepts = slopes[fits], intercepts[fits]
        return (slopes[0], intercepts[0]) if len(slopes) else None

    def _nearest(self, values: Floats) -> Ints:
        marks = self.data.X[:, 0]
        order = np.argsort(marks)
        rows = order[np.minimum(np.searchsorted(marks[order], values - NEAR), len(marks) - 1)]
        return np.where(np.abs(marks[rows] - values) <= NEAR, rows, UNKNOWN)

    def disturbed(self, rows: Ints, witness: int, rng: Generator) -> Self:
        X = self.data.X.copy()
        X[rows, 1:] += 10 * X[:, 1:].std(axis=0) * rng.exponential(size=X[rows, 1:].shape)
        return self.with_features(X)
