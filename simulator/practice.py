"""The practice world: ten standard normal features, of which six matter."""

from functools import cache
from typing import Literal, overload

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, expected_losses, losses_of, sigmoid

N_FEATURES = 10
POPULATION_ROWS = 20_000
POPULATION_SEED = (154, 2026)


def probability(X: Floats) -> Floats:
    """The true chance that each row's label is 1."""
    x = X.T
    return sigmoid(
        0.2
        + x[0]
        - 0.8 * (x[1] ** 2 - 1)
        + 1.2 * np.sin(2 * x[2])
        + 1.5 * (x[3] > 0) * x[4]
        - (np.abs(x[5]) > 1)
    )


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows: features X of shape (n, 10), and labels y that are 0 or 1."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, N_FEATURES))
    return X, rng.binomial(1, probability(X))


@cache
def population() -> tuple[Floats, Floats]:
    """The fixed rows that the true risk averages over, and their true probabilities."""
    X, _ = simulate(POPULATION_ROWS, POPULATION_SEED)
    p = probability(X)
    X.flags.writeable = p.flags.writeable = False  # shared by every later call
    return X, p


@overload
def true_risk(model: Classifier, return_se: Literal[False] = False) -> float: ...
@overload
def true_risk(model: Classifier, return_se: Literal[True]) -> tuple[float, float]: ...
def true_risk(model: Classifier, return_se: bool = False) -> float | tuple[float, float]:
    """A fitted model's expected log loss on new rows, with its standard error if asked."""
    losses = losses_of(model, *population())
    risk = float(losses.mean())
    return (risk, float(losses.std(ddof=1) / np.sqrt(len(losses)))) if return_se else risk


def bayes_risk() -> float:
    """The risk of predicting the true probability: no model does better."""
    _, p = population()
    return float(expected_losses(p, p).mean())
