"""Rows of the practice world as files often hold them: repeated, or sorted.

New rows are neither, so the true risk is the practice world's.
"""

import numpy as np

from simulator.practice import simulate, true_risk
from simulator.risk import Floats, Ints, Seed

__all__ = ["simulate_copies", "simulate_sorted", "true_risk"]


def simulate_copies(n: int, copies: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n different rows, and write each `copies` times, in random order."""
    rng = np.random.default_rng(seed)
    X, y = simulate(n, rng)
    order = rng.permutation(np.repeat(np.arange(n), copies))
    return X[order], y[order]


def simulate_sorted(n: int, seed: Seed = None) -> tuple[Floats, Ints]:
    """Draw n rows, and put those with label 0 first."""
    X, y = simulate(n, seed)
    order = np.argsort(y, kind="stable")
    return X[order], y[order]
