"""Public checks of `training_error`."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Mistake,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    require,
    rules,
    trace,
    traceable_rows,
)

ROWS_HELD_OUT = Mistake(
    "rows_held_out", "Rows held out", "Which rows does training error fit, and which score?"
)


def trace_training(student: Student, data: Rows) -> Trace:
    return trace(student.call(model=Recorder(), X=data.X, y=data.y), data, single=True)


def fits_and_scores_all(traced: Trace) -> None:
    every_row = np.arange(traced.n)
    unfitted = [np.setdiff1d(every_row, fold.trained) for fold in traced.folds]
    figure = traced.diagram(unfitted, "The marked rows were not trained on.")
    happened = f"trained on only {traced.n - len(unfitted[0])} of the {traced.n} rows"
    require(not any(map(len, unfitted)), ROWS_HELD_OUT, happened, figure)
    rules.scores_every_row_once(traced)
    rules.trains_on_the_rest(traced)


@check("training_error")
def scores_its_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_training(student, traceable_rows(20, rng))


@check("training_error", points=1, after=scores_its_model)
def uses_every_row_for_both(student: Student, rng: Generator) -> Credit:
    """The model is fitted on every row, and scored on the same rows."""
    traced = trace_training(student, traceable_rows(20, rng))
    fits_and_scores_all(traced)
    return Credit(figures=(traced.diagram(),))


@check("training_error", points=1, after=scores_its_model)
def is_the_training_loss(student: Student, rng: Generator) -> None:
    """The result is the log loss of those predictions."""
    rules.returns_the_loss(trace_training(student, traceable_rows(21, rng)))
