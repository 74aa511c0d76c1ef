"""The numbers that can be made of some folds' predictions, rightly and wrongly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.losses import AVERAGES, Loss, Outcome
from foldlab.results import Mistake
from simulator.risk import Floats

EXACT = 1e-9
CLOSE = 1e-4  # allows for float32, and for a small constant inside a logarithm


@dataclass(frozen=True)
class Fault:
    """Why a returned number is not the loss of the folds."""

    mistake: Mistake
    description: str  # follows "which is"
    in_doubt: bool = False  # another mistake gives the same number


def agrees(value: float, wanted: float, *, exactly: bool = False) -> bool:
    """Whether a student's number is `wanted`, or else that rounded to three places or more."""
    if not math.isfinite(wanted):
        return False
    if exactly:
        return abs(value - wanted) <= EXACT * (1 + abs(wanted))
    return abs(value - wanted) <= CLOSE * max(1, abs(wanted)) or value == round(wanted, 3)


def right_values(outcomes: Sequence[Outcome], loss: Loss) -> list[float]:
    """What each of the loss's ways of averaging gives."""
    return list(averages(outcomes, loss, loss.averages))


def averages(outcomes: Sequence[Outcome], loss: Loss, ways: Sequence[str]) -> Iterator[float]:
    """One by one, since the first is most often the one that is looked for."""
    sizes = np.array([len(outcome.y) for outcome in outcomes])
    means = np.array([loss.mean(outcome) for outcome in outcomes])
    for way in ways:
        if way == "folds":
            yield float((means**loss.power).mean())  # a root may be taken before or after
            yield float(means.mean() ** loss.power)
            if outcomes[0].weights is not None:  # they may also be scaled once, to a mean of 1
                totals = _totals(outcomes)
                yield float((means * totals / sizes).mean() / (totals.sum() / sizes.sum()))
        elif way == "folds_by_size":
            yield float(means**loss.power @ sizes / sizes.sum())
        else:
            together = _pooled(outcomes) if way == "pooled" else _each_row_once(outcomes)
            yield float(loss.mean(together) ** loss.power)


def faults(value: float, outcomes: Sequence[Outcome], loss: Loss, *, exactly: bool) -> list[Fault]:
    """The known slips that give this value. Many things give 0, so none is named for it."""
    slips = wrong_values(outcomes, loss) if value else ()
    return [fault for wrong, fault in slips if agrees(value, wrong, exactly=exactly)]


def wrong_values(outcomes: Sequence[Outcome], loss: Loss) -> Iterator[tuple[float, Fault]]:
    """What each known slip would make of these folds."""
    right = right_values(outcomes, loss)
    for value in right:
        yield -value, Fault(mistakes.SIGN_FLIPPED, f"minus the {loss.name}")
    for mistake, other in loss.mistaken_for:
        for value in right_values(outcomes, other):
            yield value, Fault(mistake, f"the {other.name}")
            yield -value, Fault(mistake, f"minus the {other.name}")
    means = np.array([loss.mean(outcome) for outcome in outcomes])
    sums = means * _totals(outcomes)
    if outcomes[0].weights is not None:
        for value in right_values([each._replace(weights=None) for each in outcomes], loss):
            yield value, Fault(mistakes.WEIGHTS_IGNORED, "the result with no weights")
        sizes = np.array([len(outcome.y) for outcome in outcomes])
        for value in (sums.sum(), sums.mean(), sums.sum() / sizes.sum(), (sums / sizes).mean()):
            yield value, Fault(mistakes.WEIGHTS_NOT_NORMALISED, "not divided by the weights' sum")
    for value in (sums.sum(), sums.mean()):
        yield value**loss.power, Fault(mistakes.SUM_FOR_MEAN, "a sum over rows")
    if len(outcomes) > 1:
        yield from _other_averages(outcomes, loss)
        yield from _wrong_averages(means**loss.power, loss.name)
    for value in filter(np.isfinite, right):
        for digits in (1, 2):
            yield round(value, digits), Fault(mistakes.ROUNDED, f"rounded to {digits} places")
        yield int(value), Fault(mistakes.ROUNDED, "cut to a whole number")


def _other_averages(outcomes: Sequence[Outcome], loss: Loss) -> Iterator[tuple[float, Fault]]:
    """Where a question chose its ways of averaging, those that it left out."""
    if loss.averages == Loss.averages:
        return
    asked = AVERAGES[loss.averages[0]].format(loss.name)
    for way, words in AVERAGES.items():
        if way not in loss.averages and not (way == "rows" and loss.of_fold):
            fault = Fault(mistakes.WRONG_AVERAGE, f"{words.format(loss.name)}, not {asked}")
            yield from ((value, fault) for value in averages(outcomes, loss, [way]))


def _wrong_averages(folds: Floats, name: str) -> Iterator[tuple[float, Fault]]:
    k = len(folds)
    yield folds.sum(), Fault(mistakes.SUM_FOR_MEAN, "the sum over the folds")
    yield folds[-1], Fault(mistakes.LAST_FOLD_ONLY, f"the last fold's {name} alone")
    yield folds[-1] / k, Fault(mistakes.LAST_FOLD_ONLY, f"the last fold's {name} over {k}")
    yield folds[0], Fault(mistakes.FIRST_FOLD_ONLY, f"the first fold's {name} alone")
    yield float(np.median(folds)), Fault(mistakes.WRONG_AVERAGE, "the median over the folds")
    yield folds.min(), Fault(mistakes.WRONG_AVERAGE, f"the lowest {name} of any fold")
    yield folds.max(), Fault(mistakes.WRONG_AVERAGE, f"the highest {name} of any fold")
    for divisor in {k - 1, k + 1, 5, 10} - {1, k}:
        words = f"the sum over {k} folds divided by {divisor}"
        yield folds.sum() / divisor, Fault(mistakes.WRONG_AVERAGE, words)


def _pooled(outcomes: Sequence[Outcome]) -> Outcome:
    y, output, *optional = zip(*outcomes, strict=True)
    weights, rows = (None if parts[0] is None else np.concatenate(parts) for parts in optional)
    return Outcome(np.concatenate(y), np.concatenate(output), weights, rows)


def _each_row_once(outcomes: Sequence[Outcome]) -> Outcome:
    """All folds together, where a row that was scored m times has 1/m of its weight each time."""
    pooled = _pooled(outcomes)
    if pooled.rows is None:
        return pooled
    shares = 1 / np.bincount(pooled.rows)[pooled.rows]
    return pooled._replace(weights=shares if pooled.weights is None else shares * pooled.weights)


def _totals(outcomes: Sequence[Outcome]) -> Floats:
    """Each fold's weight, which without weights is its number of rows."""
    return np.array([len(y) if w is None else w.sum() for y, _, w, _ in outcomes], dtype=float)
