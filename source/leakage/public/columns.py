"""Cases for the two questions that keep some of the columns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from foldlab.checks import MISCLASSIFICATION, RMSE, Failure, RegressionRecorder, Rows, Run, Trace
from foldlab.checks.run import Fit
from simulator.risk import Floats, Ints

from .case import CellCase, distinct_cells


@dataclass(frozen=True, eq=False)
class Selection(CellCase):
    n_features: int

    loss = MISCLASSIFICATION
    prepared = "some of the columns of `X`, with their values unchanged"

    @classmethod
    def draw(
        cls, rng: Generator, n: int = 61, columns: int = 70, keep: int = 4, k: int = 3
    ) -> Self:
        """Given more columns than rows, each row spoils one otherwise excellent column.

        Those columns are useless over all rows and the best once that row is held out. So no
        two folds should choose alike, and even a generous shortlist from all rows loses them.
        """
        y = cls.outcomes(n, rng)
        signal = (y - y.mean()) / y.std()
        # Noise that varies with y sets the F statistic apart from its near relatives.
        X = rng.normal(0, np.exp(np.outer(signal, rng.uniform(-0.4, 0.4, columns))))
        if columns > n:
            spoiled = rng.permutation(columns)[:n]
            X[:, spoiled] += 1.5 * signal[:, None]
            X[np.arange(n), spoiled] -= signal @ X[:, spoiled] / signal
        spreads = rng.choice([-1, 1], columns) * np.exp(rng.uniform(-1.5, 1.5, columns))
        return cls(Rows(distinct_cells(spreads * (X + rng.uniform(-3, 3, columns))), y), k, keep)

    @staticmethod
    def outcomes(n: int, rng: Generator) -> NDArray[Any]:
        return rng.permutation(np.arange(n) % 5 < 2).astype(int)

    @property
    def width(self) -> int:
        return self.n_features

    def extras(self) -> dict[str, object]:
        return {"n_features": self.n_features}

    def read(self, run: Run) -> Trace:
        """Error rates often tie: a broken estimate that is only printed may equal the result."""
        fits = [fit for fit in run.fits if fit.predictions]
        for aside in self._rounds_on_fixed_columns(fits):
            with suppress(Failure):
                rest = super().read(Run(run.value, [fit for fit in fits if fit not in aside]))
                if not rest.fault and len(rest.folds) == self.k:
                    return rest
        return super().read(run)

    def _rounds_on_fixed_columns(self, fits: list[Fit]) -> Iterator[list[Fit]]:
        """k fits that all got the same columns, in a loop of their own or in turns with others."""
        if len(fits) < 2 * self.k:
            return
        columns = [frozenset(self.locate(fit.X[:1])[1].flat) for fit in fits]
        for step in (1, 2):
            for start in range(len(fits) - step * (self.k - 1)):
                window = slice(start, start + step * self.k, step)
                if len(set(columns[window])) == 1:
                    yield fits[window]

    def disturbed(self, rows: Ints, witness: int, rng: Generator) -> Self:
        X: Floats = self.data.X.copy()
        X[rows] = 1000 * rng.standard_normal(X[rows].shape)
        return self.with_features(distinct_cells(X))


@dataclass(frozen=True, eq=False)
class Screening(Selection):
    loss = RMSE
    recorder = RegressionRecorder

    @staticmethod
    def outcomes(n: int, rng: Generator) -> NDArray[Any]:
        # None is near the mean, where no value of a column could spoil a correlation.
        sides = rng.permutation(np.arange(n) % 2 * 2 - 1)
        return np.asarray(4 + sides * rng.uniform(1, 3, n))
