"""Data whose rows can be recognised again when they reach a model."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simulator.risk import Floats, Ints

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Rows:
    X: Floats
    y: NDArray[Any]

    def __len__(self) -> int:
        return len(self.y)

    def find(self, X: Floats) -> Ints:
        """Each row's place in this data, or UNKNOWN. A trip through float32 does no harm."""
        if X.shape[1] != self.X.shape[1]:
            return np.full(len(X), UNKNOWN)
        # Each is first matched to the nearest of ours along one fixed direction.
        direction = _direction(X.shape[1])
        order, midpoints = in_order((self.X @ direction).tobytes())
        nearest = order[midpoints.searchsorted(X @ direction)]
        matches = self.X.take(nearest, axis=0)
        if (matches == X).all():
            return nearest
        same = (np.abs(X - matches) <= 1e-6 * (1 + np.abs(X))).all(axis=1)
        return np.where(same, nearest, UNKNOWN)


@lru_cache(maxsize=16)
def _direction(columns: int) -> Floats:
    return np.sqrt(np.arange(2, columns + 2))


@lru_cache(maxsize=16)
def in_order(floats: bytes) -> tuple[Ints, Floats]:
    """The order of these numbers, NaNs left out, and the points halfway between neighbours."""
    values = np.frombuffer(floats)
    order = values.argsort()[: max(1, np.isfinite(values).sum())]
    return order, (values[order][1:] + values[order][:-1]) / 2


def among(rows: Ints, others: Ints) -> NDArray[np.bool_]:
    """What `np.isin` gives, in a tenth of its time for a few dozen rows."""
    others = np.sort(others)
    return others.searchsorted(rows, "right") > others.searchsorted(rows)


def traceable_rows(n: int, rng: Generator, columns: int = 4, classes: int = 2) -> Rows:
    """n distinct rows, as many of each class, in random order."""
    return Rows(rng.standard_normal((n, columns)), rng.permutation(np.arange(n) % classes))


def rng_for(*names: str) -> Generator:
    """The same draws for the same names, such as the course's key and a question."""
    return np.random.default_rng(list(sha256("/".join(names).encode()).digest()))


def draw_seed(rng: Generator) -> int:
    """A seed that every library accepts, also after a student adds a little to it."""
    return int(rng.integers(1, 100_000))
