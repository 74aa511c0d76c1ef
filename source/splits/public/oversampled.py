"""Public checks of `oversampled_cv_error`."""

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
)
from foldlab.checks.splits import Split, Splits

COPIES_ON_BOTH_SIDES = Mistake(
    "copies_on_both_sides",
    "Scored on copies of training rows",
    "Which rows can be copied into a training set: any, or only its own?",
)
VALIDATION_OVERSAMPLED = Mistake(
    "validation_oversampled",
    "Validation rows oversampled",
    "How common is the rare label in deployment, and how common among the rows that you score?",
)
NOT_OVERSAMPLED = Mistake(
    "not_oversampled",
    "Training rows not oversampled",
    "Which rows does the recipe that you are estimating fit its model to?",
)
WRONG_NUMBER_OF_COPIES = Mistake(
    "wrong_number_of_copies",
    "Labels not equally common",
    "From which rows do you work out how many copies a fold needs?",
)


def rare_rows(n: int, ones: int, rng: Generator) -> Rows:
    return Rows(rng.standard_normal((n, 4)), rng.permutation(np.arange(n) < ones).astype(int))


def trace_oversampled(student: Student, data: Rows, k: int, seed: int) -> Trace:
    return trace(student.call(model=Recorder(), X=data.X, y=data.y, k=k, seed=seed), data)


def oversamples_inside_the_folds(traced: Trace, k: int) -> None:
    leaked = [fold.leaked for fold in traced.folds]
    if all(len(np.unique(fold.trained)) < traced.n for fold in traced.folds):
        count = len(np.unique(np.concatenate(leaked)))
        figure = traced.diagram(leaked, "The marked rows had copies on both sides.")
        happened = f"scored {count} of the rows with a model that had trained on copies of them"
        require(not count, COPIES_ON_BOTH_SIDES, happened, figure)
    rules.holds_out(traced)
    copied = [np.flatnonzero(np.bincount(fold.scored) > 1) for fold in traced.folds]
    if any(map(len, copied)):
        figure = traced.diagram(copied, "The marked rows were scored more than once.")
        raise Failure(VALIDATION_OVERSAMPLED, "put copies among the validation rows", figure)
    rules.has_k_folds(traced, k)
    rules.scores_every_row_once(traced)
    _trains_on_balanced_rows(traced)


def _trains_on_balanced_rows(traced: Trace) -> None:
    y = traced.data.y
    shares = [y[fold.trained].mean() for fold in traced.folds]
    # Whole copies of the rare rows come only near a balance, and are as good as random ones.
    worst = max(shares, key=lambda share: abs(share - 0.5))
    happened = f"trained a model on rows of which {worst:.0%} are labelled 1"
    require(abs(np.mean(shares) - 0.5) < 0.1 and abs(worst - 0.5) < 0.2, NOT_OVERSAMPLED, happened)
    # Drawing all the rare rows afresh, with replacement, is right too, and may miss a few.
    rare = [np.setdiff1d(np.flatnonzero(y), fold.scored) for fold in traced.folds]
    pairs = list(zip(traced.folds, rare, strict=True))
    kept = np.concatenate([np.isin(ones, fold.trained) for fold, ones in pairs]).mean()
    happened = f"trained on only {kept:.0%} of the rare rows outside each fold"
    require(kept > 0.7, mistakes.TRAINING_ROWS_MISSING, happened)
    without_copies = [
        Split(np.concatenate([fold.trained[y[fold.trained] == 0], ones]), fold.scored)
        for fold, ones in pairs
    ]
    rules.trains_on_the_rest(Splits(traced.n, without_copies))
    copied = max(np.count_nonzero(np.bincount(fold.trained) > 1) for fold in traced.folds)
    require(copied > 1, NOT_OVERSAMPLED, "made all of its copies from one row")
    for fold, ones in pairs:
        common, copies = np.bincount(y[fold.trained], minlength=2)
        happened = f"trained a model on {common} rows labelled 0 and {copies} labelled 1"
        require(abs(copies - common) <= len(ones), WRONG_NUMBER_OF_COPIES, happened)


@check("oversampled_cv_error")
def scores_the_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_oversampled(student, rare_rows(80, 19, rng), k=2, seed=0)


@check("oversampled_cv_error", points=2, after=scores_the_model)
def copies_training_rows_only(student: Student, rng: Generator) -> Credit:
    """Each model trains on oversampled rows, and scores original rows that it never saw."""
    traced = trace_oversampled(student, rare_rows(80, 19, rng), k=3, seed=0)
    oversamples_inside_the_folds(traced, 3)
    return Credit(figures=(traced.diagram(),))


@check("oversampled_cv_error", points=1, after=copies_training_rows_only)
def averages_the_folds(student: Student, rng: Generator) -> None:
    """The result is the mean log loss over those folds."""
    rules.returns_the_loss(trace_oversampled(student, rare_rows(160, 38, rng), k=4, seed=1))
