"""Each question's world: fresh data, what the broken function makes of it, and the true risk.

The learners are chosen so that every right repair trains models of the same true risk.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.random import Generator
from scipy.stats import chi2

from foldlab.checks import Rows, Target
from simulator import categories, files, noise, units
from simulator.learners import LeastSquares, LinearOdds, LookupOdds, MeanLabelVote
from simulator.risk import Floats, Ints

from ..public.case import Case
from ..public.columns import Screening, Selection
from ..public.encoding import Encoding
from ..public.scaling import Scaling
from .steps import strengths

K = 2  # every fold costs time, and two show a leak as well as five
PILOT_DATASETS = 40
C = TypeVar("C", bound=Case)


@dataclass(frozen=True, eq=False)
class World(Generic[C]):
    draw: Callable[[Generator], C]
    learner: Callable[[], Any]
    risk: Callable[[Any, C, Ints], float]  # of a model that was fitted to these rows
    prepare: Callable[[C, Ints], Floats] = lambda case, _: case.data.X  # learning from these rows
    has_copies: bool = False
    in_order: bool = False  # whether the broken folds are consecutive

    def broken(self, case: C, rng: Generator) -> float:
        rows = np.arange(len(case.data))
        X = self.prepare(case, rows)
        folds = _folds(rows if self.in_order else rng.permutation(rows))
        return _pooled(case, [self._score(case, X, *fold)[0] for fold in folds])

    def repaired(self, case: C, rng: Generator) -> tuple[float, float]:
        """A right estimate, and the true risk of one of its models."""
        rows = np.arange(len(case.data))
        if self.has_copies:
            rows = np.unique(case.data.X[:, 0], return_index=True)[1]
        losses = []
        for train, valid in _folds(rng.permutation(rows)):
            fold, model = self._score(case, self.prepare(case, train), train, valid)
            losses.append(fold)
        return _pooled(case, losses), self.risk(model, case, train)

    def _score(self, case: C, X: Floats, train: Ints, valid: Ints) -> tuple[Floats, Any]:
        y = case.data.y
        model = self.learner().fit(X[train], y[train])
        output = case.recorder.output(model, X[valid])
        return case.loss.of_rows(y[valid], output), model


@cache
def target(world: World[Any]) -> Target:
    rng = np.random.default_rng(154)
    pilot = [world.repaired(world.draw(rng), rng) for _ in range(PILOT_DATASETS)]
    found = Target.simulated(*np.transpose(pilot))
    # So small a pilot can understate the spread: take the top of its 95% confidence interval.
    freedom = PILOT_DATASETS - 1
    return replace(found, spread=found.spread * float(np.sqrt(freedom / chi2.ppf(0.025, freedom))))


@cache
def dataset(world: World[Any], seed: int) -> tuple[Case, float]:
    """A fresh dataset, and the broken function's estimate on it."""
    rng = np.random.default_rng(seed)
    case = world.draw(rng)
    return case, world.broken(case, rng)


def _folds(rows: Ints) -> Iterator[tuple[Ints, Ints]]:
    for valid in np.array_split(rows, K):
        yield np.setdiff1d(rows, valid), valid


def _pooled(case: Case, losses: list[Floats]) -> float:
    return float(np.concatenate(losses).mean() ** case.loss.power)


def _strongest(case: Selection, rows: Ints) -> Floats:
    X, y = case.data.X, case.data.y
    return X[:, np.argsort(strengths(X[rows], y[rows]))[-case.n_features :]]


def _standardised(X: Floats, like: Floats) -> Floats:
    scaled: Floats = (X - like.mean(axis=0)) / like.std(axis=0)
    return scaled


@dataclass(frozen=True)
class _OnRawUnits:
    model: Any
    like: Floats

    def predict_proba(self, X: Floats) -> Any:
        return self.model.predict_proba(_standardised(X, self.like))


def _means(case: Encoding, rows: Ints) -> Floats:
    category, y = case.category[rows], case.data.y[rows]
    counts = np.bincount(category, minlength=categories.N_LEVELS)
    sums = np.bincount(category, y, minlength=categories.N_LEVELS)
    return np.where(counts > 0, sums / np.maximum(counts, 1), y.mean())


def _districts(rng: Generator) -> Encoding:
    X, y, category = categories.simulate(300, rng)
    return Encoding(Rows(X, y), K, category)


WORLDS: Mapping[str, World[Any]] = {
    "selection_cv_error": World(
        lambda rng: Selection(Rows(*noise.simulate_labels(210, 500, rng)), K, 20),
        LinearOdds,
        lambda *_: noise.TRUE_ERROR_RATE,
        _strongest,
    ),
    "screening_cv_rmse": World(
        lambda rng: Screening(Rows(*noise.simulate_response(400, 500, rng)), K, 25),
        LeastSquares,
        lambda model, case, _: noise.true_rmse(model, case.n_features),
        _strongest,
    ),
    "scaling_cv_error": World(
        lambda rng: Scaling(Rows(*units.simulate(240, rng)), K),
        lambda: LinearOdds(penalty=30),
        lambda model, case, rows: units.true_risk(_OnRawUnits(model, case.data.X[rows])),
        lambda case, rows: _standardised(case.data.X, case.data.X[rows]),
    ),
    "encoding_cv_error": World(
        _districts,
        MeanLabelVote,
        lambda model, case, rows: categories.true_risk(model, _means(case, rows).take),
        lambda case, rows: np.column_stack([case.data.X, _means(case, rows)[case.category]]),
    ),
    "duplicates_cv_error": World(
        lambda rng: Case(Rows(*files.simulate_copies(150, 3, rng)), K),
        lambda: LookupOdds(penalty=1e-8),  # with no penalty, tripling the rows changes no fit
        lambda model, *_: files.true_risk(model),
        has_copies=True,
    ),
    "sorted_cv_error": World(
        lambda rng: Case(Rows(*files.simulate_sorted(300, rng)), K),
        LinearOdds,
        lambda model, *_: files.true_risk(model),
        in_order=True,
    ),
}
