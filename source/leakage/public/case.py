"""One small dataset on which to call an answer, and the way to read what it did."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    Failure,
    Recorder,
    Rows,
    Run,
    Student,
    Trace,
    mistakes,
    require,
    rules,
    trace,
)
from foldlab.checks.losses import Loss
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.run import Fit
from foldlab.checks.splits import Splits
from foldlab.sandbox.recorder import Recording
from simulator.risk import Floats, Ints

from . import faults


@dataclass(frozen=True, eq=False)
class Case:
    """Folds have 20 rows or more, so that a shuffle all but never leaves one with one label."""

    data: Rows
    k: int

    loss: ClassVar[Loss] = LOG_LOSS
    recorder: ClassVar[type[Recording]] = Recorder

    def call(self, student: Student, seed: int, learner: object = None) -> Run:
        model, X, y = self.recorder(learner), self.data.X, self.data.y
        return student.call(model=model, X=X, y=y, **self.extras(), k=self.k, seed=seed)

    def extras(self) -> dict[str, object]:
        """The arguments between `y` and `k`."""
        return {}

    def identify(self, fit: Fit, X: Floats) -> Ints:
        return self.data.find(X)

    def read(self, run: Run) -> Trace:
        return trace(run, self.data, self.loss, identify=self.identify)

    def splits(self, traced: Trace) -> Splits:
        return traced

    def cross_validate(self, student: Student, seed: int) -> Trace:
        """Call the answer, which must do K-fold cross-validation."""
        traced = self.read(self.call(student, seed))
        self.require_folds(traced)
        rules.keeps_labels(traced)
        return traced

    def require_folds(self, traced: Trace) -> None:
        rules.is_k_fold(traced, self.k)


@dataclass(frozen=True, eq=False)
class StepCase(Case):
    """A case for a question in which a step prepares the columns before the model gets them."""

    prepared: ClassVar[str]  # what the model should get, for feedback

    @property
    def width(self) -> int:
        """How many columns the model should get."""
        return len(self.data.X.T)

    def read(self, run: Run) -> Trace:
        try:
            return super().read(run)
        except Failure as failure:
            happened = f"gave the model numbers that are not {self.prepared}"
            require(failure.mistake != mistakes.OTHER_DATA, faults.WRONG_STEP, happened)
            raise

    def require_folds(self, traced: Trace) -> None:
        super().require_folds(traced)
        for fold in traced.folds:
            given, raw = fold.fit.X, self.data.X[fold.trained]
            untouched = given.shape == raw.shape and np.allclose(given, raw)
            require(not untouched, faults.STEP_DROPPED, "gave the model `X` just as it came")
            happened = f"gave the model {given.shape[1]} columns, not {self.width}"
            require(given.shape[1] == self.width, faults.WRONG_FEATURE_COUNT, happened)

    def disturbed(self, rows: Ints, witness: int, rng: Generator) -> Self:
        """This case with `rows` changed, in a way that moves any step that looks at them."""
        raise NotImplementedError

    def with_features(self, X: Floats) -> Self:
        return replace(self, data=Rows(X, self.data.y))


@dataclass(frozen=True, eq=False)
class CellCase(StepCase):
    """No two cells of X are equal, so a value that reaches the model names its row and column."""

    @cached_property
    def _cells(self) -> tuple[Floats, Ints]:
        order = np.argsort(self.data.X, axis=None)
        return self.data.X.ravel()[order], order

    def locate(self, X: Floats) -> tuple[Ints, Ints]:
        """The row and the column of the data that each cell comes from, or UNKNOWN."""
        values, order = self._cells
        X = X.astype(np.float32)
        at = np.minimum(np.searchsorted(values, X), len(values) - 1)
        rows, columns = np.divmod(order[at], self.data.X.shape[1])
        found = values[at] == X
        return np.where(found, rows, UNKNOWN), np.where(found, columns, UNKNOWN)

    def identify(self, fit: Fit, X: Floats) -> Ints:
        rows, _ = self.locate(X)
        ids: Ints = rows.max(axis=1)
        agreed = ((rows == ids[:, None]) | (rows == UNKNOWN)).all(axis=1)
        return np.where(agreed, ids, UNKNOWN)


def distinct_cells(X: Floats) -> Floats:
    """X, nudged so that its cells all differ and a trip through float32 changes none."""
    cells = X.astype(np.float32).ravel()
    order = np.argsort(cells)
    values = cells[order]
    while (tied := np.flatnonzero(values[1:] <= values[:-1])).size:
        values[tied + 1] = np.nextafter(values[tied], np.float32(np.inf))
    cells[order] = values
    return cells.reshape(X.shape).astype(float)
