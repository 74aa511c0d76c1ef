"""The three estimates against the practice world's true risk, over fresh datasets."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from foldlab.checks import Credit, Recorder, Student, Target, against_truth, check
from simulator import simulate, true_risk
from simulator.learners import QuadraticOdds
from simulator.risk import Floats, Ints, expected_losses

from ..public.cv_error import scores_folds
from ..public.training_error import scores_its_model
from ..public.validation_error import scores_a_holdout

ROWS = 120  # few enough that training error is far too low, and a smaller training set shows
K = 4  # and the holdout is one fold's size, so that both estimate the same risk
DATASETS = {"training": 12, "validation": 40, "cv": 16}
CALIBRATION_DATASETS = 400
RISK_DATASETS = 80  # a true risk costs more than an estimate, and varies less


@dataclass(frozen=True)
class Study:
    datasets: list[tuple[Floats, Ints]]
    targets: dict[str, Target]


def right_estimates(X: Floats, y: Ints) -> tuple[float, float, float]:
    """Training, holdout and CV error. Fresh rows are in random order already."""

    def loss(trained: Ints, scored: Ints) -> float:
        q = QuadraticOdds().fit(X[trained], y[trained]).predict_proba(X[scored])[:, 1]
        return float(expected_losses(y[scored].astype(float), q).mean())

    rows = np.arange(len(y))
    folds = [loss(rows[rows % K != fold], rows[fold::K]) for fold in range(K)]
    return loss(rows, rows), folds[0], float(np.mean(folds))


@cache
def study(key: str) -> Study:
    """Simulated once for a whole class. The targets come from other datasets than it meets."""
    rng = np.random.default_rng([*key.encode(), 0])
    calibration = [simulate(ROWS, rng) for _ in range(CALIBRATION_DATASETS)]
    training, holdout, cv = np.transpose([right_estimates(X, y) for X, y in calibration])
    final, smaller = (
        [true_risk(QuadraticOdds().fit(X[:n], y[:n])) for X, y in calibration[:RISK_DATASETS]]
        for n in (ROWS, ROWS - ROWS // K)
    )
    targets = {
        "training": Target.simulated(training, final, biased=True),
        "validation": Target.simulated(holdout, smaller),
        "cv": Target.simulated(cv, smaller),
    }
    return Study([simulate(ROWS, rng) for _ in range(max(DATASETS.values()))], targets)


def _hold_against_truth(student: Student, estimator: str, **settings: float) -> Credit:
    fresh, estimates = study(student.lab.key), []
    for seed, (X, y) in enumerate(fresh.datasets[: DATASETS[estimator]]):
        seeded = settings | {"seed": seed} if settings else {}
        estimates.append(student.call(model=Recorder(QuadraticOdds()), X=X, y=y, **seeded).number())
    return against_truth(estimates, fresh.targets[estimator])


@check("training_error", points=0.5, after=scores_its_model)
def sits_below_the_true_risk(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it is as far below the true risk as training error should be."""
    return _hold_against_truth(student, "training")


@check("validation_error", points=0.5, after=scores_a_holdout)
def holdout_lands_on_the_true_risk(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk of the models that it tested."""
    return _hold_against_truth(student, "validation", valid_fraction=1 / K)


@check("cv_error", points=1, after=scores_folds)
def cv_lands_on_the_true_risk(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk of a model trained on all but one fold."""
    return _hold_against_truth(student, "cv", k=K)
