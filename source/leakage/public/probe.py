"""Finds a leak before the model without knowing the step: change rows, and see what moves."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import Failure, Student, Trace
from foldlab.checks.trace import Fold
from foldlab.results import RowDiagram
from simulator.risk import Floats, Ints

from . import faults
from .case import StepCase


def require_refitted(traced: Trace) -> None:
    """Some row must reach the model as different numbers in different folds."""
    tables = [_table(fold, np.arange(traced.n)) for fold in traced.folds]
    if all(_same(tables[0], table) for table in tables[1:]):
        caption = "One version of the step served all folds, so the marked rows could shape it."
        raise Failure(
            faults.STEP_FITTED_ONCE,
            "prepared each row in the same way in every fold, although the training rows differ",
            traced.diagram([fold.scored for fold in traced.folds], caption),
        )


def require_sealed(
    student: Student, case: StepCase, seed: int, traced: Trace, fold: Fold, rng: Generator
) -> None:
    """Changing the fold's validation rows moves no training row, nor the one that is left alone."""
    witness, changed = fold.scored[:1], fold.scored[1:]
    after = _call_again(student, case.disturbed(changed, int(witness[0]), rng), seed, fold)
    suspects = [
        (fold.trained, faults.STEP_SAW_VALIDATION, "the model's training rows"),
        (witness, faults.STEP_REFITTED, "the fold's one other validation row"),
    ]
    for rows, mistake, what in suspects:
        if after is None or _same(_table(fold, rows), _table(after, rows)):
            continue
        # A step with a shuffle of its own, as in TargetEncoder, moves with no change at all.
        control = _call_again(student, case, seed, fold)
        if control and _same(_table(fold, rows), _table(control, rows)):
            happened = (
                f"was called again with {len(changed)} validation rows of one fold changed, "
                f"and then prepared {what} differently"
            )
            raise Failure(mistake, happened, marked(traced, fold, changed, "were changed"))


def marked(traced: Trace, fold: Fold, rows: Ints, what: str) -> RowDiagram:
    """The diagram with some rows of one fold marked."""
    marks = [rows if other is fold else rows[:0] for other in traced.folds]
    return traced.diagram(marks, f"The marked rows {what}.")


def _call_again(student: Student, case: StepCase, seed: int, fold: Fold) -> Fold | None:
    """The same fold in a new call; None if the folds do not repeat, which another check judges."""
    folds = case.read(case.call(student, seed)).folds
    return next((other for other in folds if set(other.trained) == set(fold.trained)), None)


def _table(fold: Fold, rows: Ints) -> Floats:
    """These rows as they reached the model, with NaN for any that did not."""
    ids, given = np.concatenate([fold.trained, fold.scored]), np.vstack([fold.fit.X, fold.X])
    table = np.full((max(ids.max(), rows.max()) + 1, given.shape[1]), np.nan)
    table[ids] = given
    return table[rows]


def _same(one: Floats, other: Floats) -> bool:
    return one.shape == other.shape and np.allclose(one, other, 1e-4, 1e-4, equal_nan=True)
