"""A rare outcome: about one label in eight is 1, in the data and where the model is used."""

from functools import cache

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

N_FEATURES = 5
POPULATION_ROWS = 5_000
POPULATION_SEED = (154, 93)


def _draw(n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    X = rng.standard_normal((n, N_FEATURES))
    return X, sigmoid(-2.1 + 0.6 * X[:, 0] - 0.4 * X[:, 1])


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows: features X, and labels y of which few are 1."""
    rng = np.random.default_rng(seed)
    X, p = _draw(n, rng)
    return X, rng.binomial(1, p)


@cache
def _population() -> tuple[Floats, Floats]:
    return _draw(POPULATION_ROWS, np.random.default_rng(POPULATION_SEED))


def true_risk(model: Classifier) -> float:
    """A fitted model's expected log loss on new rows, among which a 1 is just as rare."""
    return float(losses_of(model, *_population()).mean())
