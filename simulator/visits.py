"""Patients who visit a clinic several times. The model will meet new patients."""

from functools import cache

import numpy as np

from simulator.risk import Classifier, Floats, Ints, Seed, losses_of, sigmoid

N_FEATURES = 5
POPULATION_PATIENTS = 2_000
POPULATION_SEED = (154, 91)


def _draw(patients: int, rng: np.random.Generator) -> tuple[Floats, Floats, Ints]:
    patient = rng.permutation(np.repeat(np.arange(patients), rng.integers(2, 9, patients)))
    traits = rng.standard_normal((patients, N_FEATURES))
    frailty = 2.5 * rng.standard_normal(patients)  # moves the label, and is in no feature
    X = traits[patient] + 0.1 * rng.standard_normal((len(patient), N_FEATURES))
    return X, sigmoid(1.5 * X[:, 0] - X[:, 1] + frailty[patient]), patient


def simulate(patients: int, seed: Seed = None) -> tuple[Floats, Ints, Ints]:
    """Draw 2 to 8 visits of each patient, in random order: X, y and each row's patient."""
    rng = np.random.default_rng(seed)
    X, p, patient = _draw(patients, rng)
    return X, rng.binomial(1, p), patient


@cache
def _population() -> tuple[Floats, Floats]:
    return _draw(POPULATION_PATIENTS, np.random.default_rng(POPULATION_SEED))[:2]


def true_risk(model: Classifier) -> float:
    """A fitted model's expected log loss on the visits of patients whom it has never seen."""
    return float(losses_of(model, *_population()).mean())
