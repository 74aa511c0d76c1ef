"""The uncertainty of a mean loss."""

import base64

import numpy as np

from simulator.risk import Floats, Ints

SKETCH_SIZE = 256


def deviations(values: Floats, units: Ints) -> Floats:
    """How far each independent unit pulls the mean. The vector's length is the standard error."""
    units = np.unique(units, return_inverse=True)[1]
    pulls = np.bincount(units, weights=values - values.mean()) / len(values)
    scaled: Floats = pulls * np.sqrt(len(pulls) / max(len(pulls) - 1, 1))
    return scaled


def standard_error(values: Floats, units: Ints) -> float:
    return float(np.linalg.norm(deviations(values, units)))


def sketch(values: Floats, units: Ints) -> str:
    """The deviations of a few hundred batches of units, as text that is small enough to store.

    The distance between two entries' sketches is the standard error of their paired difference,
    so the leaderboard can compare any two without 20,000 losses for each.
    """
    batches = deviations(values, units % SKETCH_SIZE)
    return base64.b64encode(batches.astype("<f4").tobytes()).decode()


def read_sketch(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), dtype="<f4").astype(float)
