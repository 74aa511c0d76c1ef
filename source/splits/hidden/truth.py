"""Each estimate against its world's true risk, over fresh datasets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import Credit, Recorder, Student, Target, against_truth, check, draw_seed
from foldlab.results import Series
from simulator import ages, drift, hindsight, rare, visits
from simulator.learners import CellMeans, LinearOdds
from simulator.risk import Floats, Ints, expected_losses

from ..public import columns, forward, grouped, oversampled, weighted

K = 3
DATASETS = 6
PILOT_DATASETS = 100
Data = dict[str, Any]  # the arguments of a question's function that come between model and k
Fitted = Iterator[tuple[Any, Ints]]  # each fold's model and validation rows


@dataclass(frozen=True)
class World:
    draw: Callable[[Generator], Data]
    learner: Callable[[], Any]
    right: Callable[["World", Data], tuple[float, float]]  # an estimate, and its models' true risk
    naive: Callable[["World", Data], float] | None

    def fits(self, X: Floats, y: Ints, ids: Ints | None = None) -> Fitted:
        """Fresh rows are in random order already, so they can be dealt out in turn."""
        fold_of = (np.arange(len(y)) if ids is None else ids) % K
        for fold in range(K):
            yield self.fit(X[fold_of != fold], y[fold_of != fold]), np.flatnonzero(fold_of == fold)

    def fit(self, X: Floats, y: Ints) -> Any:
        return self.learner().fit(X, y)


def _error(fitted: list[tuple[Any, Ints]], X: Floats, y: Ints, weights: Any = None) -> float:
    rows = np.concatenate([valid for _, valid in fitted])
    q = np.concatenate([model.predict_proba(X[valid])[:, 1] for model, valid in fitted])
    losses = expected_losses(y[rows].astype(float), q)
    return float(np.average(losses, weights=None if weights is None else weights[rows]))


def _shuffled(world: World, data: Data) -> float:
    return _error(list(world.fits(data["X"], data["y"])), data["X"], data["y"])


def _grouped(world: World, data: Data) -> tuple[float, float]:
    fitted = list(world.fits(data["X"], data["y"], data["groups"]))
    return _error(fitted, data["X"], data["y"]), visits.true_risk(fitted[0][0])


def _forward(world: World, data: Data) -> tuple[float, float]:
    X, y, times = data.values()
    blocks = np.array_split(np.argsort(times), K + 1)
    pasts = [np.concatenate(blocks[:end]) for end in range(1, K + 1)]
    fitted = [(world.fit(X[p], y[p]), block) for p, block in zip(pasts, blocks[1:], strict=True)]
    risks = [drift.true_risk(model, times[v[0]], times[v[-1]]) for model, v in fitted]
    return _error(fitted, X, y), float(np.mean(risks))


def _balanced(X: Floats, y: Ints) -> tuple[Floats, Ints]:
    copies = np.random.default_rng(0).choice(np.flatnonzero(y), len(y) - 2 * y.sum())
    rows = np.concatenate([np.arange(len(y)), copies])
    return X[rows], y[rows]


def _oversampled(world: World, data: Data) -> tuple[float, float]:
    X, y = data.values()
    fitted = [
        (world.fit(*_balanced(np.delete(X, valid, axis=0), np.delete(y, valid))), valid)
        for valid in np.array_split(np.arange(len(y)), K)
    ]
    return _error(fitted, X, y), rare.true_risk(fitted[0][0])


def _oversampled_first(world: World, data: Data) -> float:
    return _shuffled(world, _named("X y", _balanced(*data.values())))


def _study(rng: Generator) -> Data:
    X, y = ages.simulate(2400, rng)
    old = X[:, -1] == 1
    share = np.where(old, ages.OLD_IN_DEPLOYMENT, 1 - ages.OLD_IN_DEPLOYMENT)
    return _named("X y weights", (X, y, share / np.where(old, old.mean(), 1 - old.mean())))


def _weighted(world: World, data: Data) -> tuple[float, float]:
    X, y, weights = data.values()
    fitted = list(world.fits(X, y))
    return _error(fitted, X, y, weights), ages.true_risk(fitted[0][0])


def _records(rng: Generator) -> Data:
    """An honest column, which has a true risk of its own, and then the giveaway."""
    X, y = hindsight.simulate(600, rng)
    return _named("X y", (X[:, [0, -1]], y))


def _first_column(world: World, data: Data) -> tuple[float, float]:
    X, y = data["X"][:, :1], data["y"]
    fitted = list(world.fits(X, y))
    return _error(fitted, X, y), hindsight.true_risk(fitted[0][0], [0])


def _named(names: str, arrays: tuple[Any, ...]) -> Data:
    return dict(zip(names.split(), arrays, strict=True))


WORLDS = {
    "grouped_cv_error": World(
        lambda rng: _named("X y groups", visits.simulate(150, rng)), CellMeans, _grouped, _shuffled
    ),
    "forward_cv_error": World(
        lambda rng: _named("X y times", drift.simulate(800, rng)), LinearOdds, _forward, _shuffled
    ),
    "oversampled_cv_error": World(
        lambda rng: _named("X y", rare.simulate(600, rng)),
        CellMeans,
        _oversampled,
        _oversampled_first,
    ),
    "weighted_cv_error": World(_study, LinearOdds, _weighted, _shuffled),
    "column_cv_errors": World(_records, LinearOdds, _first_column, None),
}


@cache
def target(world: World) -> Target:
    rng = np.random.default_rng(154)
    pilot = [world.right(world, world.draw(rng)) for _ in range(PILOT_DATASETS)]
    return Target.simulated(*np.transpose(pilot))


def _hold_against_truth(student: Student, rng: Generator) -> Credit:
    world = WORLDS[student.question]
    datasets, yours = [world.draw(rng) for _ in range(DATASETS)], []
    for data in datasets:
        seed = {} if "times" in data else {"seed": draw_seed(rng)}
        run = student.call(model=Recorder(world.learner()), **data, k=K, **seed)
        yours.append(run.number() if world.naive else columns.errors_of(run, 2)[0])
    beside = []
    if naive := world.naive:
        beside = [Series("plain shuffled CV", tuple(naive(world, data) for data in datasets))]
    return against_truth(yours, target(world), beside=beside)


@check("grouped_cv_error", points=1, after=grouped.scores_the_model)
def lands_on_the_risk_for_new_groups(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk on new patients."""
    return _hold_against_truth(student, rng)


@check("forward_cv_error", points=1, after=forward.scores_the_model)
def lands_on_the_risk_of_the_next_period(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages its models' true risk in the periods that they predict."""
    return _hold_against_truth(student, rng)


@check("oversampled_cv_error", points=1, after=oversampled.scores_the_model)
def lands_on_the_risk_with_rare_labels(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk of oversampled models."""
    return _hold_against_truth(student, rng)


@check("weighted_cv_error", points=1, after=weighted.cross_validates_the_plain_model)
def lands_on_the_risk_in_deployment(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk where most people are old."""
    return _hold_against_truth(student, rng)


@check("column_cv_errors", points=0.5, after=columns.cross_validates_each_column)
def lands_on_the_risk_of_one_column(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets the first column's error averages that column's true risk."""
    return _hold_against_truth(student, rng)
