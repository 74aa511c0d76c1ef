"""The practice world reproduces the figures published for it."""

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, train_test_split

from simulator import bayes_risk, simulate, true_risk
from simulator.learners import LeastSquares, LinearOdds

X, y = simulate(500, seed=7)


def fitted(X, y):
    return LGBMClassifier(verbose=-1, n_jobs=1).fit(X, y)


def test_true_risk_and_bayes_risk():
    risk, error = true_risk(fitted(X, y), return_se=True)
    assert (round(risk, 3), round(error, 4), round(bayes_risk(), 3)) == (0.657, 0.0028, 0.465)


def test_holdout():
    X_train, X_valid, y_train, y_valid = train_test_split(X, y, test_size=0.2, random_state=0)
    model = fitted(X_train, y_train)
    assert round(log_loss(y_valid, model.predict_proba(X_valid)), 3) == 0.679
    assert round(true_risk(model), 3) == 0.644


@pytest.mark.slow
def test_five_folds():
    folds = [(fitted(X[t], y[t]), v) for t, v in KFold(5, shuffle=True, random_state=0).split(X)]
    errors = [log_loss(y[valid], model.predict_proba(X[valid])) for model, valid in folds]
    assert np.round(errors, 3).tolist() == [0.679, 0.495, 0.683, 0.734, 0.494]
    assert round(np.mean(errors), 3) == 0.617
    assert round(np.mean([true_risk(model) for model, _ in folds]), 3) == 0.651


def test_a_certain_model_has_a_finite_risk():
    class Certain:
        def predict_proba(self, X):
            return np.tile([0.0, 1.0], (len(X), 1))

    assert 10 < true_risk(Certain()) < -np.log(1e-15)


def test_closed_form_learners_recover_a_linear_signal():
    assert LeastSquares().fit(X, 3 + 2 * X[:, 1]).predict(X) == pytest.approx(3 + 2 * X[:, 1])
    assert bayes_risk() < true_risk(LinearOdds().fit(X, y)) < np.log(2) - 0.03
