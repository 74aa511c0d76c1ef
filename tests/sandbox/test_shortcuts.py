"""scikit-learn gives the same results, errors and warnings with its shortcuts as without."""

import warnings
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator
from sklearn.metrics import brier_score_loss, d2_log_loss_score, log_loss
from sklearn.preprocessing import LabelBinarizer, StandardScaler
from sklearn.utils import validation

from foldlab.sandbox import shortcuts

REPLACEMENTS = shortcuts.replacements()
FORMS = [np.array] * 4 + [list, pd.Series, lambda y: np.array(y)[:, None]]
FORMS += [lambda y, kind=kind: np.array(y).astype(kind) for kind in ("i1", "u1", "?", "f8", "U1")]
LABELS = [None, [0, 1]] * 3 + [[0, 1, 2], [1, 0], [0], [], [False, True], [0.0, 1.0], (0, 1)]
FLAWS = [None] * 6 + [0.0, 1.0, -0.1, 1.1, np.nan, np.inf]
DTYPES = [None, float, np.float64, np.float32, np.dtype("f8"), [np.float32, np.float64], "i8"]
CHECK_OPTIONS = [
    *(("dtype", dtype) for dtype in DTYPES),
    *(("order", order) for order in "CF"),
    *((name, True) for name in ("copy", "force_writeable", "allow_nd", "ensure_non_negative")),
    *(("ensure_all_finite", value) for value in (False, "allow-nan", "sometimes")),
    *((name, n) for name in ("ensure_min_samples", "ensure_min_features") for n in (0, 2)),
    *[("ensure_2d", False), ("accept_sparse", "csr"), ("no_such_option", 1)],
]


def with_shortcuts():
    stack = ExitStack()
    for replacement in REPLACEMENTS:
        stack.enter_context(patch.object(*replacement))
    return stack


def outcome(function, *args, **kwargs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            result = error
    return repr(result), [str(each.message) for each in caught]


def spoiled(values, flaw):
    values = values.copy()
    if flaw is not None and values.size:
        values.flat[0] = flaw
    return values


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(
    st.sampled_from([log_loss, log_loss, brier_score_loss, d2_log_loss_score]),
    st.one_of(st.lists(st.integers(0, high), min_size=2, max_size=300) for high in (1, 2))
    | st.lists(st.integers(-1, 1), max_size=3),
    st.sampled_from(FORMS),
    st.sampled_from(LABELS),
    st.sampled_from([1, 1, 2, 2, 3]),
    st.sampled_from(FLAWS),
    st.sampled_from(["none"] * 7 + FLAWS),
)
def test_a_loss_is_the_same_to_the_last_digit(loss, y, form, labels, columns, flaw, weight):
    rng = np.random.default_rng(len(y))
    q = rng.dirichlet(np.ones(columns), len(y)) if columns > 1 else rng.random(len(y))
    weights = None if weight == "none" else spoiled(rng.random(len(y)), weight)
    given = form(y), spoiled(q, flaw)
    expected = outcome(loss, *given, labels=labels, sample_weight=weights)
    with with_shortcuts():
        assert outcome(loss, *given, labels=labels, sample_weight=weights) == expected


@pytest.mark.parametrize("labels", [None, [0, 1]])
@pytest.mark.parametrize("flaw", FLAWS[5:])
@pytest.mark.parametrize("columns", [1, slice(None)])
def test_the_usual_call_of_log_loss_is_the_same_for_any_size(labels, flaw, columns):
    rng = np.random.default_rng(0)
    for rows in (1, 2, 7, 40, 1000):
        y, q = rng.integers(2, size=rows), spoiled(rng.dirichlet([1, 1], rows)[:, columns], flaw)
        for options in ({}, {"sample_weight": rng.random(rows)}, {"normalize": False}):
            expected = outcome(log_loss, y, q, labels=labels, **options)
            with with_shortcuts():
                assert outcome(log_loss, y, q, labels=labels, **options) == expected


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(
    st.sampled_from([(4, 3), (4, 3), (4,), (1, 3), (4, 1), (0, 3), (4, 0), (2, 2, 2), ()]),
    st.sampled_from(["f8", "f8", "f8", "i8", "f4", ">f8"]),
    st.sampled_from("CF"),
    st.sampled_from([None, None, None, np.nan, np.inf, -1.0]),
    st.booleans(),
    st.lists(st.sampled_from(CHECK_OPTIONS), max_size=3).map(dict),
)
def test_a_checked_array_is_the_same(shape, dtype, order, flaw, writeable, options):
    array = np.ones(shape, dtype, order)
    if flaw and array.size and dtype != "i8":
        array.flat[0] = flaw
    array.flags.writeable = writeable

    def checked():
        result = validation.check_array(array, **options)
        flags = result.flags
        return result, result.dtype, result is array, flags.writeable, flags.f_contiguous

    expected = outcome(checked)
    with with_shortcuts():
        assert outcome(checked) == expected


def test_usual_input_skips_the_checking():
    y, q = np.arange(8) % 2, np.full(8, 0.3)
    slow = patch.object(validation, "_assert_all_finite", side_effect=AssertionError)
    with with_shortcuts(), slow, patch.object(LabelBinarizer, "fit", side_effect=AssertionError):
        assert log_loss(y, q) == log_loss(y, q, labels=[0, 1]) == pytest.approx(0.78032, abs=1e-5)
        assert StandardScaler().fit_transform(np.eye(2)).tolist() == [[1, -1], [-1, 1]]


def test_parameters_follow_a_constructor_that_is_replaced():
    class Model(BaseEstimator):
        def __init__(self, depth=1):
            self.depth = depth

    with with_shortcuts():
        assert Model().get_params() == {"depth": 1}
        Model.__init__ = lambda self, width=2: setattr(self, "width", width)
        assert Model().get_params() == {"width": 2}


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame])
def test_a_table_is_still_told_from_an_array(form):
    X = form([[1.0, 2.0], [3.0, 7.0]])
    expected = outcome(StandardScaler().set_output(transform="pandas").fit_transform, X)
    with with_shortcuts():
        assert outcome(StandardScaler().set_output(transform="pandas").fit_transform, X) == expected


def test_another_version_is_left_alone(monkeypatch):
    monkeypatch.setattr(sklearn, "__version__", "1.90.0")
    assert shortcuts.replacements() == []
