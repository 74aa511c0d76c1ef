"""Worlds with nothing to learn: the outcome is drawn without a look at the features."""

from typing import Any, Protocol

import numpy as np

from simulator.practice import POPULATION_ROWS, POPULATION_SEED
from simulator.risk import Floats, Ints, Seed

# Whichever label a model predicts, a fair coin disagrees with it half of the time.
TRUE_ERROR_RATE = 0.5


class Regressor(Protocol):
    def predict(self, X: Any, /) -> Any: ...


def simulate_labels(n: int, n_columns: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows of standard normal features, each labelled by a fair coin."""
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, n_columns)), rng.binomial(1, 0.5, n)


def simulate_response(n: int, n_columns: int, seed: Seed = None) -> tuple[Floats, Floats]:
    """Draw n rows of standard normal features, each with a standard normal response."""
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, n_columns)), rng.standard_normal(n)


def true_rmse(model: Regressor, n_columns: int) -> float:
    """The RMSE on new rows of a model that was fitted to any `n_columns` of the features."""
    # On new rows all columns are alike, so it does not matter which ones were chosen.
    X, _ = simulate_response(POPULATION_ROWS, n_columns, POPULATION_SEED)
    return float(np.sqrt(1 + np.mean(np.square(model.predict(X)))))
