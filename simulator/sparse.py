"""Far more features than rows, of which four matter (Bates, Hastie and Tibshirani 2023)."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

N_FEATURES = 1_000
N_RELEVANT = 4
POPULATION_ROWS = 3_000
POPULATION_SEED = (154, 96)


def _draw(n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    X = rng.standard_normal((n, N_FEATURES))
    return X, sigmoid(X[:, :N_RELEVANT].sum(axis=1))


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows: features X of shape (n, 1000), and labels y that are 0 or 1."""
    rng = np.random.default_rng(seed)
    X, p = _draw(n, rng)
    return X, rng.binomial(1, p)


@cache
def _population() -> tuple[Floats, Floats]:
    return _draw(POPULATION_ROWS, np.random.default_rng(POPULATION_SEED))


def true_risk(model: Classifier) -> float:
    """A fitted model's expected log loss on new rows."""
    return float(losses_of(model, *_population()).mean())


def lasso() -> Any:
    """Unfitted logistic regression with an L1 penalty, which keeps only a few features."""
    model = LogisticRegression(solver="liblinear", C=0.15, random_state=0)
    # scikit-learn 1.8 retired `penalty` in favour of `l1_ratio`.
    if model.get_params().get("penalty") == "l2":
        return model.set_params(penalty="l1")
    return model.set_params(l1_ratio=1)
