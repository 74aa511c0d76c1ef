"""Public checks of `weighted_cv_error`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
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
from foldlab.checks.formulas import Fault, agrees, wrong_values
from foldlab.checks.partitions import partitions
from foldlab.checks.trace import Fold, all_folds
from simulator.risk import Floats

WEIGHTED_FIT = Mistake(
    "weighted_fit", "Weights used in fitting", "Was the model that we deploy fitted with weights?"
)
WEIGHTS_IGNORED = Mistake(
    "weights_ignored", "Weights ignored", "Where do the weights enter your result?"
)
WEIGHTS_NOT_NORMALISED = Mistake(
    "weights_not_normalised",
    "Not divided by the weights' sum",
    "Should your result change if every weight is doubled?",
)
WRONG_WEIGHTING = Mistake(
    "wrong_weighting",
    "Not the weighted mean",
    "Is each row's log loss multiplied by that same row's weight?",
)


def trace_weighted(student: Student, data: Rows, weights: Floats, k: int, seed: int) -> Trace:
    """Like `trace`, where the right value is a weighted loss."""
    run = student.call(model=Recorder(), X=data.X, y=data.y, weights=weights, k=k, seed=seed)
    plain = trace(run, data)
    runs = [plain.folds, *partitions(all_folds(run, data), range(len(data)), k)]
    for folds in runs:
        if any(agrees(plain.value, right) for right in _right_values(folds, weights)):
            return Trace(len(data), folds, data, LOG_LOSS, plain.value, None)
    slips = _wrong_values(plain.folds, data, weights)
    unexplained = Fault(WRONG_WEIGHTING, "not the weighted loss of its own predictions")
    fault = next((fault for value, fault in slips if agrees(plain.value, value)), unexplained)
    return Trace(len(data), plain.folds, data, LOG_LOSS, plain.value, fault)


def _totals(folds: Sequence[Fold], weights: Floats) -> Floats:
    """Three rows: each fold's weighted loss in total, its weight and its size."""
    return np.transpose(
        [(f.losses @ weights[f.scored], weights[f.scored].sum(), len(f.scored)) for f in folds]
    )


def _right_values(folds: Sequence[Fold], weights: Floats) -> list[float]:
    loss, weight, size = _totals(folds, weights)
    return [
        loss.sum() / weight.sum(),
        (loss / weight).mean(),
        np.average(loss / weight, weights=size),
        (loss / size).mean() / weights.mean(),
    ]


def _wrong_values(
    folds: Sequence[Fold], data: Rows, weights: Floats
) -> Iterator[tuple[float, Fault]]:
    for value in _right_values(folds, np.ones(len(data))):
        yield value, Fault(WEIGHTS_IGNORED, "the unweighted loss")
    loss, weight, size = _totals(folds, weights)
    for value in (loss.sum(), loss.mean(), loss.sum() / size.sum(), (loss / size).mean()):
        yield value, Fault(WEIGHTS_NOT_NORMALISED, "on the scale of the weights")
    for value in _right_values(folds, weights):
        yield -value, Fault(mistakes.SIGN_FLIPPED, "minus the weighted loss")
    yield loss[-1] / weight[-1], Fault(mistakes.LAST_FOLD_ONLY, "the last fold's loss alone")
    yield (loss / weight).sum(), Fault(mistakes.SUM_FOR_MEAN, "the sum of the folds' losses")
    yield from wrong_values([(data.y[fold.scored], fold.output) for fold in folds], LOG_LOSS)


def fits_without_weights(traced: Trace, k: int) -> None:
    weighted = any("sample_weight" in fold.fit.options for fold in traced.folds)
    require(not weighted, WEIGHTED_FIT, "passed `sample_weight` to `fit`")
    rules.is_k_fold(traced, k)


def returns_the_weighted_loss(traced: Trace) -> None:
    rules.keeps_labels(traced)
    if fault := traced.fault:
        raise Failure(fault.mistake, f"returned {traced.value:.4f}, which is {fault.description}")


@check("weighted_cv_error")
def scores_the_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_weighted(student, traceable_rows(60, rng), rng.choice([0.5, 8.5], 60), k=2, seed=0)


@check("weighted_cv_error", points=1, after=scores_the_model)
def cross_validates_the_plain_model(student: Student, rng: Generator) -> Credit:
    """Every row is scored once, by a model fitted without weights to the other folds."""
    traced = trace_weighted(student, traceable_rows(59, rng), rng.choice([0.5, 8.5], 59), 3, 0)
    fits_without_weights(traced, 3)
    return Credit(figures=(traced.diagram(),))


@check("weighted_cv_error", points=2, after=cross_validates_the_plain_model)
def weights_the_losses(student: Student, rng: Generator) -> None:
    """The result is the weighted mean log loss over those folds."""
    weights = rng.choice([0.5, 8.5], 80)
    returns_the_weighted_loss(trace_weighted(student, traceable_rows(80, rng), weights, 4, 1))
