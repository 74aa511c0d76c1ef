"""The claims of the `splits` lesson, made with its own code, and the bands of its truth checks."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from foldlab.course import find_course
from foldlab.grader import Grader
from simulator import ages, drift, hindsight, rare, visits
from source.splits.hidden.cases import QUESTIONS
from support.solved import ROOT, chance_outside, definitions

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return SimpleNamespace(**definitions("splits", "trees", "logistic"))


@pytest.fixture(scope="module")
def rand():
    return pd.read_csv(ROOT / "source/splits/data/randhie.csv")


def assert_repairs(experiment, gap, datasets=6):
    """`experiment` gives one dataset's naive estimate, repaired estimate and true risk."""
    naive, repaired, risk = np.mean([experiment(seed) for seed in range(datasets)], axis=0)
    assert risk - naive == pytest.approx(gap, rel=0.35)
    assert repaired == pytest.approx(risk, abs=gap / 3)


def test_shuffling_patients_is_optimistic(lesson):
    def experiment(seed):
        X, y, groups = visits.simulate(80, seed)
        return (
            lesson.shuffled_cv_error(lesson.trees, X, y, 5, 0),
            lesson.grouped_cv_error(lesson.trees, X, y, groups, 5, 0),
            visits.true_risk(clone(lesson.trees).fit(X, y)),
        )

    assert_repairs(experiment, gap=0.2)


def test_shuffling_time_is_optimistic(lesson):
    def experiment(seed):
        X, y, times = drift.simulate(600, seed)
        return (
            lesson.shuffled_cv_error(lesson.trees, X, y, 5, 0),
            lesson.forward_cv_error(lesson.trees, X, y, times, 4),
            drift.true_risk(clone(lesson.trees).fit(X, y)),
        )

    assert_repairs(experiment, gap=0.18)


def test_oversampling_first_is_optimistic(lesson):
    def experiment(seed):
        X, y = rare.simulate(400, seed)
        balanced = lesson.oversample(X, y, 0)
        risk = rare.true_risk(clone(lesson.trees).fit(*balanced))
        assert rare.true_risk(clone(lesson.trees).fit(X, y)) < risk - 0.05
        return (
            lesson.shuffled_cv_error(lesson.trees, *balanced, 5, 0),
            lesson.oversampled_cv_error(lesson.trees, X, y, 5, 0),
            risk,
        )

    assert_repairs(experiment, gap=0.13)


def test_a_young_sample_is_optimistic(lesson):
    def experiment(seed):
        X, y = ages.simulate(1000, seed)
        return (
            lesson.shuffled_cv_error(lesson.logistic, X, y, 5, 0),
            lesson.weighted_cv_error(lesson.logistic, X, y, lesson.hospital_weights(X), 5, 0),
            ages.true_risk(clone(lesson.logistic).fit(X, y)),
        )

    assert_repairs(experiment, gap=0.19)


def test_the_dose_flatters_cv_and_ruins_the_model(lesson):
    X, y = hindsight.simulate(2000, 0)
    model, known = lesson.logistic, [0, 1, 2, 3]
    assert lesson.shuffled_cv_error(model, X, y, 5, 0) < 0.3
    assert hindsight.true_risk(clone(model).fit(X, y)) > np.log(2) + 0.2
    *honest, dose = lesson.column_cv_errors(model, X, y, 5, 0)
    assert dose < min(honest) - 0.25
    risk = hindsight.true_risk(clone(model).fit(X[:, known], y), known)
    assert lesson.shuffled_cv_error(model, X[:, known], y, 5, 0) == pytest.approx(risk, abs=0.03)


def test_one_rand_column_gives_the_label_away(lesson, rand):
    assert (len(rand), rand["zper"].nunique()) == (20_190, 5_912)
    columns, tree = rand.drop(columns=["zper", "binexp"]), DecisionTreeClassifier(max_depth=2)
    errors = lesson.column_cv_errors(tree, columns.to_numpy(), rand["binexp"].to_numpy(), 2, 0)
    errors = pd.Series(errors, columns.columns)
    assert errors["meddol"] < 0.01
    assert errors.drop("meddol").min() > 0.49


@pytest.mark.long
def test_shuffled_cv_picks_the_rand_model_that_is_worse_on_new_people(lesson, rand):
    X, y = rand.drop(columns=["zper", "binexp", "meddol"]).to_numpy(), rand["binexp"].to_numpy()
    models = [LGBMClassifier(num_leaves=leaves, n_jobs=1, verbose=-1) for leaves in (15, 127)]
    small, large = (lesson.shuffled_cv_error(model, X, y, 4, 0) for model in models)
    assert large < small - 0.005
    small, large = (lesson.grouped_cv_error(m, X, y, rand["zper"], 4, 0) for m in models)
    assert small < large - 0.005
    assert small == pytest.approx(0.45, abs=0.01)
    by_household = lesson.grouped_cv_error(models[0], X, y, lesson.household_ids(rand), 4, 0)
    assert by_household - small == pytest.approx(0.015, abs=0.008)


@pytest.mark.long
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_the_band_keeps_right_estimates_and_not_naive_ones(question):
    study, rng = question.truth, np.random.default_rng(1)
    cases = [study.draw(rng) for _ in range(300)]
    band = study.target.band(study.datasets)
    right = [study.right_estimate(case)[0] for case in cases]
    assert chance_outside(band, right, study.datasets) < 1e-4
    if study.naive:
        naive = [study.naive(case) for case in cases[:30]]
        assert chance_outside(band, naive, study.datasets) > 0.99


def test_a_slip_in_a_helper_of_two_answers_is_named_and_charged_once():
    course = find_course(ROOT)
    title = "a helper takes the wrong column"
    answers = {a.question: a.source for a in course.bank("splits") if a.title == title}
    notebook = json.dumps(course.notebook_with("splits", answers, True)).encode()
    with Grader(course.lab("splits")) as grader:
        grouped, forward = grader.grade(notebook, only=set(answers)).questions
    assert 0 < grouped.points - grouped.earned <= 2
    assert forward.earned == pytest.approx(forward.points)
    for result in (grouped, forward):
        problem = result.first_problem
        assert (problem.mistake.name, problem.function) == ("wrong_column", "my_loss")
        assert "`my_loss`" in problem.message
