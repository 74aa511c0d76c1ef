"""Each question on data that are laid out differently, and in a world whose true risk is known.

The worlds' learners are chosen so that every right repair trains models of the same true risk.
"""

from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    MISCLASSIFICATION,
    RMSE,
    Case,
    Rows,
    Truth,
    cross_validate,
    dealt_folds,
    draw_seed,
    traceable_rows,
)
from simulator import categories, files, noise, units
from simulator.learners import LeastSquares, LinearOdds, LookupOdds, MeanLabelVote
from simulator.risk import Floats, Ints, losses_of

from ..public import columns, encoding, records

K = 2  # every fold costs time, and two show a leak as well as five
RATE = 0.3  # of label 1, among the records that are copied
Step = Callable[[Case, Ints], Floats]  # all rows, as prepared by a step that learns from some
study = partial(Truth, naive_label="broken", datasets=5, pilots=40)


def other_widths(case: Callable[..., Case], rng: Generator) -> Iterator[Case]:
    # Among many columns of like strength, a statistic that is only near the right one errs.
    yield case(103, 2, rng, columns=100, keep=30)
    yield case(83, 2, rng, columns=13, keep=7)


def other_labelled(rng: Generator) -> Iterator[Case]:
    yield from other_widths(columns.labelled, rng)
    # So far every error rate was near one half, where different formulas often tie.
    yield columns.labelled(61, 2, rng).but(model=LinearOdds())


def with_a_flag(rng: Generator) -> Iterator[Case]:
    case = columns.in_many_units(83, 2, rng, columns=13)
    case.data.X[:, 5] = rng.permutation(np.arange(83) % 2)
    yield case.but(note="with a column of 0s and 1s")


def with_large_codes(rng: Generator) -> Iterator[Case]:
    case = encoding.in_categories(89, 2, rng, columns=12, codes=3000)
    yield case.but(note="with codes up to 3,000")


def with_no_copies(rng: Generator) -> Iterator[Case]:
    yield records.Copies(61, 2, rng, most=1).but(note="with no copies")
    yield records.Copies(61, 2, rng, most=5).but(note="with up to five copies of a record")


def not_sorted(rng: Generator) -> Iterator[Case]:
    yield Case(traceable_rows(151, rng), k=3, seed=draw_seed(rng), note="not sorted by label")


def with_step(
    draw: Callable[[Generator], Case], step: Step, risk: Callable[[Any, Case, Ints], float]
) -> Truth:
    """`risk` is that of a model that was fitted to some rows."""

    def prepared(case: Case, rows: Ints) -> Case:
        return case.but(data=Rows(step(case, rows), case.data.y))

    def repaired(case: Case) -> tuple[float, float]:
        folds = dealt_folds(case)
        fitted = [cross_validate(prepared(case, fold[0]), [fold]) for fold in folds]
        estimates, models = zip(*fitted, strict=True)
        return float(np.mean(estimates)), risk(models[0], case, folds[0][0])

    def broken(case: Case) -> float:
        return cross_validate(prepared(case, np.arange(len(case.data))), dealt_folds(case))[0]

    return study(draw, right=repaired, naive=broken)


def _case(X: Floats, y: Any, model: Any, rng: Generator, **others: Any) -> Case:
    return Case(Rows(X, y), model=model, **others, k=K, seed=draw_seed(rng))


def _genes(rng: Generator) -> Case:
    X, y = noise.simulate_labels(210, 500, rng)
    return _case(X, y, LinearOdds(), rng, n_features=20, loss=MISCLASSIFICATION)


def _indicators(rng: Generator) -> Case:
    X, y = noise.simulate_response(400, 500, rng)
    return _case(X, y, LeastSquares(), rng, n_features=25, loss=RMSE)


def _strongest(case: Case, rows: Ints) -> Floats:
    X, y = case.data.X, case.data.y
    return X[:, np.argsort(columns.strengths(X[rows], y[rows]))[-case["n_features"] :]]


def _scaler(case: Case, rows: Ints) -> columns.Standardiser:
    return columns.Standardiser(ddof=0).fit(case.data.X[rows])


def _risk_on_raw_units(model: Any, case: Case, rows: Ints) -> float:
    scale = _scaler(case, rows).transform
    return units.true_risk(SimpleNamespace(predict_proba=lambda X: model.predict_proba(scale(X))))


def _districts(rng: Generator) -> Case:
    X, y, category = categories.simulate(300, rng)
    return _case(X, y, MeanLabelVote(), rng, category=category)


def _means(case: Case, rows: Ints) -> Floats:
    category, y = case["category"][rows], case.data.y[rows]
    counts = np.bincount(category, minlength=categories.N_LEVELS)
    sums = np.bincount(category, y, minlength=categories.N_LEVELS)
    return np.where(counts > 0, sums / np.maximum(counts, 1), y.mean())


def _copies(rng: Generator) -> Case:
    """No feature matters, and none is fitted: a right answer may sort the records into folds."""
    X, y = rng.standard_normal((150, 10)), rng.binomial(1, RATE, 150)
    rows = rng.permutation(np.repeat(np.arange(150), 3))
    return _case(X[rows], y[rows], LookupOdds(penalty=1e12), rng)


def _risk_on_a_new_record(model: Any) -> float:
    return float(losses_of(model, np.zeros((1, 10)), np.array([RATE]))[0])


def _halves(rows: Ints) -> list[tuple[Ints, Ints]]:
    return [(np.setdiff1d(rows, valid), valid) for valid in np.array_split(rows, K)]


def _shuffled(case: Case) -> Ints:
    return np.random.default_rng(case["seed"]).permutation(len(case.data))


GENES = with_step(_genes, _strongest, lambda *_: noise.TRUE_ERROR_RATE)
INDICATORS = with_step(
    _indicators, _strongest, lambda model, case, _: noise.true_rmse(model, case["n_features"])
)
UNITS = with_step(
    lambda rng: _case(*units.simulate(240, rng), LinearOdds(penalty=30), rng),
    lambda case, rows: _scaler(case, rows).transform(case.data.X),
    _risk_on_raw_units,
)
DISTRICTS = with_step(
    _districts,
    lambda case, rows: np.column_stack([case.data.X, _means(case, rows)[case["category"]]]),
    lambda model, case, rows: categories.true_risk(model, _means(case, rows).take),
)
COPIES = study(
    _copies,
    _risk_on_a_new_record,
    splits=lambda case: _halves(np.sort(np.unique(case.data.X[:, 0], return_index=True)[1])),
    naive=lambda case: cross_validate(case, dealt_folds(case))[0],
)
SORTED = study(
    lambda rng: _case(*files.simulate_sorted(300, rng), LinearOdds(), rng),
    files.true_risk,
    splits=lambda case: _halves(_shuffled(case)),
    naive=lambda case: cross_validate(case, _halves(np.arange(len(case.data))))[0],
)

QUESTIONS = [
    columns.SELECTION.with_hidden(other_labelled, GENES),
    columns.SCREENING.with_hidden(partial(other_widths, columns.measured), INDICATORS),
    columns.SCALING.with_hidden(with_a_flag, UNITS),
    encoding.ENCODING.with_hidden(with_large_codes, DISTRICTS),
    records.DUPLICATES.with_hidden(with_no_copies, COPIES),
    records.SORTED.with_hidden(not_sorted, SORTED),
]
