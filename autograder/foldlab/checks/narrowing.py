"""For code that predicts every row and then picks out some: not all held-out rows are scored."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldlab.checks.formulas import agrees, right_values
from foldlab.checks.trace import Fold, Trace
from simulator.risk import Ints


def scoring_only(fold: Fold, rows: Ints) -> Fold:
    """The fold without its predictions of any other rows."""
    at = np.isin(fold.scored, rows)
    return replace(
        fold, scored=fold.scored[at], X=fold.X[at], output=fold.output[at], losses=fold.losses[at]
    )


def reread(traced: Trace, folds: Sequence[Fold]) -> Trace:
    """The trace with these folds instead, if they give its value and its own folds do not."""
    if not traced.is_exact and all(len(fold.scored) for fold in folds):
        values = right_values([fold.losses for fold in folds], traced.loss.power)
        if any(agrees(traced.value, value) for value in values):
            return replace(traced, folds=folds, fault=None)
    return traced
