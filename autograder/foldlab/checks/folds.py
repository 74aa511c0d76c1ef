"""Reads a call's record: each fit, with the rows that it trained on and those that it predicted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldlab.checks import mistakes
from foldlab.checks.losses import Loss, Outcome
from foldlab.checks.rows import UNKNOWN, Rows, among
from foldlab.checks.run import Fit, Run
from foldlab.checks.splits import Split
from foldlab.checks.verdict import require
from simulator.risk import Floats, Ints

# Given a fit and a matrix that reached it, says which row of the data each of its rows is.
Identify = Callable[[Fit, Floats], Ints]


@dataclass(frozen=True, eq=False)
class Fold(Split):
    fit: Fit
    X: Floats  # the scored rows, as they reached the model
    output: Floats
    batch: Ints  # for each scored row, which of the fit's predictions it was in
    data: Rows
    loss: Loss

    @cached_property
    def outcome(self) -> Outcome:
        weights = None if self.loss.weights is None else self.loss.weights[self.scored]
        return Outcome(self.data.y[self.scored], self.output, weights, self.scored)

    @cached_property
    def losses(self) -> Floats:
        return self.loss.of_rows(self.data.y[self.scored], self.output)

    @cached_property
    def given(self) -> Ints:
        """The rows that `fit` got in any argument, such as those to stop early on."""
        tables = [o for o in self.fit.options.values() if isinstance(o, np.ndarray) and o.ndim == 2]
        return np.concatenate([self.trained, *(self.data.find(table) for table in tables)])

    @property
    def uses_every_row(self) -> bool:
        n = len(self.data)
        if len(self.given) + len(self.scored) < n:
            return False
        return bool(among(np.arange(n), np.concatenate([self.given, self.scored])).all())

    def only(self, at: Ints | NDArray[np.bool_]) -> "Fold":
        """With only some of its predictions: `at` indexes `scored`."""
        if isinstance(at, np.ndarray) and at.dtype == bool and at.all():
            return self
        scored, X, output, batch = self.scored[at], self.X[at], self.output[at], self.batch[at]
        return replace(self, scored=scored, X=X, output=output, batch=batch)

    def held_out(self) -> "Fold":
        return self._new_part or self

    @cached_property
    def _new_part(self) -> "Fold | None":
        """None if all of it is new."""
        was_given = among(self.scored, self.given)
        return self.only(~was_given) if was_given.any() else None

    def asked_once(self) -> "Fold":
        """A row that was predicted again later counts once. Copies within one table all count."""
        if not len(self.batch) or self.batch[0] == self.batch[-1]:
            return self
        _, first, which = np.unique(self.scored, return_index=True, return_inverse=True)
        return self.only(self.batch == self.batch[first][which])


def predictions_of(run: Run, data: Rows, loss: Loss, identify: Identify | None) -> list[Fold]:
    """Each fit with all that it predicted. Fits to the same data count as one."""
    require(run.fits, mistakes.MODEL_UNUSED, "never fitted the model that it was given")
    asked: dict[bytes, tuple[Fit, list[Floats]]] = {}
    for fit in run.fits:
        for prediction in fit.predictions:
            asked.setdefault(fit.key, (fit, []))[1].append(prediction.X)
    require(asked, mistakes.MODEL_UNUSED, "never asked the given model for a prediction")
    folds = []
    for fit, tables in asked.values():
        X = np.concatenate(tables)
        trained = identify(fit, fit.X) if identify else data.find(fit.X)
        scored = np.concatenate([identify(fit, t) for t in tables]) if identify else data.find(X)
        batch = np.arange(len(tables)).repeat([len(table) for table in tables])
        if UNKNOWN in trained:  # work on other data may be only for a print
            continue
        fold = Fold(trained, scored, fit, X, fit.output(X), batch, data, loss)
        if UNKNOWN in scored:
            fold = fold.only(~among(batch, batch[scored == UNKNOWN]))
        if len(fold.scored):
            folds.append(fold)
    require(folds, mistakes.OTHER_DATA, "gave the model rows that are not rows of `X`")
    return folds


def held_out(folds: Sequence[Fold]) -> list[Fold]:
    """Each fit with the rows that were new to it, if it predicted any."""
    parts = (fold.held_out().asked_once() for fold in folds)
    return [part for part in parts if len(part.scored)]


def rounds(folds: Sequence[Fold]) -> Iterator[list[Fold]]:
    """Tells cross-validations apart: each fold joins the first round that lacks all of its rows."""
    found: list[tuple[set[int], list[Fold]]] = []
    for fold in folds:
        rows = set(fold.scored.tolist())
        if not (joined := next((each for each in found if each[0].isdisjoint(rows)), None)):
            found.append(joined := (set(), []))
        joined[0].update(rows)
        joined[1].append(fold)
    return (members for _, members in found)
