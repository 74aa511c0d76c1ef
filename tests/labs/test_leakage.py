"""The lesson's claims, the bands around the true risks, and the rubric under other keys."""

from dataclasses import replace

import numpy as np
import pytest

from foldlab.checks import cross_validate
from foldlab.checks.loading import load_checks
from foldlab.checks.marking import mark
from foldlab.course import find_course
from foldlab.results import EstimatePlot, RowDiagram
from foldlab.sandbox.calls import answer
from simulator import categories, files, noise, units
from source.leakage.hidden.cases import COPIES, QUESTIONS
from support.solved import ROOT, chance_outside, definitions

pytestmark = pytest.mark.slow

TOPICS = {
    "selection": "selection_cv_error",
    "screening": "screening_cv_rmse",
    "scaling": "scaling_cv_error",
    "encoding": "encoding_cv_error",
    "duplicates": "duplicates_cv_error",
    "sorted": "sorted_cv_error",
}


@pytest.fixture(scope="module")
def lesson():
    return definitions("leakage", "trees", "logistic")


@pytest.fixture(scope="module")
def grade():
    lab = find_course(ROOT).lab("leakage")
    rubric = load_checks(lab.folder, hidden=True)

    def grade(question, namespace, key):
        class Answers:
            def ask(self, request):
                return answer(request, namespace)

        return mark(replace(lab, key=key), rubric, Answers(), {question: "code"}, {question})[0]

    return grade


def estimates(lesson, topic, model, draw, datasets):
    """The broken and the repaired function's mean estimates on the same datasets."""
    functions = lesson[f"broken_{topic}"], lesson[TOPICS[topic]]
    return [np.mean([f(model, *draw(s), 5, s) for s in range(datasets)]) for f in functions]


def test_selection_halves_the_error_rate_of_noise(lesson):
    def draw(seed):
        return *noise.simulate_labels(100, 2000, seed), 20

    broken, repaired = estimates(lesson, "selection", lesson["trees"], draw, 5)
    assert broken < 0.33
    assert repaired == pytest.approx(noise.TRUE_ERROR_RATE, abs=0.08)


def test_screening_beats_the_best_possible_rmse_and_most_with_few_rows(lesson):
    def broken(n):
        return np.mean(lesson["try_screening"](lesson["broken_screening"], n, 10))

    truth = {n: np.mean(lesson["screening_risks"](n, 10)) for n in (20, 100, 500)}
    gaps = [truth[n] - broken(n) for n in truth]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert gaps[1] == pytest.approx(0.28, abs=0.08)
    repaired = np.mean(lesson["try_screening"](lesson["screening_cv_rmse"], 100, 30))
    assert repaired == pytest.approx(truth[100], abs=0.07)


def test_the_scaling_leak_is_real_but_too_small_to_see(lesson):
    broken, repaired = estimates(
        lesson, "scaling", lesson["logistic"], lambda s: units.simulate(200, s), 4
    )
    assert 0 < abs(broken - repaired) < 0.002


@pytest.mark.parametrize(
    ("topic", "draw", "risk", "gap"),
    [
        (
            "encoding",
            lambda s: categories.simulate(400, s),
            lambda lesson, s: categories.encoded_risk(lesson["trees"], 320, s),
            -0.63,
        ),
        (
            "duplicates",
            lambda s: files.simulate_copies(200, 3, s),
            lambda lesson, s: files.true_risk(
                lesson["trees"].fit(*files.simulate_copies(160, 1, s))
            ),
            -0.30,
        ),
        (
            "sorted",
            lambda s: files.simulate_sorted(500, s),
            lambda lesson, s: lesson["sorted_risk"](s),
            0.19,
        ),
    ],
)
def test_the_broken_estimate_misses_and_the_repaired_one_lands(lesson, topic, draw, risk, gap):
    broken, repaired = estimates(lesson, topic, lesson["trees"], draw, 4)
    truth = np.mean([risk(lesson, 1000 + s) for s in range(4)])
    assert broken - truth == pytest.approx(gap, rel=0.3)
    assert repaired == pytest.approx(truth, abs=abs(gap) / 4)


@pytest.mark.long
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_a_right_estimate_leaves_its_band_less_than_once_in_10000(question):
    study, rng = question.truth, np.random.default_rng(1)
    right = [study.right_estimate(study.draw(rng))[0] for _ in range(120)]
    assert chance_outside(study.target.band(study.datasets), right, study.datasets) < 1e-4


@pytest.mark.parametrize("column", [0, -1])
def test_records_that_are_sorted_into_folds_stay_in_the_band(column):
    """As they are by `np.unique` or `np.lexsort`, since such folds need no shuffle."""
    rng, estimates = np.random.default_rng(2), []
    for case in (COPIES.draw(rng) for _ in range(300)):
        low, high = np.split(np.argsort(case.data.X[:, column]), 2)
        estimates.append(cross_validate(case, [(low, high), (high, low)])[0])
    assert chance_outside(COPIES.target.band(COPIES.datasets), estimates, COPIES.datasets) < 1e-4


@pytest.mark.parametrize("question", TOPICS.values())
def test_the_solution_earns_everything_under_another_key(grade, lesson, question):
    result = grade(question, lesson, "another key")
    assert result.earned == result.points, result.first_problem


@pytest.mark.parametrize("topic", TOPICS)
def test_the_original_fault_earns_nothing_and_gets_both_pictures(grade, lesson, topic):
    result = grade(TOPICS[topic], {TOPICS[topic]: lesson[f"broken_{topic}"]}, "one")
    assert result.earned == 0
    (rows,) = result.first_problem.figures
    assert isinstance(rows, RowDiagram)
    assert any(line != line.lower() for line in rows.lines)
    (landing,) = [check for check in result.checks if check.name == "truth"]
    (plot,) = landing.figures
    assert isinstance(plot, EstimatePlot)
    assert [series.label for series in plot.series] == ["broken", "yours"]
    low, high = plot.band
    for series in plot.series:
        assert (low < np.mean(series.values) < high) == (topic == "scaling")
