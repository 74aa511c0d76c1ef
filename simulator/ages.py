"""A study that enrolled mostly young people, for a model that will mostly meet old ones."""

from functools import cache

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

OLD_IN_STUDY = 0.2
OLD_IN_DEPLOYMENT = 0.7
POPULATION_ROWS = 10_000
POPULATION_SEED = (154, 94)


def _draw(n: int, share_old: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    X = np.column_stack([rng.standard_normal((n, 3)), rng.random(n) < share_old])
    clarity = np.where(X[:, -1] == 1, 0.7, 3.0)  # the same symptoms say less about the old
    return X, sigmoid(clarity * (X[:, 0] - 0.5 * X[:, 1]))


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows of the study. The last column of X is 1 for the old and 0 for the young."""
    rng = np.random.default_rng(seed)
    X, p = _draw(n, OLD_IN_STUDY, rng)
    return X, rng.binomial(1, p)


@cache
def _population() -> tuple[Floats, Floats]:
    return _draw(POPULATION_ROWS, OLD_IN_DEPLOYMENT, np.random.default_rng(POPULATION_SEED))


def true_risk(model: Classifier) -> float:
    """A fitted model's expected log loss in deployment, where most people are old."""
    return float(losses_of(model, *_population()).mean())
