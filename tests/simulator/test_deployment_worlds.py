"""The worlds of the splits and tuning labs are built as the lessons say."""

import numpy as np
import pytest

from simulator import ages, drift, hindsight, rare, sparse, visits
from simulator.learners import CellMeans, LinearOdds, StoppedOdds
from simulator.risk import expected_losses


def loss_on(model, X, y):
    return expected_losses(y, model.predict_proba(X)[:, 1]).mean()


@pytest.mark.parametrize("world", [ages, drift, hindsight, rare, sparse, visits])
def test_a_seed_gives_one_dataset(world):
    first, again, other = (world.simulate(30, seed) for seed in (1, 1, 2))
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first[0], other[0])


@pytest.mark.parametrize(("world", "n"), [(rare, 20_000), (visits, 4_000), (sparse, 3_000)])
def test_the_true_risk_is_the_loss_on_fresh_data(world, n):
    model = sparse.lasso().fit(*world.simulate(150, 0)[:2])
    fresh = loss_on(model, *world.simulate(n, 1)[:2])
    assert world.true_risk(model) == pytest.approx(fresh, abs=0.025)


def test_patients_have_scattered_visits_that_look_alike():
    X, _, patient = visits.simulate(200, 0)
    assert set(np.bincount(patient)) == set(range(2, 9))
    assert np.mean(np.diff(patient) == 0) < 0.05
    assert max(X[patient == one].std(axis=0).max() for one in range(200)) < 0.3


def test_a_model_goes_stale_as_the_rule_drifts():
    X, y, times = drift.simulate(20_000, 0)
    early, later = times < 0.2, (times > 0.4) & (times < 0.6)
    model = LinearOdds().fit(X[early], y[early])
    now, then = drift.true_risk(model, 0, 0.2), drift.true_risk(model, 0.4, 0.6)
    assert then == pytest.approx(loss_on(model, X[later], y[later]), abs=0.04)
    assert then > now + 0.3


def test_about_one_label_in_eight_is_rare():
    assert rare.simulate(20_000, 0)[1].mean() == pytest.approx(1 / 8, abs=0.01)


def test_deployment_mixes_the_ages_otherwise():
    X, y = ages.simulate(40_000, 0)
    old, model = X[:, -1] == 1, LinearOdds().fit(X, y)
    assert old.mean() == pytest.approx(0.2, abs=0.01)
    mixed = 0.7 * loss_on(model, X[old], y[old]) + 0.3 * loss_on(model, X[~old], y[~old])
    assert ages.true_risk(model) == pytest.approx(mixed, abs=0.015)


def test_only_the_dose_differs_between_admission_and_discharge():
    X, y = hindsight.simulate(20_000, 0)
    model = LinearOdds().fit(X, y)
    X[:, -1] = 0
    assert hindsight.true_risk(model) == pytest.approx(loss_on(model, X, y), abs=0.02)


def test_the_lasso_keeps_few_features():
    assert 0 < np.count_nonzero(sparse.lasso().fit(*sparse.simulate(90, 0)).coef_) < 60


def test_cell_means_recall_their_own_cell_only():
    model = CellMeans().fit(np.array([[0.2, 0.2], [0.7, 0.9], [1.5, 0.2]]), np.array([1, 1, 0]))
    q = model.predict_proba(np.array([[0.5, 0.5], [1.1, 0.1], [-1.0, 2.0]]))[:, 1]
    assert q == pytest.approx([2.5 / 3, 0.5 / 2, 0.5])


def test_stop_rows_that_disagree_stop_the_fit_at_once():
    X, y = ages.simulate(200, 0)
    assert not StoppedOdds().fit(X, y, X_stop=X, y_stop=1 - y).coef_.any()
    assert StoppedOdds().fit(X, y, X_stop=X, y_stop=y).coef_[0] > 1
