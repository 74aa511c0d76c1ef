"""An entry is read as LightGBM itself would read it, so LightGBM is the judge here."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightgbm import LGBMClassifier, LGBMRegressor
from lightgbm.basic import _ConfigAliases
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foldlab.challenge import allowed
from foldlab.challenge.entry import read_entry
from foldlab.checks import Failure
from foldlab.lab import Lab
from foldlab.sandbox.plain import to_plain
from simulator import simulate
from simulator.boosting import FIXED, fit_entry

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # LightGBM's, about aliases

X, y = simulate(300, seed=0)
X = X[:, :3]
ALIASES = _ConfigAliases._get_all_param_aliases()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    pd.DataFrame(X, columns=list("abc")).assign(y=y).to_csv(folder / "train.csv", index=False)
    settings = {"task": {"classes": 2}}
    lab = Lab("any", "Any", (), (), folder, data=(folder / "train.csv",), settings=settings)
    return lambda model: read_entry(to_plain(model), lab)


def refusal(read, model):
    with pytest.raises(Failure) as failure:
        read(model)
    return failure.value.mistake.name


def assert_same_model(read, **params):
    model = LGBMClassifier(**{"n_estimators": 6} | params, **FIXED)
    entry = read(model)
    expected = model.fit(X, y).booster_.predict(X)
    np.testing.assert_array_equal(fit_entry(None, [(X, y, X)], 2, entry.params), expected)
    pasted = {"LGBMClassifier": LGBMClassifier}
    exec(entry.literal("entry"), pasted)
    assert read(pasted["entry"]).params == entry.params


@pytest.mark.slow
@pytest.mark.parametrize(
    ("main", "one", "other"),
    [
        ("num_iterations", 3, 9),
        ("num_leaves", 2, 4),
        ("learning_rate", 0.5, 0.02),
        ("min_data_in_leaf", 60, 5),
        ("min_sum_hessian_in_leaf", 12.0, 8.0),
        ("feature_fraction", 0.3, 0.6),
        ("lambda_l2", 30.0, 5.0),
        ("boosting", "dart", "gbdt"),
    ],
)
def test_aliases_alone_and_against_each_other(read, main, one, other):
    names = ALIASES[main]
    for name, rival in zip(names, [*names[1:], names[0]], strict=True):
        assert_same_model(read, **{name: one})
        assert_same_model(read, **{name: one, rival: other})


@pytest.mark.parametrize(
    "params",
    [
        {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1},
        {"boosting_type": "goss", "learning_rate": 0.5},
        {"linear_tree": True},
        {"extra_trees": "true", "max_bin": "31", "reg_alpha": np.float32(0.5)},
        {"class_weight": "balanced"},
        {"class_weight": {np.int64(1): 3}},
        {"application": "cross_entropy", "objective": "binary"},
        {"monotone_constraints": np.array([1, 0, -1]), "interaction_constraints": [[0], [1, 2]]},
        {"mc": "1,0,0", "interaction_constraints": "[0,1],[2]"},
    ],
)
def test_kinds_of_model(read, params):
    assert_same_model(read, **params)


def values_for(rule):
    match rule:
        case allowed.Number():
            return st.sampled_from([-1, 0, 0.3, 1, 2, 20, 127])
        case allowed.Flag():
            return st.booleans()
        case allowed.PerFeature(each):
            return values_for(each).map(lambda value: [value] * 3)
        case tuple():
            return st.sampled_from(rule)
    return st.none()


SETTING = st.one_of(*(st.tuples(st.just(k), values_for(v)) for k, v in allowed.RULES.items()))


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(SETTING, max_size=5))
def test_what_check_accepts_lightgbm_can_fit(read, chosen):
    try:
        params = read(LGBMClassifier(**dict(chosen))).params
    except Failure:
        return
    assert np.isfinite(fit_entry(None, [(X, y, X)], 2, params | {"n_estimators": 2})).all()


def test_the_tables_use_lightgbms_main_names():
    assert {*allowed.RULES, *allowed.FILES_AND_HOSTS} - ALIASES.keys() == {"class_weight"}
    named_like_files = {name for name in ALIASES if "file" in name or "machine" in name}
    assert named_like_files <= set(allowed.FILES_AND_HOSTS)


def test_files_and_hosts_are_refused_under_every_alias(read):
    for main in allowed.FILES_AND_HOSTS:
        for name in ALIASES[main]:
            assert refusal(read, LGBMClassifier(**{name: "x"})) == "files_or_hosts"


@pytest.mark.parametrize(
    ("params", "mistake"),
    [
        ({"n_estimators": 5001, "num_leaves": 2}, "past_limit"),
        ({"nrounds": 10**9}, "past_limit"),
        ({"n_estimators": 2001, "num_leaves": 256}, "past_limit"),
        ({"max_bins": 10**6}, "past_limit"),
        ({"num_leaves": 1}, "bad_parameter"),
        ({"num_leaves": 7.5}, "bad_parameter"),
        ({"num_leaves": [4, 8]}, "bad_parameter"),
        ({"learning_rate": float("nan")}, "bad_parameter"),
        ({"objective": lambda y, raw: (y, y)}, "bad_parameter"),
        ({"objective": "regression"}, "bad_parameter"),
        ({"boosting_type": "gbdt forced_splits=splits.json"}, "bad_parameter"),
        ({"boosting_type": "rf"}, "bad_parameter"),
        ({"categorical_feature": ["zip"]}, "bad_parameter"),
        ({"categorical_feature": [3]}, "bad_parameter"),
        ({"monotone_constraints": [1]}, "bad_parameter"),
        ({"interaction_constraints": [[0, 99]]}, "bad_parameter"),
    ],
)
def test_refused_parameters(read, params, mistake):
    assert refusal(read, LGBMClassifier(**params)) == mistake


@pytest.mark.parametrize("columns", [[0, 2], ["a", "c"], "0,2", "name:a,c", np.array([0, 2])])
def test_categorical_features_in_each_spelling(read, columns):
    assert read(LGBMClassifier(cat_feature=columns)).params == {"categorical_feature": [0, 2]}


def test_the_promised_size_is_allowed(read):
    size = {"n_estimators": 2000, "num_leaves": 256}
    assert read(LGBMClassifier(**size)).params == size


def test_what_the_grader_decides_is_never_passed_on(read):
    model = LGBMClassifier(
        n_jobs=-1,
        random_state=np.random.default_rng(0),
        device="gpu",
        early_stopping_rounds=5,
        num_leafs=4,
        eta=0.5,
    )
    entry = read(model)
    assert entry.params == {}
    for name in "device", "early_stopping_rounds", "num_leafs", "eta":
        assert sum(f"`{name}`" in remark for remark in entry.remarks) == 1


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("in_params", [True, False])
def test_early_stopping_gives_the_best_iteration(read, in_params):
    model = LGBMClassifier(num_round=9000, early_stopping_round=3 if in_params else None, **FIXED)
    callbacks = [] if in_params else [lightgbm.early_stopping(3, verbose=False)]
    model.fit(X[:200], y[:200], eval_set=[(X[200:], y[200:])], callbacks=callbacks)
    refitted = fit_entry(None, [(X[:200], y[:200], X)], 2, read(model).params)
    np.testing.assert_array_equal(refitted, model.predict_proba(X)[:, 1])


@pytest.mark.parametrize("refit", [True, False])
def test_searches_give_their_winner(read, refit):
    base = LGBMClassifier(n_estimators=4, **FIXED)
    grid = GridSearchCV(base, {"num_leaves": [2, 3]}, cv=2, refit=refit)
    halving = HalvingGridSearchCV(
        base, {"num_leaves": [2, 3]}, resource="n_estimators", max_resources=6, cv=2, refit=refit
    )
    for search in grid, halving:
        assert refusal(read, search) == "search_unfinished"
        assert read(search.fit(X, y)).params == {"n_estimators": 4} | search.best_params_
    piped = GridSearchCV(
        make_pipeline("passthrough", base), {"lgbmclassifier__max_depth": [2]}, cv=2, refit=refit
    )
    assert read(piped.fit(X, y)).params == {"n_estimators": 4, "max_depth": 2}


def test_a_subclass_counts_by_its_parameters_and_a_look_alike_not_at_all(read):
    subclass = type("Mine", (LGBMClassifier,), {"predict_proba": lambda self, X: 1})
    assert read(subclass(num_leaves=4)).params == {"num_leaves": 4}
    look_alike = type("LGBMClassifier", (), {"get_params": lambda self, deep: {}})
    scaled = make_pipeline(StandardScaler(), LGBMClassifier())
    for model in look_alike(), LGBMRegressor(), LGBMClassifier, scaled, {"num_leaves": 4}:
        assert refusal(read, model) == "not_lightgbm"
