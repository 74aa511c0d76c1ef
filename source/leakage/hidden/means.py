"""Decides whether a column is a target encoding that was learned from the training rows alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foldlab.checks.rows import UNKNOWN
from foldlab.checks.trace import Fold
from simulator.risk import Floats, Ints

from ..public import faults
from ..public.encoding import Encoding
from .steps import Flaw

NEAR = 1e-5  # the mean of all rows is over ten times this from the mean of any fewer


@dataclass(frozen=True)
class Tally:
    """For each row of the data, its category's size and mean label among the training rows."""

    count: Ints
    mean: Floats
    rate: float  # the mean label of all training rows

    @classmethod
    def of(cls, case: Encoding, trained: Ints) -> "Tally":
        together = case.category[:, None] == case.category[trained]
        count, y = together.sum(axis=1), case.data.y[trained]
        return cls(count, together @ y / np.maximum(count, 1), float(y.mean()))

    def explains(self, values: Floats, rows: Ints, prior: float) -> bool:
        """Whether these are the rows' means: plain, or shrunk toward `prior` in a usual way."""
        count, mean = self.count[rows], self.mean[rows]
        boldest = np.argmax(np.abs(values - prior))
        if not abs(values[boldest] - prior) > 10 * NEAR:
            return False
        weights = (
            max(0, count[boldest] * (mean - values)[boldest] / (values[boldest] - prior)),
            mean * (1 - mean) / (self.rate * (1 - self.rate)),  # TargetEncoder's smooth="auto"
        )
        return any(_near(values, (count * mean + w * prior) / (count + w)).all() for w in weights)


def encoding_flaw(case: Encoding, fold: Fold) -> Flaw | None:
    columns = case.locate(np.vstack([fold.fit.X, fold.X]))[1]
    if (columns != columns[0]).any() or sorted(columns[0]) != list(range(UNKNOWN, case.width - 1)):
        happened = f"gave the model numbers that are not {case.prepared}"
        return Flaw(faults.WRONG_STEP, happened, fold.trained)
    added, tally = columns[0].argmin(), Tally.of(case, fold.trained)
    return _validation_flaw(case, tally, fold.X[:, added], fold.scored) or _training_flaw(
        case, tally, fold.fit.X[:, added], fold.trained
    )


def _validation_flaw(case: Encoding, tally: Tally, values: Floats, rows: Ints) -> Flaw | None:
    seen, overall = tally.count[rows] > 0, float(case.data.y.mean())
    if seen.any() and not tally.explains(values[seen], rows[seen], tally.rate):
        if tally.explains(values[seen], rows[seen], overall):
            return _used_overall_mean(case, rows)
        happened = "gave validation rows values that are not their categories' training means"
        return Flaw(faults.WRONG_STEP, happened, rows[seen])
    wrong = ~seen & ~_near(values, tally.rate)
    if not wrong.any():
        return None
    if _near(values[wrong], overall).all():
        return _used_overall_mean(case, rows)
    happened = (
        f"encoded a category that no training row has as {values[wrong][0]:.4f}, "
        f"where the training rows' mean label is {tally.rate:.4f}"
    )
    return Flaw(faults.UNSEEN_CATEGORY, happened, rows[wrong])


def _training_flaw(case: Encoding, tally: Tally, values: Floats, rows: Ints) -> Flaw | None:
    if tally.explains(values, rows, tally.rate) or _is_cross_fitted(tally, values, rows):
        return None
    if _near(values, float(case.data.y.mean())).any():
        return _used_overall_mean(case, np.delete(np.arange(len(case.data)), rows))
    happened = "gave training rows values that are not means of their categories' training labels"
    return Flaw(faults.WRONG_STEP, happened, rows)


def _used_overall_mean(case: Encoding, valid: Ints) -> Flaw:
    happened = f"encoded with {case.data.y.mean():.4f}, the mean label of all the rows"
    return Flaw(faults.STEP_SAW_VALIDATION, happened, valid, "lent their labels to the encoding")


def _is_cross_fitted(tally: Tally, values: Floats, rows: Ints) -> bool:
    """Whether each training row can have been encoded from other training rows, whichever.

    A row that is alone in its category can then only get the mean label of those others: a
    fraction near the training mean, over half of the rows or more. A leak gives it the label of
    its partner among the validation rows, or the mean of all rows, and neither is such a fraction.
    """
    alone = tally.count[rows] == 1
    sizes = np.arange(len(rows) // 2, len(rows) + 1)
    lone = values[alone, None]
    are_fractions = _near(lone, np.round(lone * sizes) / sizes).any(axis=1).all()
    ones, zeros = (values[~alone & (tally.mean[rows] == label)] for label in (1, 0))
    return bool(
        are_fractions
        and (np.abs(lone - tally.rate) < 0.35).all()
        and (np.abs(values - 0.5) <= 0.5 + NEAR).all()
        and ones.mean() > zeros.mean() + NEAR
    )


def _near(values: Floats, wanted: Floats | float) -> NDArray[np.bool_]:
    return np.abs(values - wanted) <= NEAR
