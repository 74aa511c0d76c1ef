"""The challenge's world. Which features matter, and how, is drawn from a secret seed.

This file never ships to students, and reading it tells only what kinds of effect there can be.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simulator.risk import Floats, Ints, Seed, sigmoid

N_FEATURES = 25
# Features are whole-number readings, which keeps the files small and LightGBM fast.
CENTRE, SPREAD = 50, 10
CALIBRATION_ROWS = 5_000

# A shape takes standardised columns a and b, and a position t between -1 and 1.
Shape = Callable[[Floats, Floats, float], Floats]
MAIN_EFFECTS: tuple[Shape, ...] = (
    lambda a, b, t: a,
    lambda a, b, t: np.abs(a - t / 2),
    lambda a, b, t: np.maximum(a - t, 0),
    lambda a, b, t: np.sin(2 * a + 3 * t),
    lambda a, b, t: np.where(a > t, 1.0, 0.0),
    lambda a, b, t: np.where(np.abs(a - t / 2) > 0.8, 1.0, 0.0),
)
INTERACTIONS: tuple[Shape, ...] = (
    lambda a, b, t: (a > t / 2) * b,
    lambda a, b, t: 1.0 * (a > t / 2) * (b < t / 2),
    lambda a, b, t: np.maximum(a, b + t),
)


@dataclass(frozen=True)
class Term:
    shape: Shape
    columns: tuple[int, int]
    position: float

    def __call__(self, Z: Floats) -> Floats:
        a, b = self.columns
        return self.shape(Z[:, a], Z[:, b], self.position)


class SecretWorld:
    def __init__(self, seed: Seed) -> None:
        rng = np.random.default_rng(seed)
        n_main, n_interactions = rng.integers(4, 8), rng.integers(1, 4)
        relevant = rng.permutation(N_FEATURES)[: n_main + 2]

        def term(shapes: tuple[Shape, ...], a: int, b: int) -> Term:
            return Term(shapes[rng.integers(len(shapes))], (a, b), rng.uniform(-1, 1))

        self.terms = [term(MAIN_EFFECTS, column, column) for column in relevant[:n_main]]
        for _ in range(n_interactions):
            self.terms.append(term(INTERACTIONS, *rng.choice(relevant, 2, replace=False)))

        # Give every world a similar amount of signal, whatever terms it drew.
        values = self._values(rng.standard_normal((CALIBRATION_ROWS, N_FEATURES)))
        sizes = rng.uniform(0.5, 1, len(self.terms)) * rng.choice([-1, 1], len(self.terms))
        self.weights = sizes / values.std(axis=0)
        self.weights *= rng.uniform(1.3, 1.7) / (values @ self.weights).std()
        self.intercept = rng.uniform(-0.4, 0.4) - (values @ self.weights).mean()

    def _values(self, Z: Floats) -> Floats:
        return np.column_stack([term(Z) for term in self.terms])

    def probability(self, X: Ints) -> Floats:
        """The true chance that each row's label is 1."""
        return sigmoid(self.intercept + self._values((X - CENTRE) / SPREAD) @ self.weights)

    def simulate(self, n: int, seed: Seed = None) -> tuple[Ints, Ints]:
        rng = np.random.default_rng(seed)
        X = rng.normal(CENTRE, SPREAD, (n, N_FEATURES)).round().astype(np.int64)
        return X, rng.binomial(1, self.probability(X))
