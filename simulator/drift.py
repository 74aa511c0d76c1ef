"""A rule that changes over time. The data cover times 0 to 1, and the model meets what follows."""

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

TURNS = 0.75  # how far the weights of x1 and x2 go round a circle in one unit of time
POPULATION_ROWS = 4_000
POPULATION_SEED = (154, 92)


def _draw(n: int, start: float, end: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    X = np.column_stack([rng.standard_normal((n, 3)), rng.uniform(start, end, n)])
    angle = 2 * np.pi * TURNS * X[:, -1]
    return X, sigmoid(X[:, 0] + 3 * (np.cos(angle) * X[:, 1] + np.sin(angle) * X[:, 2]))


def simulate(n: int, seed: Seed = None) -> tuple[Floats, Ints, Floats]:
    """Draw n rows in random order: X, y and each row's time, which is also X's last column."""
    rng = np.random.default_rng(seed)
    X, p = _draw(n, 0, 1, rng)
    return X, rng.binomial(1, p), X[:, -1].copy()


def true_risk(model: Classifier, start: float = 1.0, end: float = 1.2) -> float:
    """A fitted model's expected log loss on new rows from the period between start and end."""
    rng = np.random.default_rng(POPULATION_SEED)
    return float(losses_of(model, *_draw(POPULATION_ROWS, start, end, rng)).mean())
