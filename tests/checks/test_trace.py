"""A trace finds the predictions that reached the value, whatever else the code did."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from foldlab.checks import (
    ACCURACY,
    Failure,
    Recorder,
    Run,
    Split,
    Splits,
    mistakes,
    rules,
    trace,
    traceable_rows,
)
from simulator.risk import expected_losses
from support.in_process import student_with

DATA = traceable_rows(23, np.random.default_rng(0))
ROWS = np.arange(23)


def traced(function):
    return trace(student_with(f=function).call(model=Recorder()), DATA)


def loss(model, trained, scored):
    q = clone(model).fit(DATA.X[trained], DATA.y[trained]).predict_proba(DATA.X[scored])[:, 1]
    return expected_losses(DATA.y[scored], q).mean()


def folds(k, seed):
    order = np.random.default_rng(seed).permutation(ROWS)
    return [(np.setdiff1d(ROWS, valid), valid) for valid in np.array_split(order, k)]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(k=st.integers(2, 12), seed=st.integers(0, 99), asides=st.sets(st.integers(0, 3)))
def test_asides_never_hide_a_right_answer(k, seed, asides):
    def cv(model):
        if 0 in asides:
            loss(model, ROWS[:9], ROWS[9:])
        losses = []
        for train, valid in folds(k, seed):
            losses.append(loss(model, train, valid))
            if 1 in asides:
                loss(model, train, train)
        if 2 in asides:
            [loss(model, *pair) for pair in folds(3, seed + 1)]
        if 3 in asides:
            loss(model, ROWS, ROWS)
        return np.mean(losses)

    result = traced(cv)
    rules.is_k_fold(result, k)
    rules.returns_the_loss(result)
    assert result.grouping == {frozenset(valid.tolist()) for _, valid in folds(k, seed)}


def test_an_honest_loop_for_show_does_not_cover_a_leaky_value():
    def cv(model):
        [loss(model, *pair) for pair in folds(4, 0)]
        return np.mean([loss(model, ROWS, valid) for _, valid in folds(4, 0)])

    with pytest.raises(Failure) as failure:
        rules.holds_out(traced(cv))
    assert failure.value.mistake.name == "fitted_on_all_rows"


def test_rows_that_are_predicted_but_not_scored_do_not_count_for_coming_near_the_value():
    class NearlyEven(Recorder):
        def output(self, *given):
            return 0.5 + (super().output(*given) - 0.5) * 1e-4

    blocks = np.array_split(ROWS, 4)

    def forward(model):
        losses = []
        for block in blocks[1:]:
            fitted = clone(model).fit(DATA.X[: block[0]], DATA.y[: block[0]])
            every_row = expected_losses(DATA.y, fitted.predict_proba(DATA.X)[:, 1])
            losses.append(every_row[block].mean())
        return np.mean(losses)

    result = trace(student_with(f=forward).call(model=NearlyEven()), DATA)
    assert result.grouping == {frozenset(block.tolist()) for block in blocks[1:]}
    assert result.fault is None


@pytest.mark.parametrize("seed", range(12))
def test_nor_do_they_count_for_giving_the_same_accuracy(seed):
    data, blocks = traceable_rows(60, np.random.default_rng(seed)), np.split(np.arange(60), 4)

    def forward(model):
        hits = []
        for block in blocks[2:]:
            fitted = clone(model).fit(data.X[: block[0]], data.y[: block[0]])
            hits.append((fitted.predict(data.X) == data.y)[block].mean())
        return np.mean(hits)

    result = trace(student_with(f=forward).call(model=Recorder()), data, ACCURACY)
    assert result.grouping == {frozenset(block.tolist()) for block in blocks[2:]}


def test_the_diagram_marks_the_dropped_rows():
    def cv(model):
        blocks = ROWS[:20].reshape(4, 5)
        return np.mean([loss(model, np.setdiff1d(ROWS, valid), valid) for valid in blocks])

    with pytest.raises(Failure, match=r"20.*23") as failure:
        rules.is_k_fold(traced(cv), 4)
    assert failure.value.figures[0].lines[1] == "tttttsssssttttttttttTTT"


def test_a_third_place_of_zero_is_not_taken_for_rounding_to_two():
    def cv(model, seed, places):
        return round(np.mean([loss(model, *pair) for pair in folds(3, seed)]), places)

    seed = next(s for s in range(200) if cv(Recorder(), s, 3) == cv(Recorder(), s, 2))
    assert traced(lambda model: cv(model, seed, 3)).fault is None
    seed = next(s for s in range(200) if cv(Recorder(), s, 3) != cv(Recorder(), s, 2))
    assert traced(lambda model: cv(model, seed, 2)).fault.mistake.name == "rounded"


def test_forbidden_rows_are_counted_and_marked():
    splits = Splits(4, [Split(np.array([0, 1]), np.array([2, 3]))] * 2)
    splits.forbid([np.arange(0)] * 2, mistakes.ROWS_DROPPED, "", "")
    faulty = [np.array([0, 2]), np.array([2, 3])]
    with pytest.raises(Failure, match=r"^3 2 4$") as raised:
        splits.forbid(faulty, mistakes.ROWS_DROPPED, "{count} {most} {n}", "")
    assert raised.value.figures[0].lines == ("TtSs", "ttSS")


@pytest.mark.parametrize(
    ("value", "mistake"),
    [(None, "no_return"), *((v, "wrong_type") for v in (2.0, np.array(2.0), "ab", [], [1, 2, 3]))],
)
def test_what_is_no_sequence_of_the_wanted_length_is_named(value, mistake):
    assert Run(np.array([1, 2]), []).sequence("two numbers", 2) == [1, 2]
    with pytest.raises(Failure) as raised:
        Run(value, []).sequence("two numbers", 2)
    assert raised.value.mistake.name == mistake
