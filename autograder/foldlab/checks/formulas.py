"""The numbers that can be made of some folds' predictions, rightly and wrongly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.losses import Loss
from foldlab.results import Mistake
from simulator.risk import Floats

EXACT = 1e-9
CLOSE = 1e-4  # allows for float32, and for a small constant inside a logarithm


@dataclass(frozen=True)
class Fault:
    mistake: Mistake
    description: str  # follows "which is"


def right_values(losses: Sequence[Floats], power: float) -> list[float]:
    """The mean over folds and the mean over rows, with any root taken before or after."""
    sizes = np.array([len(fold) for fold in losses])
    means = np.array([fold.mean() for fold in losses])
    return [
        float((means**power).mean()),
        float(means.mean() ** power),
        float((means @ sizes / sizes.sum()) ** power),
        float(means**power @ sizes / sizes.sum()),
    ]


def wrong_values(
    outcomes: Sequence[tuple[Floats, Floats]], loss: Loss
) -> Iterator[tuple[float, Fault]]:
    """What each known slip would make of these folds' labels and model outputs."""
    losses = [loss.of_rows(y, output) for y, output in outcomes]
    right = right_values(losses, loss.power)
    for value in right:
        yield -value, Fault(mistakes.SIGN_FLIPPED, f"minus the {loss.name}")
    for slip in loss.slips:
        for value in right_values([slip.of_rows(y, output) for y, output in outcomes], 1.0):
            yield value, Fault(slip.mistake, slip.description)
            yield -value, Fault(slip.mistake, f"minus {slip.description}")
    total = sum(fold.sum() for fold in losses)
    for value in (total, total / len(losses)):
        yield value**loss.power, Fault(mistakes.SUM_FOR_MEAN, "a sum over rows")
    if len(losses) > 1:
        yield from _wrong_averages(np.array([fold.mean() ** loss.power for fold in losses]))
    for value in right:
        for digits in (1, 2):
            yield round(value, digits), Fault(mistakes.ROUNDED, f"rounded to {digits} places")
        yield int(value), Fault(mistakes.ROUNDED, "cut to a whole number")


def _wrong_averages(folds: Floats) -> Iterator[tuple[float, Fault]]:
    k = len(folds)
    yield folds.sum(), Fault(mistakes.SUM_FOR_MEAN, "the sum of the folds' losses")
    yield folds[-1], Fault(mistakes.LAST_FOLD_ONLY, "the last fold's loss alone")
    yield folds[-1] / k, Fault(mistakes.LAST_FOLD_ONLY, f"the last fold's loss over {k}")
    yield folds[0], Fault(mistakes.FIRST_FOLD_ONLY, "the first fold's loss alone")
    yield float(np.median(folds)), Fault(mistakes.WRONG_AVERAGE, "the median of the folds' losses")
    yield folds.min(), Fault(mistakes.WRONG_AVERAGE, "the best fold's loss")
    yield folds.max(), Fault(mistakes.WRONG_AVERAGE, "the worst fold's loss")
    for divisor in {k - 1, k + 1, 5, 10} - {k}:
        words = f"the sum of {k} folds' losses divided by {divisor}"
        yield folds.sum() / divisor, Fault(mistakes.WRONG_AVERAGE, words)


def agrees(value: float, wanted: float, *, exactly: bool = False) -> bool:
    """Whether a student's number is `wanted`, or else that rounded to three places or more."""
    if exactly:
        return abs(value - wanted) <= EXACT * (1 + abs(wanted))
    return abs(value - wanted) <= CLOSE * max(1, abs(wanted)) or value == round(wanted, 3)
