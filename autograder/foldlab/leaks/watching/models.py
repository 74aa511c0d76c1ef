"""What the objects of scikit-learn, imbalanced-learn and LightGBM do with their rows."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, ClusterMixin, OutlierMixin, RegressorMixin, is_classifier
from sklearn.model_selection import check_cv

from foldlab.leaks.evidence import Rows
from foldlab.leaks.watching import tables
from foldlab.leaks.watching.calls import Call, is_own

# A step that has one of these has learned more than which categories there are.
_LEARNED_FROM_LABELS = "scores_ support_ encodings_ estimator_ scalings_ x_weights_"
_LEARNED = (
    f"{_LEARNED_FROM_LABELS} mean_ scale_ variances_ idf_ lambdas_ cluster_centers_ quantiles_ "
    "bin_edges_ explained_variance_ mixing_ reconstruction_err_ eigenvalues_ embedding_"
)
_NO_SCORES = {"auc", "make_scorer", "get_scorer", "ConfusionMatrixDisplay"}
_VALIDATION_SETS = ("eval_set", "valid_sets", "evals", "eval_X", "X_val")

State = list[dict[str, Any]]  # the attributes of each part of a model


def is_fit(call: Call) -> bool:
    """Of a model that predicts labels."""
    model = call.owner
    if call.name not in ("fit", "partial_fit") or isinstance(model, ClusterMixin | OutlierMixin):
        return False
    # A stack has no `predict` until it is fitted.
    predicts = hasattr(model, "predict") or isinstance(model, ClassifierMixin | RegressorMixin)
    return predicts and call.features_and_labels()[1] is not None


def is_metric(call: Call) -> bool:
    if call.name in ("zip", "crosstab", "corrcoef", "pearsonr", "spearmanr"):
        return True
    is_library = call.module.startswith(("sklearn.metrics", "imblearn.metrics"))
    return is_library and call.name not in _NO_SCORES


def model_that_scores(call: Call) -> Any:
    """In `model.score(X, y)`, `scorer(model, X, y)` and `from_estimator(model, X, y)`."""
    if call.name in ("from_estimator", "__call__") and call.module.startswith("sklearn.metrics"):
        return call.argument(0, "estimator")
    return call.owner if call.name == "score" and hasattr(call.owner, "predict") else None


def is_search(model: Any) -> bool:
    grids = ("param_grid", "param_distributions", "search_spaces")
    return hasattr(model, "cv") and any(hasattr(model, name) for name in grids)


def tunes_itself(model: Any) -> bool:
    found = parts(model) if model is not None else ()
    return any(is_search(part) or type(part).__name__.endswith("CV") for part in found)


def parts(model: Any) -> Iterator[Any]:
    """A model and all that it was fitted with: steps, and a search's winner."""
    yield model
    inner = [
        entry[1]
        for name in ("steps", "transformers_", "transformer_list")
        for entry in vars(model).get(name, ())
    ]
    for part in [*inner, vars(model).get("best_estimator_")]:
        if hasattr(part, "__dict__"):
            yield from parts(part)


def predictors(model: Any) -> list[Any]:
    """A model, and those of its parts and of an ensemble's members that can predict."""
    members = vars(model).get("estimators_")
    members = members if isinstance(members, list) else []
    return [part for part in (*parts(model), *members) if hasattr(part, "predict")]


def state(model: Any) -> State:
    return [dict(vars(part)) for part in parts(model)]


def restore(model: Any, kept: State) -> Any:
    """Make a model fitted, keeping its own steps: the analysis may have names for them."""
    for part, attributes in zip(parts(model), kept, strict=False):
        vars(part).update({name: each for name, each in attributes.items() if name != "steps"})
    return model


def kind(model: Any) -> str:
    """The class of what predicts in the end. With no model, that of LightGBM's `train`."""
    if is_search(model):
        return kind(getattr(model, "best_estimator_", model.estimator))
    if hasattr(model, "steps"):
        return kind(model.steps[-1][1])
    return "Booster" if model is None else type(model).__name__


def settings(call: Call, model: Any) -> dict[str, Any]:
    """Of a model, or with none, of LightGBM's and XGBoost's `train` and `cv`."""
    if model is None:
        return {
            **call.argument(0, "params"),
            "num_boost_round": call.argument(2, "num_boost_round"),
        }
    return parameters(getattr(model, "best_estimator_", model))


def parameters(model: Any, *, deep: bool = True) -> dict[str, Any]:
    try:
        return dict(model.get_params() if deep else model.get_params(deep=False))
    except (AttributeError, TypeError):  # a class of the analysis's own need not keep the rules
        return {}


def by_own_names(found: dict[str, Any]) -> dict[str, Any]:
    """A pipeline's `lasso__alpha` is `alpha`."""
    return {name.rpartition("__")[2]: value for name, value in found.items()}


def plain(found: dict[str, Any]) -> dict[str, str]:
    simple = (int, float, str, tuple, np.generic, type(None))
    return by_own_names({name: str(v) for name, v in found.items() if isinstance(v, simple)})


def learns(step: Any, table: Any) -> bool:
    imputers = [part for part in parts(step) if "Imputer" in type(part).__name__]
    fills = any(getattr(each, "strategy", "") != "constant" for each in imputers)
    return _has(step, _LEARNED) or bool(fills and tables.width(table) and np.any(pd.isna(table)))


def learns_from_labels(step: Any) -> bool:
    return _has(step, _LEARNED_FROM_LABELS)


def _has(step: Any, attributes: str) -> bool:
    return any(hasattr(part, name) for part in parts(step) for name in attributes.split())


def folds(call: Call, model: Any, cv: Any) -> list[tuple[Rows, Rows]]:
    X, y = call.features_and_labels()
    found = check_cv(cv, y, classifier=is_classifier(model)).split(X, y, call.kwargs.get("groups"))
    everything = np.arange(tables.size(X) or 0)
    return [(everything[train], everything[test]) for train, test in found]


def test_scores(result: Any) -> Any:
    if isinstance(result, dict):  # from `cross_validate`
        return [each for name, each in result.items() if name.startswith("test_")]
    return result


def mean_score(result: Any) -> float:
    """Of the first metric. NaN if the result is no score."""
    value: Any = next(iter(test_scores(result)), None) if isinstance(result, dict) else result
    is_score = isinstance(value, float | np.ndarray | np.floating)
    return float(np.mean(value)) if is_score else math.nan


def stops_early(call: Call, settings: dict[str, str]) -> bool:
    options = by_own_names(call.kwargs)
    return any(
        "earlystop" in type(each).__name__.lower() for each in options.get("callbacks") or ()
    ) or any(
        name.startswith("early_stopping") and str(value) not in ("None", "0", "False")
        for name, value in (settings | options).items()
    )


def validation_tables(call: Call) -> list[Any]:
    """Those that a fit is given to watch. `lightgbm.cv` watches folds of its one table."""
    if call.name == "cv":
        return [call.argument(1, "train_set", "dtrain")]
    options = by_own_names(call.kwargs)
    name = next((each for each in _VALIDATION_SETS if options.get(each) is not None), "")
    given = options.get(name, [])
    is_several = isinstance(given, list) or (isinstance(given, tuple) and name == "eval_X")
    sets = given if is_several else [given]
    return [each[0] if isinstance(each, tuple) else each for each in sets]


def predicts_by_batch(model: Any, X: Any) -> bool:
    """Whether a step of the analysis's own, inside the model, is fitted anew as it predicts."""
    code = [
        getattr(part, name, None)
        for part in parts(model)
        for name in ("transform", "func", "predict")
    ]
    if not any(map(is_own, code)) or (length := tables.size(X) or 0) < 8:
        return False
    predict = getattr(model, "predict_proba", model.predict)
    half = np.arange(length // 2)
    whole, again, alone = (
        np.asarray(predict(tables.copied(t)))[half] for t in (X, X, tables.take(X, half))
    )
    if whole.dtype.kind != "f":
        return np.array_equal(whole, again) and not np.array_equal(whole, alone)
    return np.allclose(whole, again) and not np.allclose(whole, alone)
