"""The claims of the `tuning` lesson, made with its own code, and the bands of its truth checks."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone

from simulator import noise, practice, simulate, sparse, true_risk
from simulator.learners import LinearOdds
from simulator.risk import sigmoid
from source.tuning.hidden import formulas, searches
from support.solved import chance_outside, definitions

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return SimpleNamespace(**definitions("tuning", "candidates", "X_new, _"))


def test_the_best_score_falls_with_more_candidates_and_nested_cv_does_not(lesson):
    tosses = [noise.simulate_labels(60, 192, seed) for seed in range(12)]
    scores = np.array([[lesson.cv_error(c, *d, 5, 0) for c in lesson.candidates] for d in tosses])
    one, eight, all_64 = (scores[:, :count].min(axis=1).mean() for count in (1, 8, 64))
    assert one > np.log(2) > eight > all_64
    assert one - all_64 == pytest.approx(0.09, abs=0.04)
    few = lesson.candidates[:8]
    nested = np.mean([lesson.nested_cv_error(few, X, y, 5, 0) for X, y in tosses])
    inner, risks = lesson.scores_and_risks(few, [(X[:48], y[:48]) for X, y in tosses])
    risk = risks[np.arange(len(tosses)), inner.argmin(axis=1)].mean()
    assert nested == pytest.approx(risk, abs=0.04)
    assert risk - eight > 0.06


def test_a_new_shuffle_does_not_take_away_the_winners_luck(lesson):
    few, again = lesson.candidates[:16], []
    for X, y in (noise.simulate_labels(60, 48, seed) for seed in range(12)):
        winner = min(few, key=lambda candidate: lesson.cv_error(candidate, X, y, 5, 0))
        again.append(lesson.cv_error(winner, X, y, 5, 1))
    assert np.mean(again) < np.log(2)  # which no true risk is


def test_stopping_on_the_scored_fold_is_optimistic(lesson):
    samples, model = [simulate(120, seed) for seed in range(12)], lesson.StoppedTrees()
    tempting, risk = np.mean([lesson.stop_on_the_scored_fold(*d) for d in samples], axis=0)
    assert risk - tempting == pytest.approx(0.11, abs=0.05)
    repaired = np.mean([lesson.early_stopping_cv_error(model, *d, 0.2, 10, 0) for d in samples])
    fresh = [simulate(108, seed) for seed in range(1000, 1030)]  # one model's risk varies a lot
    fits = [clone(model).fit(X[:86], y[:86], X_stop=X[86:], y_stop=y[86:]) for X, y in fresh]
    assert repaired == pytest.approx(np.mean([true_risk(fit) for fit in fits]), abs=0.05)


def test_optimism_is_the_covariance_of_the_logit_and_not_of_the_probability(lesson):
    X, _ = simulate(60, 0)
    p = practice.probability(X)
    Y = np.random.default_rng(1).binomial(1, p, (1000, 60))
    Q = np.array([LinearOdds().fit(X, y).predict_proba(X)[:, 1] for y in Y])
    optimism = lesson.mean_loss(p, Q) - lesson.mean_loss(Y, Q)
    assert lesson.covariance_optimism(Q, Y) == pytest.approx(optimism, rel=0.06)
    brier_optimism = np.mean(p * (1 - p) + (p - Q) ** 2) - np.mean((Y - Q) ** 2)
    probability_form = 2 * formulas.mean_covariance(Q, Y)
    assert probability_form == pytest.approx(brier_optimism, rel=0.06)
    assert probability_form < 0.6 * optimism


def test_only_the_corrected_error_keeps_false_winners_rare(lesson):
    rng, alarms = np.random.default_rng(1), []
    for _ in range(60):
        X = rng.standard_normal((100, 6))
        y = rng.binomial(1, sigmoid(X[:, 0] + X[:, 3]))
        one, other = (
            np.concatenate([lesson.fold_errors(model, X, y, 5, seed) for seed in range(4)])
            for model in lesson.candidates[:2]
        )
        d = one - other
        errors = np.array([d.std(ddof=1) / np.sqrt(20), lesson.corrected_se(d, 80, 20)])
        alarms.append(abs(d.mean()) > 2 * errors)
    usual, corrected = np.mean(alarms, axis=0)
    assert usual > 0.3
    assert corrected < 0.15


def test_the_usual_interval_misses_too_often_and_on_both_sides(lesson):
    errors, risks = [], []
    for seed in range(1000, 1030):
        X, y = sparse.simulate(90, seed)
        errors.append(lesson.fold_errors(sparse.lasso(), X, y, 10, 0))
        risks.append(sparse.true_risk(sparse.lasso().fit(X, y)))
    errors, risks = np.array(errors), np.array(risks)
    assert 0.25 < lesson.miss_rate(errors, risks, 1.833) < 0.65
    assert 0.25 < np.mean(errors.mean(axis=1) > risks) < 0.75


@pytest.mark.long
@pytest.mark.parametrize("question", [searches.searched, searches.stopped], ids=lambda q: q.name)
def test_a_right_estimate_stays_in_its_band(question):
    rng, study = np.random.default_rng(1), question.truth
    right = [study.right_estimate(study.draw(rng))[0] for _ in range(400)]
    assert chance_outside(study.target.band(study.datasets), right, study.datasets) < 1e-4


@pytest.mark.parametrize("divisor", [formulas.DRAWS, formulas.DRAWS - 1])
def test_a_right_optimism_stays_in_its_band(divisor):
    rng = np.random.default_rng(1)
    right = np.array([formulas.mean_covariance(*formulas.refitted(rng)) for _ in range(400)])
    band = formulas.optimism_target().band(formulas.DATASETS)
    assert chance_outside(band, right * formulas.DRAWS / divisor, formulas.DATASETS) < 1e-4
