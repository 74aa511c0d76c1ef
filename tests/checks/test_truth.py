"""A band that was simulated from a few pilots keeps right answers, whichever pilots were drawn."""

import numpy as np
import pytest
from scipy.stats import gamma, norm

from foldlab.checks import Target


@pytest.mark.parametrize(
    ("estimate", "mean_of_six", "pilots"),
    [
        (norm(), norm(scale=6**-0.5), 40),
        (gamma(16), gamma(6 * 16, scale=1 / 6), 100),  # as skewed as a holdout's log loss
    ],
    ids=["normal", "skewed"],
)
def test_hardly_any_draw_of_pilots_fails_right_code_once_in_10000(estimate, mean_of_six, pilots):
    risks = np.full(pilots, estimate.mean())
    draws = estimate.rvs((2000, pilots), random_state=0)
    low, high = np.transpose([Target.simulated(each, risks).band(6) for each in draws])
    assert np.mean(mean_of_six.cdf(low) + mean_of_six.sf(high) > 1e-4) < 0.005


def test_many_pilots_give_the_spread_itself():
    estimates = np.random.default_rng(0).normal(0, 2, 100_000)
    assert Target.simulated(estimates, estimates).spread == pytest.approx(2, rel=0.01)


def test_pilots_that_all_agree_have_no_spread():
    assert Target.simulated([0.5] * 9, [0.5] * 9).band(6) == (0.5, 0.5)
