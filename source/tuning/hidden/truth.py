"""Nested CV, early stopping and the optimism against the truth, over fresh datasets."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import Credit, Recorder, Student, Target, against_truth, check, draw_seed
from simulator import practice, simulate, true_risk
from simulator.learners import LinearOdds, QuadraticOdds, StoppedOdds
from simulator.risk import Floats, Ints, expected_losses, sigmoid

from ..public import nested, statistics, stopping
from .formulas import mean_covariance

K = 2
ROWS = 600
DATASETS = 6
PILOT_DATASETS = 100
STOP_FRACTION = 0.25
CANDIDATES = (LinearOdds(penalty=1e5), QuadraticOdds(penalty=20))
DRAWS, FIXED_ROWS = 400, 40
Recipe = Callable[[Floats, Ints], Any]  # fits a model


def cross_validate(recipe: Recipe, X: Floats, y: Ints) -> tuple[float, Any]:
    """The CV error and the last fold's model. Fresh rows are in random order already."""
    losses = []
    for fold in range(K):
        valid = np.arange(len(y)) % K == fold
        model = recipe(X[~valid], y[~valid])
        q = model.predict_proba(X[valid])[:, 1]
        losses.append(expected_losses(y[valid].astype(float), q).mean())
    return float(np.mean(losses)), model


def searched(X: Floats, y: Ints) -> Any:
    recipes = [type(model)(model.penalty).fit for model in CANDIDATES]
    return min(recipes, key=lambda recipe: cross_validate(recipe, X, y)[0])(X, y)


def stopped(X: Floats, y: Ints) -> Any:
    cut = round(STOP_FRACTION * len(y))
    return StoppedOdds().fit(X[cut:], y[cut:], X_stop=X[:cut], y_stop=y[:cut])


@cache
def recipe_target(recipe: Recipe) -> Target:
    rng = np.random.default_rng(154)
    pilot = [cross_validate(recipe, *simulate(ROWS, rng)) for _ in range(PILOT_DATASETS)]
    return Target.simulated([error for error, _ in pilot], [true_risk(m) for _, m in pilot])


@check("nested_cv_error", points=1, after=nested.searches_inside_each_fold)
def lands_on_the_risk_of_the_search(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk of the models that the search picks."""
    candidates = [Recorder(model, f"candidate {place}") for place, model in enumerate(CANDIDATES)]
    yours = [
        student.call(candidates=candidates, X=X, y=y, k=K, seed=draw_seed(rng)).number()
        for X, y in (simulate(ROWS, rng) for _ in range(DATASETS))
    ]
    return against_truth(yours, recipe_target(searched))


@check("early_stopping_cv_error", points=1, after=stopping.keeps_three_parts_apart)
def lands_on_the_risk_of_stopped_models(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets it averages the true risk of models that were stopped early."""
    model = Recorder(StoppedOdds())
    yours = [
        student.call(
            model=model, X=X, y=y, stop_fraction=STOP_FRACTION, k=K, seed=draw_seed(rng)
        ).number()
        for X, y in (simulate(ROWS, rng) for _ in range(DATASETS))
    ]
    return against_truth(yours, recipe_target(stopped))


@cache
def _fixed_rows() -> tuple[Floats, Floats]:
    """Their true chances, and the matrix that turns labels into a ridge fit's predictions."""
    X, _ = simulate(FIXED_ROWS, 154)
    return practice.probability(X), X @ np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T)


def refitted(rng: Generator) -> tuple[Floats, Ints]:
    """The logits of a model fitted to each new draw of the labels, and those labels."""
    p, smoother = _fixed_rows()
    Y = rng.binomial(1, p, (DRAWS, FIXED_ROWS))
    return (4 * Y - 2) @ smoother, Y


@cache
def optimism_target() -> Target:
    """The truth is the in-sample error less the training error, with no covariance in it."""
    rng, (p, _) = np.random.default_rng(154), _fixed_rows()
    estimates, gaps = [], []
    for _ in range(PILOT_DATASETS):
        logits, Y = refitted(rng)
        Q = sigmoid(logits)
        estimates.append(mean_covariance(logits, Y))
        gaps.append(np.mean(expected_losses(p, Q) - expected_losses(Y.astype(float), Q)))
    return Target.simulated(estimates, gaps)


@check("covariance_optimism", points=0.5, after=statistics.gives_an_optimism)
def lands_on_the_true_optimism(student: Student, rng: Generator) -> Credit:
    """Over fresh labels it averages the true gap between in-sample and training error."""
    yours = [statistics.optimism_of(student, *refitted(rng)) for _ in range(DATASETS)]
    credit = against_truth(yours, optimism_target(), axis="optimism")
    return replace(credit, message=credit.message.replace("true risk", "true optimism"))
