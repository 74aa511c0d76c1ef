"""Public checks of `early_stopping_cv_error`."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Failure,
    Mistake,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    mistakes,
    require,
    rules,
    trace,
    traceable_rows,
)
from foldlab.checks.narrowing import reread, scoring_only
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.splits import Split, Splits
from foldlab.checks.trace import Fold, rounds_of
from simulator.risk import Ints

NO_STOP_ROWS = Mistake(
    "no_stop_rows", "No early stopping", "How does `fit` learn which rows to watch?"
)
STOPPED_ON_SCORED_ROWS = Mistake(
    "stopped_on_scored_rows",
    "Stopped on the scored rows",
    "If a row helps to choose when to stop, can it still judge the model?",
)
STOPPED_ON_FITTED_ROWS = Mistake(
    "stopped_on_fitted_rows",
    "Stopped on the fitted rows",
    "Does the loss on rows that the model is fitted to ever tell it to stop?",
)
STOP_ROWS_REPEATED = Mistake(
    "stop_rows_repeated", "Stop rows drawn twice", "Can your draw pick the same row again?"
)
WRONG_STOP_SHARE = Mistake(
    "wrong_stop_share", "Wrong number of stop rows", "Of which rows is `stop_fraction` a share?"
)


def trace_stopping(student: Student, data: Rows, share: float, k: int, seed: int) -> Trace:
    run = student.call(model=Recorder(), X=data.X, y=data.y, stop_fraction=share, k=k, seed=seed)
    traced = trace(run, data)
    asked = rounds_of(run, data)[0]
    if traced.is_exact or not all("X_stop" in fold.fit.options for fold in asked):
        return traced
    # A model may be asked about all rows, its stop rows too, and scored on the others.
    folds = [scoring_only(f, np.setdiff1d(f.scored, stop_rows(f, data))) for f in asked]
    return reread(traced, folds)


def stop_rows(fold: Fold, data: Rows) -> Ints:
    given = fold.fit.options.get("X_stop"), fold.fit.options.get("y_stop")
    happened = "scored a model that was fitted without `X_stop` and `y_stop`"
    require(all(option is not None for option in given), NO_STOP_ROWS, happened)
    happened = "gave the model stop rows that are not rows of `X`"
    try:
        X, y = (np.array(option, dtype=float) for option in given)
    except (TypeError, ValueError) as error:
        raise Failure(mistakes.OTHER_DATA, happened) from error
    require(X.ndim == 2 and len(X), mistakes.OTHER_DATA, happened)
    rows = data.find(X)
    require(UNKNOWN not in rows, mistakes.OTHER_DATA, happened)
    happened = "gave the model stop rows with other rows' labels"
    require(np.array_equal(y.ravel(), data.y[rows]), mistakes.LABELS_MISMATCHED, happened)
    return rows


def stops_on_rows_of_its_own(traced: Trace, share: float, k: int) -> Splits:
    """Judges the splits, and returns them with the stop rows among the training rows."""
    rules.holds_out(traced)
    pairs = [(fold, stop_rows(fold, traced.data)) for fold in traced.folds]
    splits = Splits(traced.n, [Split(np.r_[f.trained, stop], f.scored) for f, stop in pairs])
    for mistake, use, shared in (
        (STOPPED_ON_SCORED_ROWS, "scored", [np.intersect1d(s, f.scored) for f, s in pairs]),
        (STOPPED_ON_FITTED_ROWS, "fitted", [np.intersect1d(s, f.trained) for f, s in pairs]),
    ):
        if most := max(map(len, shared)):
            figure = splits.diagram(shared, f"The marked rows were stop rows, and {use} too.")
            raise Failure(mistake, f"stopped a model on {most} of the rows that it {use}", figure)
    for _, stop in pairs:
        distinct = len(np.unique(stop))
        happened = f"stopped on {len(stop)} rows, of which only {distinct} are different"
        require(distinct == len(stop), STOP_ROWS_REPEATED, happened)
    rules.is_k_fold(splits, k)
    for fold, stop in pairs:
        training = len(fold.trained) + len(stop)
        happened = f"stopped on {len(stop)} of a fold's {training} training rows"
        require(abs(len(stop) - share * training) <= 1 + 1e-9, WRONG_STOP_SHARE, happened)
    return splits


@check("early_stopping_cv_error")
def scores_the_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_stopping(student, traceable_rows(60, rng), 0.2, k=2, seed=0)


@check("early_stopping_cv_error", points=2, after=scores_the_model)
def keeps_three_parts_apart(student: Student, rng: Generator) -> Credit:
    """Each fold has rows to fit, rows to stop on and rows to score, and no row does two jobs."""
    traced = trace_stopping(student, traceable_rows(74, rng), 0.2, k=3, seed=0)
    splits = stops_on_rows_of_its_own(traced, 0.2, 3)
    return Credit(figures=(splits.diagram(caption="Stop rows are drawn as training rows."),))


@check("early_stopping_cv_error", points=1, after=keeps_three_parts_apart)
def averages_the_folds(student: Student, rng: Generator) -> None:
    """The result is the mean log loss over those folds."""
    rules.returns_the_loss(trace_stopping(student, traceable_rows(80, rng), 0.25, k=4, seed=1))
