"""The bands of the `estimators` truth checks: wide enough for right code, and no wider."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from simulator import simulate
from source.estimators.hidden import truth

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def estimates():
    rng = np.random.default_rng(0)
    values = [truth.right_estimates(*simulate(truth.ROWS, rng)) for _ in range(4000)]
    return dict(zip(truth.DATASETS, np.transpose(values), strict=True))


def chance_of_mean_above(values, count, limit):
    """Chernoff's bound, which holds however skewed the values are."""

    def log_bound(tilt):
        return count * (logsumexp(tilt * (values - limit)) - np.log(len(values)))

    return np.exp(minimize_scalar(log_bound, bounds=(0, 500), method="bounded").fun)


def test_right_code_fails_less_than_once_in_ten_thousand(estimates):
    chances = []
    for key in ("one", "two", "three", "four"):
        chance = 0
        for name, count in truth.DATASETS.items():
            low, high = truth.study(key).targets[name].band(count)
            chance += chance_of_mean_above(estimates[name], count, high)
            chance += chance_of_mean_above(-estimates[name], count, -low)
        chances.append(chance)
    assert np.mean(chances) < 1e-4


def test_training_error_and_held_out_error_miss_each_others_bands(estimates):
    bands = {name: truth.study("one").targets[name].band(n) for name, n in truth.DATASETS.items()}
    assert estimates["training"].mean() < min(bands["validation"][0], bands["cv"][0])
    assert estimates["cv"].mean() > bands["training"][1]
