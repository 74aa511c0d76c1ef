"""The practice world, with a category of many levels that shifts each row's log odds."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from simulator import practice
from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

N_LEVELS = 150
EFFECTS = np.linspace(-1.5, 1.5, N_LEVELS)[np.random.default_rng(154).permutation(N_LEVELS)]


def probability(X: Floats, category: Ints) -> Floats:
    """The true chance that each row's label is 1."""
    p = practice.probability(X)
    return sigmoid(np.log(p) - np.log1p(-p) + EFFECTS[category])


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints, Ints]:
    """Draw n rows: ten features X, labels y, and a category from 0 to 149."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, practice.N_FEATURES))
    category = rng.integers(N_LEVELS, size=n)
    return X, rng.binomial(1, probability(X, category)), category


def true_risk(model: Classifier, encode: Callable[[Ints], ArrayLike]) -> float:
    """The expected log loss on new rows of a model fitted to X and then `encode(category)`."""
    X, _ = practice.population()
    category = np.arange(len(X)) % N_LEVELS
    features = np.column_stack([X, np.asarray(encode(category), dtype=float)])
    return float(losses_of(model, features, probability(X, category)).mean())
