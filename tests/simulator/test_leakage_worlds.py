"""Each world's true risk is what a large sample of new rows gives, and its layout is as stated."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from simulator import categories, files, noise, practice, units

NEW_ROWS = 100_000


def assert_estimates(risk, losses):
    """The true risk averages over a population of its own, so it has a standard error too."""
    error = losses.std() * np.sqrt(1 / len(losses) + 1 / practice.POPULATION_ROWS)
    assert risk == pytest.approx(losses.mean(), abs=4 * error)


def log_losses(model, X, y):
    return -np.log(model.predict_proba(X)[np.arange(len(y)), y])


def test_no_model_beats_a_coin_on_noise():
    model = LogisticRegression().fit(*noise.simulate_labels(30, 10, seed=0))
    X, y = noise.simulate_labels(NEW_ROWS, 10, seed=1)
    assert_estimates(noise.TRUE_ERROR_RATE, model.predict(X) != y)


def test_true_rmse_of_a_model_fitted_to_noise():
    model = LinearRegression().fit(*noise.simulate_response(12, 5, seed=0))
    X, y = noise.simulate_response(NEW_ROWS, 5, seed=1)
    assert noise.true_rmse(model, 5) > 1.1
    assert_estimates(noise.true_rmse(model, 5) ** 2, (model.predict(X) - y) ** 2)


def test_true_risk_in_mixed_units():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(*units.simulate(200, 0))
    X, y = units.simulate(NEW_ROWS, seed=1)
    assert X.std(axis=0).max() / X.std(axis=0).min() > 50_000
    assert_estimates(units.true_risk(model), log_losses(model, X, y))


def test_true_risk_with_a_category_that_matters():
    X, y, category = categories.simulate(2000, seed=0)
    effect = categories.EFFECTS
    model = LogisticRegression().fit(np.column_stack([X, effect[category]]), y)
    X, y, category = categories.simulate(NEW_ROWS, seed=1)
    risk = categories.true_risk(model, effect.take)
    assert_estimates(risk, log_losses(model, np.column_stack([X, effect[category]]), y))
    assert risk < categories.true_risk(model, np.zeros_like) - 0.03


def test_copies_are_exact_and_scattered():
    X, y = files.simulate_copies(50, 3, seed=0)
    _, counts = np.unique(np.column_stack([X, y]), axis=0, return_counts=True)
    assert counts.tolist() == [3] * 50
    assert (X[1:] == X[:-1]).all(axis=1).mean() < 0.1


def test_a_sorted_file_holds_the_practice_rows():
    X, y = files.simulate_sorted(50, seed=0)
    assert (np.diff(y) >= 0).all()
    rows, drawn = np.column_stack([X, y]), np.column_stack(practice.simulate(50, seed=0))
    np.testing.assert_array_equal(np.unique(rows, axis=0), np.unique(drawn, axis=0))
