"""Public checks of `column_cv_errors`."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Failure,
    Mistake,
    Recorder,
    Rows,
    Run,
    Student,
    Trace,
    check,
    mistakes,
    require,
    rules,
    trace,
    traceable_rows,
)
from foldlab.checks.formulas import agrees
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.run import kind_of

NOT_ONE_COLUMN = Mistake(
    "not_one_column",
    "More than one column",
    "What is the shape of the table that reaches the model?",
)
COLUMN_SKIPPED = Mistake(
    "column_skipped", "A column was not tried", "Does your loop reach every column of this `X`?"
)
COLUMNS_REORDERED = Mistake(
    "columns_reordered",
    "Not in the columns' order",
    "How would a reader know which column an error belongs to?",
)


def errors_of(run: Run, columns: int) -> list[float]:
    """The value, which must hold one number per column."""
    value = run.value
    require(value is not None, mistakes.NO_RETURN, "returned `None`")
    if not isinstance(value, list | np.ndarray):
        raise Failure(mistakes.WRONG_TYPE, f"returned {kind_of(value)}, not a list or array")
    happened = f"returned {kind_of(value)} for {columns} columns"
    require(len(value) == columns, COLUMN_SKIPPED, happened)
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if any(isinstance(item, list) for item in items):
        raise Failure(mistakes.WRONG_TYPE, "returned a sequence, not a number, for a column")
    return [Run(item, []).number() for item in items]


def trace_columns(student: Student, data: Rows, k: int, seed: int) -> list[Trace]:
    """One trace for each column, of the fits that were given it."""
    run = student.call(model=Recorder(), X=data.X, y=data.y, k=k, seed=seed)
    errors = errors_of(run, data.X.shape[1])
    require(run.fits, mistakes.MODEL_UNUSED, "never fitted the model that it was given")
    narrow = [fit for fit in run.fits if fit.X.shape[1] == 1]
    traces = []
    for place, error in enumerate(errors):
        column = Rows(data.X[:, [place]], data.y)
        fits = [fit for fit in narrow if UNKNOWN not in column.find(fit.X)]
        if not fits:
            happened = f"never fitted the model to column {place} alone, as it is in `X`"
            raise Failure(COLUMN_SKIPPED if narrow == run.fits else NOT_ONE_COLUMN, happened)
        traces.append(trace(Run(error, fits), column))
    return traces


def returns_each_loss(traces: list[Trace]) -> None:
    if any(traced.fault for traced in traces):
        values = sorted(traced.value for traced in traces)
        moved = all(map(agrees, values, sorted(traced.right_value for traced in traces)))
        require(not moved, COLUMNS_REORDERED, "returned the right errors in another order")
    for place, traced in enumerate(traces):
        try:
            rules.returns_the_loss(traced)
        except Failure as failure:
            raise Failure(failure.mistake, f"for column {place} {failure.happened}") from failure


@check("column_cv_errors")
def scores_each_column(student: Student, rng: Generator) -> None:
    """It fits the given model to each column alone, and returns a number for each."""
    trace_columns(student, traceable_rows(60, rng, columns=3), k=2, seed=0)


@check("column_cv_errors", points=1, after=scores_each_column)
def cross_validates_each_column(student: Student, rng: Generator) -> Credit:
    """For each column, every row is scored once by a model that trained on the other folds."""
    traces = trace_columns(student, traceable_rows(59, rng, columns=2), k=3, seed=0)
    for traced in traces:
        rules.is_k_fold(traced, 3)
    return Credit(figures=(traces[0].diagram(caption="The fits of the first column."),))


@check("column_cv_errors", points=1, after=cross_validates_each_column)
def lists_the_errors_in_order(student: Student, rng: Generator) -> None:
    """Each number is the mean log loss of its own column."""
    returns_each_loss(trace_columns(student, traceable_rows(60, rng, columns=5), k=2, seed=1))
