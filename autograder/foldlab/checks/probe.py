"""Judges a preprocessing step without reading it: disturb some rows, and see which others move."""

import copy
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from foldlab.checks import mistakes, rules
from foldlab.checks.case import Case, Rule, Trial
from foldlab.checks.folds import Fold
from foldlab.checks.rows import Rows, among
from foldlab.checks.student import may_fail
from foldlab.checks.verdict import Failure, require
from simulator.risk import Floats, Ints

SHIFT = 10  # standard deviations, on average: enough to change which columns look best
MOVED = 1e-4  # a smaller change may be float32's
SLACK = 1e-3  # from the staff's step: room for an epsilon in a divisor as well


@dataclass(frozen=True)
class Moved:
    """Which of a fold's undisturbed rows reached its model as other numbers."""

    training: bool
    validation: Ints

    def __bool__(self) -> bool:
        return self.training or len(self.validation) > 0


def step_inside_folds(trial: Trial) -> None:
    """Preprocessing is fitted to each fold's training rows alone, then applied to all rows."""
    rules.holds_out(trial)
    X, folds = trial.data.X, trial.folds
    unprepared = all(_same(fold.fit.X, X[fold.trained]) for fold in folds)
    require(not unprepared, mistakes.STEP_DROPPED, "gave the model `X` just as it came")
    no_leak(trial)
    unprepared = all(_same(fold.X, X[fold.scored]) for fold in folds)
    happened = "prepared the training rows, but gave the model the validation rows as they came"
    require(not unprepared, mistakes.STEP_REFITTED, happened)
    # A step can learn the same thing in every fold, such as a column's commonest value.
    if _alike_in_all_folds(trial):
        moved = _moved_by_training_rows(trial, folds[0])
        if moved is None:
            raise _fitted_once(trial)
        happened = "has preprocessing that learns nothing: it did the same for other training rows"
        require(moved, mistakes.STEP_DROPPED, happened)


def no_leak(trial: Trial) -> None:
    """Changing some validation rows changes no other row that their model gets."""
    # Labels are changed in the first fold only. They decide how many numbers a step draws from
    # its generator, and so would change the later folds' draws.
    first, last = trial.folds[0], trial.folds[-1]
    for fold, labels in ((first, True), (last, False)):
        changed = fold.scored[1::2]
        moved = disturb(trial, fold, changed, labels=labels)
        # A step that is random in a way that cannot be pinned moves with no change at all.
        if moved and not disturb(trial, fold, changed[:0]):
            raise _leak(trial, fold, changed, moved)


def disturb(trial: Trial, fold: Fold, rows: Ints, *, labels: bool = False) -> Moved | None:
    """Call the answer with these rows changed. None if it then makes no such fold."""
    kept, scored = ~among(fold.trained, rows), ~among(fold.scored, rows)
    for case in _disturbed(trial, fold, rows, labels):
        found = [
            Moved(
                bool(_absent(fold.fit.X[kept], training).any()),
                fold.scored[scored][_absent(fold.X[scored], predicted)],
            )
            for training, predicted in _tables_of(fold, case, trial)
        ]
        if found:  # of several fits to these rows, the others may be only for a print
            return min(found, key=lambda moved: (moved.training, len(moved.validation)))
    return None


def unless_it_leaks(rule: Rule) -> Rule:
    """For a rule on a step's values: where a leak makes them wrong, the leak is what is named."""

    @wraps(rule)
    def judge(trial: Trial) -> None:
        try:
            rule(trial)
        except Failure:
            step_inside_folds(trial)
            raise

    return judge


def prepares_like(*steps: Any) -> Rule:
    """A rule: each model gets what one of these transformers makes, in any order of columns."""

    @unless_it_leaks
    def has_the_right_step(trial: Trial) -> None:
        """Each model gets the preprocessing that is asked for, as fitted to its training rows."""
        for fold in trial.folds:
            failures = []
            for step in steps:
                if not (failure := _difference(trial, fold, copy.deepcopy(step))):
                    break
                failures.append(failure)
            else:
                raise min(failures, key=lambda each: each.mistake != mistakes.STEP_REFITTED)

    return has_the_right_step


def _difference(trial: Trial, fold: Fold, step: Any) -> Failure | None:
    X, y, given = trial.data.X, trial.data.y, fold.fit.X
    wanted = np.asarray(step.fit(X[fold.trained], y[fold.trained]).transform(X))
    if given.shape[1] != wanted.shape[1]:
        happened = f"gave the model {given.shape[1]} columns, not {wanted.shape[1]}"
        return Failure(mistakes.WRONG_FEATURE_COUNT, happened)
    columns = (
        np.nan_to_num(table.T, posinf=0, neginf=0) for table in (given, wanted[fold.trained])
    )
    wanted = wanted[:, linear_sum_assignment(cdist(*columns).clip(max=1e100))[1]]
    same = np.isclose(given, wanted[fold.trained], SLACK, SLACK, equal_nan=True).all(axis=0)
    for ours, theirs, is_same in zip(wanted[fold.trained].T, given.T, same, strict=True):
        if not is_same:
            happened = (
                f"gave the model a training column with mean {theirs.mean():z.3f} and standard "
                f"deviation {theirs.std():.3f}. The preprocessing that is asked for gives other "
                f"values, with {ours.mean():z.3f} and {ours.std():.3f}"
            )
            return Failure(mistakes.WRONG_STEP, happened)
    if _same(fold.X, wanted[fold.scored], SLACK):
        return None
    happened = "did not prepare the validation rows as it did the training rows"
    return Failure(mistakes.STEP_REFITTED, happened)


def _leak(trial: Trial, fold: Fold, changed: Ints, moved: Moved) -> Failure:
    if _alike_in_all_folds(trial):
        return _fitted_once(trial)
    marks = [changed if other is fold else changed[:0] for other in trial.folds]
    figure = trial.diagram(marks, "The marked rows were changed.")
    evidence = f"When we changed {len(changed)} validation rows of one fold,"
    lets_in = f"lets validation rows into its preprocessing. {evidence}"
    if moved.training:
        happened = f"{lets_in} its training rows changed too"
        return Failure(mistakes.STEP_SAW_VALIDATION, happened, figure)
    others_moved = "its other validation rows changed too"
    by_training = _moved_by_training_rows(trial, fold)
    if by_training and among(moved.validation, by_training.validation).all():
        return Failure(mistakes.STEP_SAW_VALIDATION, f"{lets_in} {others_moved}", figure)
    happened = f"fits its preprocessing anew on the validation rows. {evidence} {others_moved}"
    return Failure(mistakes.STEP_REFITTED, happened, figure)


def _fitted_once(trial: Trial) -> Failure:
    caption = "The preprocessing was fitted once for all folds, so the marked rows could shape it."
    return Failure(
        mistakes.STEP_FITTED_ONCE,
        "prepared each row in the same way in every fold, although the training rows differ",
        trial.diagram([fold.scored for fold in trial.folds], caption),
    )


def _moved_by_training_rows(trial: Trial, fold: Fold) -> Moved | None:
    rows = np.unique(fold.trained)[1::2]
    moved = disturb(trial, fold, rows, labels=True)
    return disturb(trial, fold, rows) if moved is None else moved


def _disturbed(trial: Trial, fold: Fold, rows: Ints, labels: bool) -> Iterator[Case]:
    """With any argument that has a value per row changed too, and without: it may set the folds."""
    case, rng = trial.case, trial.rng
    X, y = case.data.X.astype(float), case.data.y.copy()
    X[rows] += SHIFT * np.nanstd(X, axis=0) * rng.exponential(size=X[rows].shape)
    if labels and y.dtype.kind == "f":
        y[rows] += SHIFT * y.std() * rng.exponential(size=len(rows))
    elif labels:
        y[rows] = np.bincount(y[rows], minlength=y.max() + 1).argmin()
    case = case.but(data=Rows(X, y))
    per_row = {
        name: value.copy()
        for name, value in case.others.items()
        if isinstance(value, np.ndarray) and value.shape == y.shape
    }
    if per_row and not labels and len(others := np.setdiff1d(fold.scored, rows)):
        for value in per_row.values():
            value[rows] = np.resize(value[others], len(rows))  # they join the others' categories
        yield case.but(**per_row)
    yield case


def _tables_of(fold: Fold, case: Case, trial: Trial) -> Iterator[tuple[Floats, Floats]]:
    """In a new call, what each model with these training rows was fitted to and asked about."""
    fits = []
    with suppress(Failure), may_fail():
        fits = case.call(trial.student).fits
    for fit in fits:
        if fit.predictions and len(fit.X) == len(fold.trained):
            rows = case.find(fit, fit.X) if case.find else case.data.find(fit.X)
            if set(rows) == set(fold.trained):
                yield fit.X, np.vstack([prediction.X for prediction in fit.predictions])


def _alike_in_all_folds(trial: Trial) -> bool:
    first, *others = (np.vstack([fold.fit.X, fold.X]) for fold in trial.folds)
    return bool(others) and not any(_absent(table, first).any() for table in others)


def _absent(rows: Floats, table: Floats) -> NDArray[np.bool_]:
    """Which of the rows the table does not hold."""
    if _same(rows, table):
        return np.zeros(len(rows), dtype=bool)
    if rows.shape[1] != table.shape[1]:
        return np.ones(len(rows), dtype=bool)
    # The first column rules out most pairs, so only the others are compared in full.
    pairs = np.isclose(rows[:, :1], table[:, 0], MOVED, MOVED, equal_nan=True).nonzero()
    close = np.isclose(rows[pairs[0]], table[pairs[1]], MOVED, MOVED, equal_nan=True).all(axis=1)
    return ~among(np.arange(len(rows)), pairs[0][close])


def _same(one: Floats, other: Floats, slack: float = MOVED) -> bool:
    if one.shape != other.shape:
        return False
    return np.array_equal(one, other) or np.allclose(one, other, slack, slack, equal_nan=True)
