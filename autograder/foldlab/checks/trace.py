"""Works out which fits and predictions reached a call's value.

Right code may fit and predict more than it needs, to print something. So the judge tries the
ways of reading the record, right ones first, and keeps the one that gives the returned number.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.definition import require
from foldlab.checks.formulas import Fault, agrees, right_values, wrong_values
from foldlab.checks.losses import LOG_LOSS, Loss
from foldlab.checks.rows import UNKNOWN, Rows
from foldlab.checks.run import Fit, Run
from foldlab.checks.splits import Split, Splits
from simulator.risk import Floats, Ints

# Given a fit and a matrix that reached it, says which row of the data each of its rows is.
Identify = Callable[[Fit, Floats], Ints]

MAX_FOLDS_SEARCHED = 64  # beyond this, only all of the fits together are tried


@dataclass(frozen=True, eq=False)
class Fold(Split):
    fit: Fit
    X: Floats  # the scored rows, as they reached the model
    output: Floats
    losses: Floats


Explanation = tuple[Sequence[Fold], Fault | None]


@dataclass(frozen=True, eq=False)
class Trace(Splits):
    folds: Sequence[Fold]
    data: Rows
    loss: Loss
    value: float
    fault: Fault | None  # None if the value is the loss on these folds

    @property
    def right_value(self) -> float:
        return right_values([fold.losses for fold in self.folds], self.loss.power)[0]

    @property
    def is_exact(self) -> bool:
        """Folds that only come close to the value may do so by chance."""
        values = right_values([fold.losses for fold in self.folds], self.loss.power)
        return any(agrees(self.value, value, exactly=True) for value in values)


def trace(
    run: Run,
    data: Rows,
    loss: Loss = LOG_LOSS,
    *,
    single: bool = False,
    identify: Identify | None = None,
) -> Trace:
    """Read a call that should return a loss over folds, or over one fit if `single`.

    Give `identify` where the features are transformed before they reach the model.
    """
    value = run.number()
    readings = _readings(run, data, loss, identify)
    folds, fault = _explain(value, readings, data, loss, single)
    return Trace(len(data), folds, data, loss, value, fault)


def rounds_of(run: Run, data: Rows) -> list[Sequence[Fold]]:
    """For a call whose value is no loss: each whole cross-validation in it, then all its folds."""
    return _likeliest(list(all_folds(run, data)), len(data), single=False)


def all_folds(run: Run, data: Rows, loss: Loss = LOG_LOSS) -> Sequence[Fold]:
    """Every fit with the held-out rows that it predicted, whether or not they reached the value."""
    return _readings(run, data, loss, None)[0]


def _readings(run: Run, data: Rows, loss: Loss, identify: Identify | None) -> list[list[Fold]]:
    """The scored rows may be each fit's held-out rows, its training rows, both, or each batch."""
    require(run.fits, mistakes.MODEL_UNUSED, "never fitted the model that it was given")
    find = identify or (lambda _, X: data.find(X))
    held_out, seen, together, batches = [], [], [], []
    for fit, matrices in _distinct_fits(run):
        X = np.concatenate(matrices)
        trained = find(fit, fit.X)
        ids = np.concatenate([identify(fit, m) for m in matrices]) if identify else data.find(X)
        known = UNKNOWN not in trained and UNKNOWN not in ids
        if not known:  # perhaps an aside on other data, which counts only if nothing else does
            continue
        output = fit.output(X)
        whole = Fold(trained, ids, fit, X, output, loss.of_rows(data.y[ids], output))
        once = np.unique(ids, return_index=True)[1]
        was_trained = np.isin(ids[once], trained)
        held_out.append(_part(whole, once[~was_trained]))
        seen.append(_part(whole, once[was_trained]))
        together.append(_part(whole, once))
        ends = np.cumsum([len(matrix) for matrix in matrices])[:-1]
        batches += [_part(whole, batch) for batch in np.split(np.arange(len(X)), ends)]
    predicted = any(fit.predictions for fit in run.fits)
    require(predicted, mistakes.MODEL_UNUSED, "never asked the given model for a prediction")
    require(together, mistakes.OTHER_DATA, "gave the model rows that are not rows of `X`")
    readings = [[f for f in fs if len(f.scored)] for fs in (held_out, batches, seen, together)]
    return [folds for folds in readings if folds]


def _distinct_fits(run: Run) -> list[tuple[Fit, list[Floats]]]:
    """Each fit that predicted, with what it was asked. Fits on the same data count as one."""
    distinct: dict[tuple[object, ...], tuple[Fit, list[Floats]]] = {}
    for fit in run.fits:
        if fit.predictions:
            data = (fit.recorder.name, fit.X.shape, fit.X.tobytes(), fit.y.tobytes())
            entry = distinct.setdefault((id(fit),) if fit.options else data, (fit, []))
            entry[1].extend(prediction.X for prediction in fit.predictions)
    return list(distinct.values())


def _part(fold: Fold, at: Ints) -> Fold:
    return Fold(
        fold.trained, fold.scored[at], fold.fit, fold.X[at], fold.output[at], fold.losses[at]
    )


def _explain(
    value: float, readings: list[list[Fold]], data: Rows, loss: Loss, single: bool
) -> Explanation:
    likely = [folds for reading in readings for folds in _likeliest(reading, len(data), single)]

    def right(among: Iterable[Sequence[Fold]], exactly: bool) -> Explanation | None:
        for folds in among:
            values = right_values([fold.losses for fold in folds], loss.power)
            if any(agrees(value, wanted, exactly=exactly) for wanted in values):
                return folds, None
        return None

    def slip(exactly: bool) -> Explanation | None:
        for folds in likely:
            outcomes = [(data.y[fold.scored], fold.output) for fold in folds]
            for wrong, fault in wrong_values(outcomes, loss):
                if agrees(value, wrong, exactly=exactly):
                    return folds, fault
        return None

    # A right value that was rounded can equal a slip's exactly: 0.9400 also has two places.
    is_rounded = value == round(value, 8)
    selections = (some for reading in readings for some in _selections(reading))
    return (
        right(likely, exactly=True)
        or (right(likely, exactly=False) if is_rounded else None)
        or slip(exactly=True)
        or right(selections, exactly=True)  # there are too many of these to try them loosely
        or right(likely, exactly=False)
        or slip(exactly=False)
        or (likely[0], _unexplained(likely[0], loss))
    )


def _unexplained(folds: Sequence[Fold], loss: Loss) -> Fault:
    asked = [p.options.get("method") for fold in folds for p in fold.fit.predictions]
    if loss is LOG_LOSS and all(isinstance(m, str) and m == "predict" for m in asked):
        return Fault(mistakes.HARD_LABELS, "made from predicted classes")
    return Fault(mistakes.WRONG_VALUE, f"not the {loss.name} of the predictions that it asked for")


def _likeliest(folds: list[Fold], n: int, single: bool) -> list[Sequence[Fold]]:
    """Each fit alone if `single`, or else each set of folds that scores all rows once; then all."""
    if single:
        return [*([fold] for fold in folds[:MAX_FOLDS_SEARCHED]), folds]
    if sum(len(fold.scored) for fold in folds) <= n:
        return [folds]
    partitions = [
        some
        for some in _selections(folds)
        if sum(len(fold.scored) for fold in some) == n and Splits(n, some).times_scored.all()
    ]
    return [*partitions, folds]


def _selections(folds: list[Fold]) -> Iterator[Sequence[Fold]]:
    """Runs of folds as loops make them: one after another, or taking turns with other fits."""
    if len(folds) > MAX_FOLDS_SEARCHED:
        return
    for step in (1, 2, 3):
        for start, stop in combinations(range(len(folds) + 1), 2):
            if (stop - 1 - start) % step == 0 and (step == 1 or stop - start > 1):
                yield folds[start:stop:step]
