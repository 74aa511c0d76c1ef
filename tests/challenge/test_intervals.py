import numpy as np
import pytest

from foldlab.challenge.entry import read_interval
from foldlab.challenge.scoring import CrossValidation, interval_verdict
from foldlab.challenge.table import Table
from foldlab.checks import Failure
from foldlab.sandbox.plain import to_plain
from support.interval_study import KEYS, study


@pytest.mark.slow
def test_over_30_keys_method_decides_and_not_luck():
    outcomes = study(full=False)
    honest = [o for kind, found in outcomes.items() if kind.startswith("honest") for o in found]
    assert len(honest) == 4 * (KEYS + KEYS // 5)
    assert {o.mistake for o in honest} == {None}
    assert any(not o.covers for o in honest), "some must pass by agreeing with the grader's CV"
    assert {o.mistake for o in outcomes["training error"]} == {"optimistic"}
    assert {o.mistake for o in outcomes["absurdly wide"]} == {"too_wide"}


def verdict(interval, losses, cv=None, **kind):
    rng = np.random.default_rng(0)
    train, heldout = (
        Table(np.zeros((n, 1)), rng.integers(0, 2, n), [], **kind) for n in (2000, 20000)
    )

    def own_cv():
        assert cv, "the grader's own CV was not needed"
        return cv

    mistake, _ = interval_verdict(interval, losses, train, heldout, 0.01, own_cv)
    return mistake and mistake.name


LOSSES = np.random.default_rng(1).exponential(0.5, 20000)  # so the standard error is 0.011


def test_no_cv_is_run_when_it_cannot_matter():
    assert verdict((0.48, 0.52), LOSSES) is None
    assert verdict((0.3, 0.7), LOSSES) == "too_wide"
    assert verdict((0.4999, 0.5001), LOSSES) == "too_narrow"


def test_a_miss_is_judged_against_the_graders_cv():
    cv = CrossValidation(0.54, 0.01, 0.01)
    assert verdict((0.55, 0.57), LOSSES, cv) is None
    assert verdict((0.46, 0.48), LOSSES, cv) == "optimistic"
    assert verdict((0.59, 0.61), LOSSES, cv) == "pessimistic"


def test_a_model_with_no_spread_of_its_own_can_still_have_an_interval():
    assert verdict((0.68, 0.70), np.full(20000, 0.69)) is None
    assert verdict((0.68999, 0.69001), np.full(20000, 0.69)) is None


def test_drift_between_folds_allows_a_wider_interval():
    drifting = CrossValidation(0.5, fold_se=0.04, row_se=0.01)
    assert verdict((0.4, 0.6), LOSSES, drifting, in_time_order=True) is None
    assert verdict((0.0, 1.0), LOSSES, drifting, in_time_order=True) == "too_wide"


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
