"""A difference gets its true name, right values in any usual form pass, and nothing raises."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from foldlab.checks import Failure, require_same
from foldlab.checks.differences import Comparison
from foldlab.checks.observation import Observation

V = np.array([0.31415, -2.71828, 1.41421])
M = np.arange(6).reshape(2, 3) / 7
T = pd.DataFrame({"n": [3, 1, 2], "mean": [0.5, np.nan, 2.25]}, pd.Index(list("abc"), name="g"))
RANKED = T.sort_values("n")
DAYS = pd.Series([1.5, 2.5], pd.to_datetime(["2020-01-01", "2020-01-02"]))
PAIRS = pd.Series([1, 2, 3], pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]))


def named(value, expected, **options):
    found = Comparison(**options).differences(*map(Observation.plain, (value, expected)))
    return found and (found[0].mistake.name, found[0].is_slip)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (list(V), V),
        (tuple(V), V),
        (pd.Series(V), V),
        (V.astype("float32"), V),
        (V.round(4), V),
        (M.tolist(), M),
        (pd.DataFrame(M), M),
        (csr_matrix(M), M),
        (np.array([True, False]), [1, 0]),
        (np.float32(0.1), 0.1),
        (np.array(["a", "b"]), ["a", "b"]),
        ({2, 1, 3}, {3, 1, 2}),
        ({np.int64(1): [0.5], 2.0: None}, {2: None, 1: np.array([0.5])}),
        ((V, 3), [list(V), 3.0]),
        ([1.0, None], [1, np.nan]),
        (1 + 2j, np.complex128(1 + 2j)),
        (T[["mean", "n"]], T),
        (T.iloc[::-1], T),
        (T.convert_dtypes(), T),
        (T.set_axis(pd.CategoricalIndex(T.index)), T),
        (T["n"].rename("other"), T["n"]),
        (RANKED.reset_index().set_axis([7, 8, 9]), RANKED.reset_index()),
        (DAYS.iloc[::-1], DAYS),
        (PAIRS.iloc[::-1], PAIRS),
        (T.iloc[:0], T.iloc[:0]),
    ],
)
def test_right_values_pass_in_any_usual_form(value, expected):
    assert not named(value, expected)


@pytest.mark.parametrize(
    ("value", "expected", "name", "is_slip"),
    [
        (None, V, "no_return", False),
        ("0.5", 0.5, "wrong_type", False),
        (V[:2], V, "wrong_shape", False),
        (V.sum(), V, "wrong_shape", False),
        (V[:, None], V, "wrong_shape", True),
        (V[:, None] ** 2, V, "wrong_value", False),
        ([0.5], 0.5, "wrong_shape", True),
        (M.T, M, "transposed", True),
        (-V, V, "wrong_sign", False),
        (V / 20, V, "wrong_scale", False),
        (V + 1, V, "wrong_offset", False),
        (0.7, 0.35, "wrong_value", False),
        (V * [1, np.nan, 1], V, "not_finite", False),
        (V[::-1], V, "wrong_order", False),
        (V.round(1), V, "rounded", True),
        (V * 0, V / 1e6, "wrong_value", False),
        (1_000_001, 1_000_000, "wrong_value", False),
        ({"a": 1}, {"a": 1, "b": 2}, "wrong_keys", False),
        ({"a": -1}, {"a": 1}, "wrong_sign", False),
        (T.set_axis(["count", "mean"], axis=1), T, "wrong_columns", True),
        (T.set_axis(["count", "mean"], axis=1) ** 2, T, "wrong_columns", False),
        (T[["n"]], T, "wrong_columns", False),
        (T.assign(more=0), T, "wrong_columns", True),
        (T.reset_index(), T, "wrong_index", True),
        (T, T.reset_index(), "wrong_index", True),
        (T.to_numpy(), T, "wrong_type", True),
        (T["n"].to_dict(), T["n"], "wrong_type", True),
        (T[["n"]], T["n"], "wrong_type", True),
        (T.T, T, "transposed", True),
        (T.iloc[:2], T, "wrong_shape", False),
        (T, RANKED, "wrong_order", False),
        (T.fillna(0), T, "wrong_value", False),
        (T.set_axis(list("bac")), T, "wrong_order", False),
    ],
)
def test_a_difference_gets_its_name(value, expected, name, is_slip):
    assert named(value, expected) == (name, is_slip)


def test_an_author_may_ask_for_order_and_give_a_tolerance():
    assert named(T.iloc[::-1], T, ordered=True) == ("wrong_order", False)
    assert named(T[["mean", "n"]], T, ordered=True) == ("wrong_order", True)
    assert not named(V + 0.009, V, within=0.01)
    assert named(V + 0.011, V, within=0.01)


@pytest.mark.parametrize("value", [2.5, V * 3, V * [1, 1, 2], {"best": "x"}, T[["n"]]])
@pytest.mark.parametrize("expected", [0.31415, V, {"secret": 0.31415}, T.assign(secret=V)])
def test_no_message_holds_what_was_expected(value, expected):
    with pytest.raises(Failure) as failure:
        require_same(value, expected)
    assert not any(word in failure.value.happened for word in ("314", "718", "secret"))


SINGLES = st.none() | st.booleans() | st.integers(-3, 3) | st.floats() | st.sampled_from("abgn")
ODD = [V, M, T, T.T, T["n"], T.reset_index(), DAYS, PAIRS, np.empty((0, 2)), T[["n", "n"]]]
ODD += [pd.Series([[1], [2, 3], None]), pd.DataFrame(), T.iloc[[0, 0, 1]], PAIRS.unstack()]
KEYS = st.sampled_from(["a", "n", "mean", 1, "<DataFrame>", "<Series>"])


def nested(leaves, keys):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=6,
    )


@settings(max_examples=250, derandomize=True, deadline=None)
@given(
    nested(SINGLES | st.sampled_from([*ODD, object(), T.groupby("g")]), KEYS),
    nested(SINGLES | st.sampled_from(ODD), st.sampled_from("an")),
)
def test_any_two_values_can_be_compared(value, expected):
    with np.errstate(all="ignore"):
        named(value, expected)
        assert not named(expected, expected)


@pytest.mark.parametrize(
    ("value", "expected", "place"),
    [
        (T.assign(n=[3, 1, 7]).iloc[::-1], T, "in row `c`"),
        (PAIRS.replace(2, 9), PAIRS, "in row `a, 2`"),
        ([3, 1, 7], [3, 1, 2], "at index `[2]`"),
    ],
)
def test_a_wrong_cell_is_named_by_its_rows_label(value, expected, place):
    found = Comparison().differences(*map(Observation.plain, (value, expected)))
    assert found[0].happened.endswith(place)


@pytest.mark.parametrize(
    ("value", "expected"), [(T[["n"]], T), (T.set_axis(["n", "m"], axis=1), T), ({}, {"mean": 1})]
)
def test_a_missing_label_is_kept_apart_for_public_inputs(value, expected):
    found, *_ = Comparison().differences(*map(Observation.plain, (value, expected)))
    assert "`mean`" in found.wanted and "mean" not in found.happened
