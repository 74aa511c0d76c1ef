import numpy as np
import pytest
from scipy import stats

from foldlab.challenge.losses import read_sketch, sketch, standard_error


def test_copies_within_a_group_add_no_precision():
    values = np.random.default_rng(0).normal(size=500)
    assert standard_error(values, np.arange(500)) == pytest.approx(stats.sem(values))
    copied = standard_error(values.repeat(4), np.arange(500).repeat(4))
    assert copied == pytest.approx(stats.sem(values))


def test_two_sketches_give_the_paired_standard_error():
    rng, rows = np.random.default_rng(0), np.arange(20_000)
    one = rng.exponential(size=20_000)
    other = one + rng.normal(0.3, 0.1, 20_000)
    distance = np.linalg.norm(read_sketch(sketch(one, rows)) - read_sketch(sketch(other, rows)))
    # 256 batches estimate a standard error to 4.4%; this allows three times that.
    assert distance == pytest.approx(stats.sem(one - other), rel=0.135)
