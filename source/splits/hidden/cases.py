"""Each question on data that are laid out differently, and in a world whose true risk is known."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    Case,
    Mistake,
    Rows,
    Run,
    Trace,
    Truth,
    cross_validate,
    dealt_folds,
    draw_seed,
    mistakes,
    require,
    traceable_rows,
)
from simulator import ages, drift, hindsight, rare, visits
from simulator.learners import CellMeans, LinearOdds, WeightedOdds
from simulator.risk import Floats, Ints

from ..public import columns, dependence, imbalance

GROUP_IDS_ASSUMED = Mistake(
    "group_ids_assumed",
    "Works only for ids 0, 1, 2, ...",
    "Does your code do anything with a group's id other than compare it with other ids?",
)
EMPTY_FOLD = Mistake(
    "empty_fold", "A fold with no group", "With as few groups as folds, does every fold get one?"
)
MISSING_VALUES = Mistake(
    "missing_values",
    "Rows with missing values not scored",
    "Can two columns' errors be compared if they were measured on different rows?",
)
GAPS_FILLED = Mistake(
    "gaps_filled", "Missing values filled in", "Could a gap itself give the label away?"
)
K = 3
Folds = list[tuple[Ints, Ints]]


def with_one_label(case: Case, where: str) -> Case:
    """scikit-learn's scorer fails on such a fold, so an answer may. It may not skip the fold."""
    return case.but(note=f"with {where}", mistake=mistakes.ONE_CLASS_FOLD, may_fail=True)


def other_groups(rng: Generator) -> Iterator[Case]:
    case = dependence.in_groups(rng.integers(2, 6, 70), 3, rng, scattered=True)
    numbers, case = case["groups"], case.but(mistake=GROUP_IDS_ASSUMED)
    yield case.but(groups=125_000 + 60 * numbers, note="with group ids like 125060")
    yield case.but(groups=np.array([f"p{n}" for n in numbers]), k=2, note="with ids like `'p17'`")
    # A fold drawn for each group, or cuts at equal counts of rows, would leave a fold empty.
    for sizes in ([10, 10, 10, 12, 12, 14, 16, 60], [12] * 9):
        case = dependence.in_groups(rng.permutation(sizes), 8, rng)
        yield case.but(note=f"with {len(sizes)} groups", mistake=EMPTY_FOLD)
    case = dependence.in_groups(np.full(6, 12), 6, rng)
    case.data.y[case["groups"] == 0] = 0
    yield with_one_label(case, "a group whose labels are all 0")


def other_times(rng: Generator) -> Iterator[Case]:
    for k, start, gaps in (
        (5, -40.0, np.geomspace(0.01, 5, 131)),
        (2, 1_700_000_000, rng.integers(1, 50, 83)),
        (3, 0.0, rng.uniform(0.5, 2, 41)),
        (3, 0.0, rng.uniform(0.5, 2, 48)),
    ):
        yield dependence.at_times(start + gaps.cumsum(), k, rng).but(
            note="at unevenly spaced times"
        )
    case = dependence.at_times(np.arange(60.0), 3, rng)
    case.data.y[case["times"] >= 40] = 0
    yield with_one_label(case, "a last block whose labels are all 0")


def other_rare_rows(rng: Generator) -> Iterator[Case]:
    case = imbalance.with_rare_ones(503, 5, rng, share=0.128)
    case.data.y.sort()
    yield case.but(note="sorted by label")
    yield with_one_label(imbalance.with_rare_ones(90, 6, rng, share=0.06), "only 5 rare rows")


def other_weights(rng: Generator) -> Iterator[Case]:
    for n, k, total, heaviest in ((153, 3, 1.0, 10), (71, 2, 900.0, 100)):
        weights = rng.lognormal(size=n)
        weights[rng.integers(n)] = heaviest
        case = imbalance.with_weights(weights * total / weights.sum(), k, rng)
        yield case.but(note=f"with weights that all differ and add up to {total:g}")


class WithGaps(columns.Columns):
    """A gap that is filled in may look like another row, so rows are counted first."""

    def read(self, run: Run) -> Trace:
        require(run.fits, mistakes.MODEL_UNUSED, "never fitted the model that it was given")
        n, gaps = len(self.data), np.isnan(self.data.X).sum()
        scored = sum(len(asked.X) for fit in run.fits for asked in fit.predictions)
        mistake = MISSING_VALUES if scored >= n - gaps else mistakes.ROWS_DROPPED
        require(scored >= n, mistake, f"scored only {scored} rows")
        kept = any(np.isnan(fit.X).any() for fit in run.fits)
        require(kept, GAPS_FILLED, "filled it in before the model saw it")
        return super().read(run)


def other_tables(rng: Generator) -> Iterator[Case]:
    yield columns.Columns(traceable_rows(61, rng, columns=12), k=2, seed=draw_seed(rng))
    integers: Any = rng.permutation(182).reshape(91, 2)
    counts = Rows(integers, traceable_rows(91, rng).y)
    yield columns.Columns(counts, k=2, seed=draw_seed(rng), note="of integers")
    long = Rows(rng.permutation(6000)[:, None] / 1000 + 1, np.arange(6000) % 2)
    long.X[0] = np.nan
    yield WithGaps(long, k=2, seed=draw_seed(rng), note="with a missing value")


def _case(X: Floats, y: Ints, learner: Any, rng: Generator, **others: Any) -> Case:
    return Case(Rows(X, y), model=learner, **others, k=K, seed=draw_seed(rng))


def _shuffled(case: Case) -> float:
    return cross_validate(case.but(loss=LOG_LOSS), dealt_folds(case))[0]


def _patients(rng: Generator) -> Case:
    X, y, groups = visits.simulate(150, rng)
    return _case(X, y, CellMeans(), rng, groups=groups)


def _by_group(case: Case) -> Folds:
    fold_of = case["groups"] % K
    return [(np.flatnonzero(fold_of != j), np.flatnonzero(fold_of == j)) for j in range(K)]


def _drifting(rng: Generator) -> Case:
    X, y, times = drift.simulate(800, rng)
    return Case(Rows(X, y), model=LinearOdds(), times=times, k=K)


def _forward(case: Case) -> tuple[float, float]:
    times, found = case["times"], []
    blocks = np.array_split(np.argsort(times), K + 1)
    for end, block in enumerate(blocks[1:], start=1):
        estimate, model = cross_validate(case, [(np.concatenate(blocks[:end]), block)])
        found.append((estimate, drift.true_risk(model, times[block[0]], times[block[-1]])))
    estimate, risk = np.mean(found, axis=0)
    return estimate, risk


def _balanced(rows: Ints, y: Ints) -> Ints:
    ones = rows[y[rows] == 1]
    return np.append(rows, np.random.default_rng(0).choice(ones, len(rows) - 2 * len(ones)))


def _oversampled_first(case: Case) -> float:
    rows = _balanced(np.arange(len(case.data)), case.data.y)
    return _shuffled(case.but(data=Rows(case.data.X[rows], case.data.y[rows])))


def _study(rng: Generator) -> Case:
    X, y = ages.simulate(2400, rng)
    old = X[:, -1] == 1
    share = np.where(old, ages.OLD_IN_DEPLOYMENT, 1 - ages.OLD_IN_DEPLOYMENT)
    weights = share / np.where(old, old.mean(), 1 - old.mean())
    return _case(X, y, WeightedOdds(), rng, weights=weights, loss=LOG_LOSS.weighted(weights))


def _records(rng: Generator) -> Case:
    """An honest column, which has a true risk of its own, and then the giveaway."""
    X, y = hindsight.simulate(600, rng)
    return _case(X[:, [0, -1]], y, LinearOdds(), rng)


def _first_column(case: Case) -> tuple[float, float]:
    first = case.but(data=Rows(case.data.X[:, :1], case.data.y))
    estimate, model = cross_validate(first, dealt_folds(case))
    return estimate, hindsight.true_risk(model, [0])


PATIENTS = Truth(
    _patients,
    visits.true_risk,
    splits=_by_group,
    naive=_shuffled,
    title="Over fresh datasets it averages the true risk on new patients.",
)
DRIFT = Truth(
    _drifting,
    right=_forward,
    naive=_shuffled,
    title="Over fresh datasets it averages its models' true risk in the periods that they predict.",
)
RARE = Truth(
    lambda rng: _case(*rare.simulate(600, rng), CellMeans(), rng),
    rare.true_risk,
    splits=lambda case: [(_balanced(t, case.data.y), valid) for t, valid in dealt_folds(case)],
    naive=_oversampled_first,
    naive_label="oversample, then split",
    title="Over fresh datasets it averages the true risk of oversampled models.",
)
AGES = Truth(
    _study,
    ages.true_risk,
    naive=_shuffled,
    title="Over fresh datasets it averages the true risk where most people are old.",
)
RECORDS = Truth(
    _records,
    right=_first_column,
    item=0,
    title="Over fresh datasets the first column's error averages that column's true risk.",
)

QUESTIONS = [
    dependence.GROUPED.with_hidden(other_groups, PATIENTS),
    dependence.FORWARD.with_hidden(other_times, DRIFT),
    imbalance.OVERSAMPLED.with_hidden(other_rare_rows, RARE),
    imbalance.WEIGHTED.with_hidden(other_weights, AGES),
    columns.COLUMNS.with_hidden(other_tables, RECORDS),
]
