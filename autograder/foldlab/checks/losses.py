"""The losses and scores that questions ask for, each with the ones that it is mistaken for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldlab.checks import mistakes
from foldlab.results import Mistake
from simulator.risk import CLIP, Floats, Ints, expected_losses

Labels = NDArray[Any]
RowLoss = Callable[[Labels, Floats], Floats]  # labels, model outputs -> one loss per row

# The ways to make one number of several folds, each with its words for feedback.
AVERAGES = {
    "folds": "the plain mean of each fold's {}",
    "folds_by_size": "the mean of each fold's {}, weighted by the folds' sizes",
    "pooled": "the {} of all the folds' predictions together",
    "rows": "the mean over rows of each row's mean {}",
}


class Outcome(NamedTuple):
    """What a loss is computed from."""

    y: Labels
    output: Floats  # a prediction, the probability of class 1, or a column for each of 3+ classes
    weights: Floats | None = None
    rows: Ints | None = None  # their places in the data; without them, no row is in two folds


@dataclass(frozen=True, eq=False)
class Loss:
    """A mean of one number per row. See `metric` for a function of a whole fold."""

    name: str
    of_rows: RowLoss
    mistaken_for: tuple[tuple[Mistake, "Loss"], ...] = ()  # feedback says "which is the {name}"
    power: float = 1.0  # applied to the mean over rows: 0.5 makes a root
    of_fold: Callable[[Outcome], float] | None = None  # takes the place of `of_rows`
    weights: Floats | None = None  # one for each row of the data
    higher_is_better: bool = False
    averages: tuple[str, ...] = ("folds", "folds_by_size", "pooled")  # those that are right

    def mean(self, outcome: Outcome) -> float:
        """The loss of one fold, before any root is taken."""
        if self.of_fold:
            return self.of_fold(outcome)
        losses = self.of_rows(outcome.y, outcome.output)
        if outcome.weights is None:
            return float(losses.sum() / len(losses))
        return float(losses @ outcome.weights / outcome.weights.sum())

    def weighted(self, weights: Floats) -> "Loss":
        return replace(self, name=f"weighted {self.name}", weights=weights)

    def averaged(self, *ways: str) -> "Loss":
        """With only these ways of `AVERAGES` right. Feedback quotes the first one's value."""
        if not ways or not all(way in tuple(AVERAGES) for way in ways):
            raise ValueError(f"`averaged` takes one or more of {list(AVERAGES)}, not {list(ways)}")
        if "rows" in ways and self.of_fold:
            raise ValueError(f'a single row has no {self.name}, so it cannot be averaged by "rows"')
        return replace(self, averages=ways)


def predicted_classes(output: Floats) -> Ints:
    return np.asarray(output > 0.5 if output.ndim == 1 else output.argmax(axis=1), dtype=np.int64)


def certain_of(classes: Labels, like: Floats) -> Floats:
    """The output of a model that is sure of these classes."""
    return classes.astype(float) if like.ndim == 1 else np.eye(like.shape[1])[classes.astype(int)]


def metric(
    name: str,
    function: Callable[..., float],
    *,
    of_classes: bool = False,
    higher_is_better: bool = True,
) -> Loss:
    """Any `function(y, predictions)` of a whole fold, such as those of `sklearn.metrics`.

    A classifier's predictions are its probabilities, or its predicted classes if `of_classes`.
    """

    def on(name: str, prepare: Callable[[Floats], Labels]) -> Loss:
        def of_fold(outcome: Outcome) -> float:
            options = {} if outcome.weights is None else {"sample_weight": outcome.weights}
            try:
                return float(function(outcome.y, prepare(outcome.output), **options))
            except ValueError:  # a student's fold may not suit it: AUC needs both classes
                return np.nan

        return Loss(
            name,
            lambda y, _: np.full(len(y), np.nan),
            of_fold=of_fold,
            higher_is_better=higher_is_better,
        )

    if of_classes:
        return on(name, predicted_classes)
    others = (
        (mistakes.WRONG_COLUMN, on(f"{name} with the two classes swapped", lambda q: 1 - q)),
        (mistakes.HARD_LABELS, on(f"{name} of the predicted classes", _hardened)),
    )
    return replace(on(name, lambda output: output), mistaken_for=others)


def _hardened(q: Floats) -> Floats:
    return certain_of(predicted_classes(q), q)


def _log_losses(y: Labels, q: Floats) -> Floats:
    if q.ndim == 1:
        return expected_losses(y, q)
    return np.asarray(-np.log(q[np.arange(len(y)), y.astype(int)].clip(min=CLIP)))


def _errors(y: Labels, q: Floats) -> Floats:
    return np.asarray(predicted_classes(q) != y, dtype=float)


def _squares(y: Labels, q: Floats) -> Floats:
    return np.asarray((y - q) ** 2 if q.ndim == 1 else ((certain_of(y, q) - q) ** 2).sum(axis=1))


def _auc(y: Labels, q: Floats, sample_weight: Floats | None = None) -> float:
    """The chance that a row of class 1 is ranked above a row of class 0."""
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    ones, zeros = y == 1, y == 0
    if not (ones.any() and zeros.any()):
        return np.nan
    above = (1 + np.sign(q[ones][:, None] - q[zeros])) / 2
    return float(
        weights[ones] @ above @ weights[zeros] / (weights[ones].sum() * weights[zeros].sum())
    )


def _in_base(base: int) -> Loss:
    return Loss(f"log loss in base {base}", lambda y, q: _log_losses(y, q) / np.log(base))


def _of_classes(clip: float) -> Loss:
    return Loss(
        "log loss of predictions that are 0 or 1", lambda y, q: _errors(y, q) * -np.log(clip)
    )


def _others(*losses: Loss) -> tuple[tuple[Mistake, Loss], ...]:
    return tuple((mistakes.WRONG_LOSS, loss) for loss in losses)


_LOG_LOSS = Loss("log loss", _log_losses)
_ERRORS = Loss("misclassification rate", _errors)
_ACCURACY = Loss("accuracy", lambda y, q: 1 - _errors(y, q), higher_is_better=True)
_BRIER = Loss("mean squared error of the probabilities", _squares)
_OTHER_COLUMN = Loss("log loss with the two classes swapped", lambda y, q: _log_losses(y, 1 - q))
_SWAPPED = Loss(
    "log loss with the truth and the prediction swapped",
    lambda y, q: expected_losses(q, y) if q.ndim == 1 else np.full(len(y), np.nan),
)

LOG_LOSS = replace(
    _LOG_LOSS,
    mistaken_for=(
        (mistakes.WRONG_COLUMN, _OTHER_COLUMN),
        (mistakes.SWAPPED_ARGUMENTS, _SWAPPED),
        *((mistakes.WRONG_LOG_BASE, _in_base(base)) for base in (2, 10)),
        *((mistakes.HARD_LABELS, _of_classes(clip)) for clip in (2.0**-52, 1e-15, 1e-12)),
        *_others(_ERRORS, _ACCURACY, _BRIER),
    ),
)
MISCLASSIFICATION = replace(_ERRORS, mistaken_for=_others(_ACCURACY, _BRIER, _LOG_LOSS))
ACCURACY = replace(_ACCURACY, mistaken_for=_others(_ERRORS, _BRIER, _LOG_LOSS))
_AUC = metric("AUC", _auc)
AUC = replace(_AUC, mistaken_for=(*_AUC.mistaken_for, *_others(_ACCURACY, _LOG_LOSS)))
RMSE = Loss(
    "RMSE",
    _squares,
    _others(
        Loss("mean squared error, with no root", _squares),
        Loss("mean absolute error", lambda y, q: np.abs(y - q)),
    ),
    power=0.5,
)
