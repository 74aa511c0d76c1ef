"""Scoring a model: on the held-out rows, and by CV on the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from foldlab.challenge.losses import standard_error
from foldlab.challenge.metrics import row_scores
from foldlab.challenge.plans import Plan, build
from foldlab.challenge.table import Folds, Table
from foldlab.challenge.task import Task
from simulator.boosting import Job, fit_entry
from simulator.risk import Floats, Ints


class Fitter(Protocol):
    """As `fit_entry`, for one model."""

    def __call__(self, jobs: Sequence[Job], *, steps_on: Any = None, seed: int = 0) -> Floats: ...


@dataclass(frozen=True, eq=False)
class CrossValidation:
    rows: Ints  # those that were scored
    values: Floats  # and their scores
    by_fold: Floats  # the mean of each fold's
    row_se: float

    @property
    def score(self) -> float:
        return float(self.values.mean())

    @property
    def fold_se(self) -> float:
        """The folds' standard deviation over √K."""
        return float(self.by_fold.std(ddof=1) / np.sqrt(len(self.by_fold)))

    @property
    def se(self) -> float:
        """For the staff's own interval."""
        return max(self.fold_se, self.row_se)


def cross_validate(
    fit: Fitter, train: Table, task: Task, folds: Folds | None = None
) -> CrossValidation:
    folds, X = folds or train.folds(), train.frame
    predictions = fit([(X.iloc[fitted], train.y[fitted], X.iloc[new]) for fitted, new in folds])
    scored = [rows for _, rows in folds]
    by_fold = np.split(predictions, np.cumsum([len(rows) for rows in scored])[:-1])
    parts = [row_scores(task, train.y[rows], q) for rows, q in zip(scored, by_fold, strict=True)]
    rows, values = np.concatenate(scored), np.concatenate(parts)
    means = np.array([part.mean() for part in parts])
    return CrossValidation(rows, values, means, standard_error(values, train.units[rows]))


def heldout_predictions(fit: Fitter, train: Table, heldout: Table) -> Floats:
    # Both get every category, so that each has one number, and one dummy column, in both.
    categories = heldout.frame.select_dtypes("category").dtypes
    return fit([(train.frame.astype(categories.to_dict()), train.y, heldout.frame)])


def plan_fitter(plan: Plan, task: Task) -> Fitter:
    """For the staff's own models, which need no sandbox."""
    params = None if plan.penalty else plan.params
    return partial(fit_entry, build(plan.code(task)), classes=task.classes, params=params)
