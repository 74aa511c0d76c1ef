"""Hospital records in which one column is filled in after the outcome, an infection, is known."""

from functools import cache

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

COLUMNS = ("temperature", "white_cells", "age", "blood_pressure", "antibiotic_dose")
POPULATION_ROWS = 10_000
POPULATION_SEED = (154, 95)


def _at_admission(n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    X = np.column_stack([rng.standard_normal((n, len(COLUMNS) - 1)), np.zeros(n)])
    return X, sigmoid(X[:, 0] + 0.8 * X[:, 1] + 0.4 * X[:, 2])


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n records as they stand at discharge, when most infections have been treated."""
    rng = np.random.default_rng(seed)
    X, p = _at_admission(n, rng)
    y = rng.binomial(1, p)
    X[:, -1] = rng.binomial(1, np.where(y == 1, 0.92, 0.08)) * rng.uniform(1, 2, n)
    return X, y


@cache
def _population() -> tuple[Floats, Floats]:
    return _at_admission(POPULATION_ROWS, np.random.default_rng(POPULATION_SEED))


def true_risk(model: Classifier, columns: list[int] | None = None) -> float:
    """The expected log loss at admission, when every dose is still 0.

    `columns` are those that the model was fitted to, if not all.
    """
    X, p = _population()
    return float(losses_of(model, X if columns is None else X[:, columns], p).mean())
