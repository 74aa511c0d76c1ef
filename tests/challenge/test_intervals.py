from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score

from foldlab.challenge.assessment import Assessment
from foldlab.challenge.entry import read_interval
from foldlab.challenge.intervals import explanation, interval_mistake
from foldlab.challenge.table import as_table
from foldlab.challenge.task import Task
from foldlab.challenge.validation import heldout_predictions
from foldlab.checks import Failure
from foldlab.sandbox.plain import to_plain
from simulator.boosting import fit_entry

TASKS = {
    "neg_log_loss": Task(3),
    "roc_auc_ovr": Task(3, "auc"),
    "roc_auc": Task(2, "auc"),
    "accuracy": Task(2, "accuracy"),
    "neg_root_mean_squared_error": Task(0, "rmse"),
}


def assessed(task, model=None, **split):
    """With a list of the fits that it asks for."""
    rng, fits = np.random.default_rng(0), []
    frame = pd.DataFrame(rng.normal(size=(3000, 3)), columns=list("abc"))
    y = frame["a"] + rng.normal(size=3000)
    frame["y"] = pd.qcut(y, task.classes, labels=False) if task.classes else y
    frame = frame.assign(**split)
    train, heldout = as_table(frame[:1000]), as_table(frame[1000:])
    if model is None:
        model = LogisticRegression() if task.classes else Ridge()
    predictions = heldout_predictions(
        partial(fit_entry, model, classes=task.classes), train, heldout
    )

    def fit(jobs, **options):
        fits.extend(jobs)
        return fit_entry(model, jobs, task.classes, **options)

    return Assessment(fit, False, train, heldout, task, predictions), model, fits


def verdict(middle, margin, model, typed=False):
    mistake = interval_mistake((middle - margin, middle + margin), model, typed=typed)
    return mistake and mistake.name


@pytest.mark.parametrize("scoring", TASKS)
def test_each_metric_is_judged_against_scikit_learns_own_cv(scoring):
    model, estimator, fits = assessed(task := TASKS[scoring])
    train = model.train
    scores = abs(
        cross_val_score(estimator, train.frame, train.y, cv=train.folds(), scoring=scoring)
    )
    middle, se = scores.mean(), scores.std(ddof=1) / 5**0.5
    assert verdict(middle, 1.645 * se, model) is None
    assert (model.cv.score, len(fits)) == (pytest.approx(middle), 5)
    assert verdict(middle - task.sign * 5 * model.se, se, model) == "optimistic"
    assert verdict(middle + task.sign * 5 * model.se, se, model) == "pessimistic"
    assert verdict(middle, 10 * model.se, model) == "too_wide"
    assert verdict(middle, se / 200, model) == "too_narrow"


def test_a_guess_earns_nothing_for_covering_the_held_out_score():
    model, _, _ = assessed(Task())
    side = np.sign(model.score - model.cv.score)
    middle, margin = model.score + side * 3 * model.se, 4 * model.se
    assert verdict(middle, margin, model) in ("optimistic", "pessimistic")


def test_typed_numbers_must_be_those_of_the_questions_folds():
    model, _, fits = assessed(Task())
    middle, margin = model.cv.score, 1.645 * model.cv.fold_se
    assert verdict(round(middle, 3), margin, model, typed=True) is None
    assert len(fits) == 5
    assert verdict(middle + 0.3 * model.se, margin, model) is None
    assert verdict(middle + 0.3 * model.se, margin, model, typed=True) == "not_repeated"


def test_typed_numbers_may_come_from_another_seed_of_the_model():
    model, forest, _ = assessed(Task(), RandomForestClassifier(3, max_depth=4))
    X, y, folds = model.train.frame, model.train.y, model.train.folds()
    middles = [
        -cross_val_score(forest, X, y, cv=folds, scoring="neg_log_loss").mean()
        for forest in (clone(forest).set_params(random_state=seed) for seed in range(8))
    ]
    assert np.ptp(middles) > model.se
    assert {verdict(middle, model.se, model, typed=True) for middle in middles} == {None}


@pytest.mark.parametrize(
    ("folds", "mistake"),
    [(5, "consecutive_folds"), (KFold(5), "consecutive_folds"), (TimeSeriesSplit(5), None)],
)
def test_consecutive_folds_over_time_are_known_even_where_they_do_no_harm(folds, mistake):
    model, estimator, _ = assessed(Task(), split_time=np.arange(3000))
    X, y = model.train.frame, model.train.y
    scores = -cross_val_score(estimator, X, y, cv=folds, scoring="neg_log_loss")
    assert verdict(scores.mean(), 1.645 * scores.std(ddof=1) / 5**0.5, model) == mistake


def test_a_model_that_ignores_the_features_earns_no_interval():
    model, _, _ = assessed(Task(), LogisticRegression(C=1e-5))
    assert verdict(model.cv.score, model.cv.fold_se, model) == "trivial_model"


def test_feedback_gives_both_numbers():
    model, _, _ = assessed(Task())
    said = explanation((0.5, 0.6), model, interval_mistake((0.5, 0.6), model))
    assert "0.55" in said
    assert f"{model.score:.4g}" in said


@pytest.mark.parametrize(
    "value",
    [
        (0.5, 0.75),
        [np.float32(0.5), np.float64(0.75)],
        np.array([[0.5], [0.75]]),
        (np.array([0.5]), np.array(0.75)),
    ],
)
def test_forms_of_an_interval(value):
    assert read_interval(to_plain(value)) == (0.5, 0.75)


@pytest.mark.parametrize(
    ("value", "mistake"),
    [
        ((0.6, 0.5), "reversed"),
        ((-0.6, -0.5), "sign_flipped"),
        ((-0.5, -0.6), "sign_flipped"),
        ((np.nan, 0.5), "not_finite"),
        ((0, np.inf), "not_finite"),
        ((0.5, 0.5), "too_narrow"),
        (("0.5", "0.6"), "not_an_interval"),
        ((False, True), "not_an_interval"),
        ((0.4, 0.5, 0.6), "not_an_interval"),
        (0.5, "not_an_interval"),
    ],
)
def test_faulty_intervals_get_a_named_mistake(value, mistake):
    with pytest.raises(Failure) as failure:
        read_interval(to_plain(value))
    assert failure.value.mistake.name == mistake
