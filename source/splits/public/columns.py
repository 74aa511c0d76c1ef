"""`column_cv_errors`, which cross-validates each column alone."""

from dataclasses import replace
from functools import wraps
from itertools import compress

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    UNKNOWN,
    Case,
    Failure,
    Mistake,
    Rows,
    Rule,
    Run,
    Trace,
    Trial,
    agrees,
    cv_question,
    draw_seed,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from simulator.risk import Floats, Ints

NOT_ONE_COLUMN = Mistake(
    "not_one_column",
    "Not one column at a time",
    "What is the shape of the table that reaches the model?",
)
COLUMN_SKIPPED = Mistake(
    "column_skipped", "A column was not tried", "Does your loop reach every column of this `X`?"
)
COLUMNS_REORDERED = Mistake(
    "columns_reordered",
    "Not in the columns' order",
    "How would a reader know which column an error belongs to?",
)


class Columns(Case):
    """Its trial is that of one column. `columns` then holds each one that the answer tried."""

    columns: dict[int, Trace]

    def read(self, run: Run) -> Trace:
        require(run.fits, mistakes.MODEL_UNUSED, "never fitted the model that it was given")
        narrow = [fit for fit in run.fits if fit.X.shape[1] == 1 and fit.predictions]
        happened = f"gave the model {run.fits[0].X.shape[1]} columns at once"
        require(narrow or run.fits[0].X.shape[1] == 1, NOT_ONE_COLUMN, happened)
        parts, first_rows = {}, np.reshape([fit.X[0] for fit in narrow], (-1, 1))
        for place in range(self.data.X.shape[1]):
            column = Rows(self.data.X[:, [place]], self.data.y)
            # One row of each fit rules out most of those to the other columns.
            likely = compress(narrow, _find(column, first_rows) != UNKNOWN)
            if fits := [fit for fit in likely if UNKNOWN not in _find(column, fit.X)]:
                parts[place] = Case(column, identify=_find, **self.others), run.item(place, fits)
        require(parts, mistakes.OTHER_DATA, "never scored the model on a column as it is in `X`")
        # Predictions can be nudged only if each number stands in its own column's place.
        self.columns = {j: one.read(replace(item, again=None)) for j, (one, item) in parts.items()}
        if len(parts) == self.data.X.shape[1] and not self.are_reordered():
            for place, (one, item) in parts.items():
                if self.columns[place].fault:
                    self.columns[place] = one.read(item)
        return self.columns[max(parts)]

    def are_reordered(self) -> bool:
        traces = self.columns.values()
        return any(traced.fault for traced in traces) and all(
            map(agrees, sorted(t.value for t in traces), sorted(t.right_value for t in traces))
        )


def _find(column: Rows, X: Floats, training: Floats | None = None) -> Ints:
    """A column may have one missing value, and then has no 0."""
    ours, given = (np.where(np.isnan(table), 0, table) for table in (column.X, X))
    return Rows(ours, column.y).find(given)


def _case_of(trial: Trial) -> Columns:
    assert isinstance(trial.case, Columns)
    return trial.case


def for_each_column(rule: Rule) -> Rule:
    @wraps(rule)
    def on_each(trial: Trial) -> None:
        for place, traced in _case_of(trial).columns.items():
            try:
                rule(replace(trial, **vars(traced), run=trial.run.item(place)))
            except Failure as failure:
                failure.happened = f"for column {place} {failure.happened}"
                raise

    return on_each


def tries_every_column(trial: Trial) -> None:
    """The model is given each column alone."""
    for place in range(trial.case.data.X.shape[1]):
        happened = f"never fitted the model to column {place} alone"
        require(place in _case_of(trial).columns, COLUMN_SKIPPED, happened)


def lists_the_errors_in_order(trial: Trial) -> None:
    """It returns each column's mean log loss, in the columns' order."""
    tries_every_column(trial)
    traces = _case_of(trial).columns.values()
    trial.run.sequence(f"a list or array of {len(traces)} numbers", len(traces))
    happened = "returned the right errors in another order"
    require(not _case_of(trial).are_reordered(), COLUMNS_REORDERED, happened)
    if trial.case.data.X.dtype.kind == "i" and all(t.value == t.right_value // 1 for t in traces):
        raise Failure(mistakes.ROUNDED, "returned each error cut to a whole number")
    for_each_column(rules.returns_the_loss)(trial)


def three_columns(n: int, k: int, rng: Generator) -> Case:
    return Columns(traceable_rows(n, rng, columns=3), k=k, seed=draw_seed(rng))


COLUMNS = cv_question(
    "column_cv_errors",
    points=4,
    case=three_columns,
    teaches=for_each_column(rules.holds_out),
    also=[tries_every_column, for_each_column(rules.k_fold)],
    value=lists_the_errors_in_order,
)
