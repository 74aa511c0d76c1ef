"""How the grader fits a challenge entry. It lives here so that a confined process can run it."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier, LGBMModel, LGBMRegressor
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline

# The same parameters give the same model on every run. Left to itself, LightGBM picks row-wise or
# column-wise histograms by timing them.
FIXED: dict[str, Any] = {
    "n_jobs": 1,
    "random_state": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
Job = tuple[Any, NDArray[Any], Any]  # X and y to fit, and new rows to predict
Predictions = NDArray[np.float64]


def fit_entry(
    entry: Any,
    jobs: Sequence[Job],
    classes: int,
    params: dict[str, Any] | None = None,
    steps_on: tuple[Any, NDArray[Any]] | None = None,
    seed: int = 0,
) -> Predictions:
    """Fit a model for each job. With `params`, its last step is LightGBM with those parameters.

    The jobs' predictions are joined: a number for each row or, past two classes, a row of chances.
    `classes` is 0 for regression, and `entry` is None for LightGBM alone.
    `steps_on` makes a careless CV: the steps before the last are fitted once, to that X and y.
    """
    model, options = _with_last(entry, lambda last: last), {}
    if params is not None:
        params = dict(params)
        if "categorical_feature" in params:
            options["categorical_feature"] = params.pop("categorical_feature")
        model = _with_last(model, lambda _: _lightgbm(params, classes, seed))
    state = np.random.get_state()
    np.random.seed(seed)  # for steps that have no seed of their own
    try:
        if steps_on:
            steps = clone(model[:-1]).fit(steps_on[0].copy(), steps_on[1].copy())
            jobs = [(steps.transform(X), y, steps.transform(new)) for X, y, new in jobs]
            model = model[-1]
        prefix = "".join(f"{pipeline.steps[-1][0]}__" for pipeline in _pipelines(model))
        options = {prefix + name: value for name, value in options.items()}
        predictions = []
        for X, y, new_rows in jobs:
            fitted = clone(model)
            fitted.fit(X.copy(), y.copy(), **options)  # copies, as a step may work in place
            predictions.append(_predict(fitted, new_rows.copy(), classes))
        return np.concatenate(predictions)
    finally:
        np.random.set_state(state)


def last_step(entry: Any) -> dict[str, Any]:
    """An entry's final model; whether steps come before it; and the columns that its `fit` was
    told are categories, if it was."""
    last = model = _with_last(entry, lambda last: last)
    has_steps = False
    for pipeline in _pipelines(model):
        *earlier, last = (step for _, step in pipeline.steps)
        has_steps |= any(not isinstance(step, str | None) for step in earlier)
    told = None
    if isinstance(last, LGBMModel) and last.__sklearn_is_fitted__():
        told = last.booster_.params.get("categorical_column")
        if has_steps and told and len(told) == len(last.booster_.pandas_categorical or ()):
            told = None  # only the columns of type `category`, which it finds by itself
    found = {"model": last, "has_steps": has_steps, "categorical": told}
    return found | {"gives_chances": hasattr(last, "predict_proba")}


def _with_last(model: Any, change: Any) -> Any:
    """A copy with each finished search replaced by its winner, and the final model changed."""
    if isinstance(model, BaseSearchCV) and hasattr(model, "best_estimator_"):
        return _with_last(model.best_estimator_, change)
    if isinstance(model, BaseSearchCV) and hasattr(model, "best_params_"):
        return _with_last(clone(model.estimator).set_params(**model.best_params_), change)
    if isinstance(model, Pipeline) and model.steps:
        *earlier, (name, last) = model.steps
        model = copy.copy(model)
        model.steps = [*earlier, (name, _with_last(last, change))]
        return model
    return change(model)


def _pipelines(model: Any) -> list[Any]:
    """Outermost first, since the last step of one may be another."""
    if isinstance(model, Pipeline) and model.steps:
        return [model, *_pipelines(model.steps[-1][1])]
    return []


def _lightgbm(params: dict[str, Any], classes: int, seed: int) -> Any:
    params = params | FIXED | {"random_state": seed}
    return (LGBMClassifier if classes else LGBMRegressor)(**params)


def _predict(model: Any, rows: Any, classes: int) -> Predictions:
    if not classes:
        return np.asarray(model.predict(rows), dtype=float).ravel()
    if isinstance(model, LGBMModel) and classes == 2 == model.n_classes_:
        return np.asarray(model.booster_.predict(rows, num_threads=1))
    if not hasattr(model, "predict_proba"):  # which only accuracy allows
        chances = np.eye(classes)[np.asarray(model.predict(rows), dtype=int)]
    else:
        found = np.asarray(model.predict_proba(rows))
        chances = np.zeros((len(found), classes))
        seen = np.asarray(getattr(model, "classes_", range(classes)), dtype=int)
        chances[:, seen] = found[:, : len(seen)]  # a fold may lack a class
    return np.asarray(chances[:, 1] if classes == 2 else chances)
