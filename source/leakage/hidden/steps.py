"""Works out from each fold's training rows what its model should get, and compares."""

from dataclasses import dataclass

import numpy as np

from foldlab.checks import Mistake
from foldlab.checks.trace import Fold
from simulator.risk import Floats, Ints

from ..public import faults
from ..public.columns import Selection
from ..public.scaling import Scaling

TIE = 1e-4  # correlations this close may be ranked either way, as float32 would
SLACK = 1e-3  # in standard deviations: room for float32, and for an epsilon in the divisor


@dataclass(frozen=True)
class Flaw:
    mistake: Mistake
    happened: str
    rows: Ints  # to mark in the diagram
    marks: str = "were prepared wrongly"


def strengths(X: Floats, y: Floats) -> Floats:
    """Absolute correlations. With two labels, the F statistic ranks the columns just as they do."""
    X, y = X - X.mean(axis=0), y - y.mean()
    strength: Floats = np.abs(y @ X) / np.sqrt(np.einsum("ij,ij->j", X, X) * (y @ y))
    return strength


def selection_flaw(case: Selection, fold: Fold) -> Flaw | None:
    trained, scored = case.locate(fold.fit.X)[1], case.locate(fold.X)[1]
    kept = trained[0]
    if (trained != kept).any() or kept.min() < 0 or len(set(kept)) < len(kept):
        happened = f"gave the model numbers that are not {case.n_features} different columns of `X`"
        return Flaw(faults.WRONG_STEP, happened, fold.trained)
    strength = strengths(case.data.X[fold.trained], case.data.y[fold.trained])
    if strength[kept].min() < np.delete(strength, kept).max() - TIE:
        rank = 1 + np.count_nonzero(strength > strength[kept].min())
        happened = f"kept a column that ranks {rank} of {len(strength)} on the fold's training rows"
        return Flaw(faults.WRONG_STEP, happened, fold.trained)
    if (scored != kept).any():
        happened = "predicted from other columns than the model was fitted to, or in another order"
        return Flaw(faults.STEP_REFITTED, happened, fold.scored)
    return None


def scaling_flaw(case: Scaling, fold: Fold) -> Flaw | None:
    X, given = case.data.X, fold.fit.X
    for ddof in (0, 1):
        wanted = (X - X[fold.trained].mean(axis=0)) / X[fold.trained].std(axis=0, ddof=ddof)
        # The columns may come in any order.
        wanted = wanted[:, (wanted[fold.trained].T @ given).argmax(axis=1).argsort()]
        if np.allclose(given, wanted[fold.trained], SLACK, SLACK):
            if np.allclose(fold.X, wanted[fold.scored], SLACK, SLACK):
                return None
            happened = "did not shift and stretch the validation rows as it did the training rows"
            return Flaw(faults.STEP_REFITTED, happened, fold.scored)
    means, spreads = given.mean(axis=0), given.std(axis=0)
    worst = np.argmax(np.abs(means) + np.abs(spreads - 1))
    happened = (
        f"gave the model a training column with mean {means[worst]:.3f} "
        f"and standard deviation {spreads[worst]:.3f}"
    )
    return Flaw(faults.WRONG_STEP, happened, fold.trained)
