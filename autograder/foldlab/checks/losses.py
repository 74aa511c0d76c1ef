"""The losses that questions ask for, each with the slips that students make in computing it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldlab.checks import mistakes
from foldlab.results import Mistake
from simulator.risk import Floats, expected_losses

RowLoss = Callable[[Floats, Floats], Floats]  # labels, model outputs -> one loss per row


@dataclass(frozen=True)
class Slip:
    mistake: Mistake
    description: str  # follows "which is"
    of_rows: RowLoss


@dataclass(frozen=True)
class Loss:
    name: str
    of_rows: RowLoss
    slips: tuple[Slip, ...] = ()
    power: float = 1.0  # applied to the mean over rows: 0.5 makes a root


def _errors(y: Floats, q: Floats) -> Floats:
    return np.asarray((q > 0.5) != y, dtype=float)


def _squares(y: Floats, q: Floats) -> Floats:
    return (y - q) ** 2


def _rescaled(base: float) -> RowLoss:
    return lambda y, q: expected_losses(y, q) / np.log(base)


def _of_classes(clip: float) -> RowLoss:
    return lambda y, q: _errors(y, q) * -np.log(clip)


_ACCURACY = Slip(mistakes.WRONG_LOSS, "the accuracy", lambda y, q: 1 - _errors(y, q))
_BRIER = Slip(mistakes.WRONG_LOSS, "the mean squared error of the probabilities", _squares)

LOG_LOSS = Loss(
    "log loss",
    expected_losses,
    (
        Slip(
            mistakes.WRONG_COLUMN,
            "the loss with the two classes swapped",
            lambda y, q: expected_losses(y, 1 - q),
        ),
        Slip(
            mistakes.SWAPPED_ARGUMENTS,
            "the loss with the truth and the prediction swapped",
            lambda y, q: expected_losses(q, y),
        ),
        *(
            Slip(mistakes.WRONG_LOG_BASE, f"the loss in base {base}", _rescaled(base))
            for base in (2, 10)
        ),
        *(
            Slip(mistakes.HARD_LABELS, "the loss of predictions that are 0 or 1", _of_classes(clip))
            for clip in (float(np.finfo(float).eps), 1e-15, 1e-12)
        ),
        Slip(mistakes.WRONG_LOSS, "the misclassification rate", _errors),
        _ACCURACY,
        _BRIER,
    ),
)
MISCLASSIFICATION = Loss(
    "misclassification rate",
    _errors,
    (_ACCURACY, _BRIER, Slip(mistakes.WRONG_LOSS, "the log loss", expected_losses)),
)
RMSE = Loss(
    "RMSE",
    _squares,
    (
        Slip(mistakes.WRONG_LOSS, "the mean squared error, with no root", _squares),
        Slip(mistakes.WRONG_LOSS, "the mean absolute error", lambda y, q: np.abs(y - q)),
    ),
    power=0.5,
)
