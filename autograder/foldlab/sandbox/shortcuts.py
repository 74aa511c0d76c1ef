"""Spares scikit-learn most of its checking of input that is plainly in order.

On the few dozen rows of a check, that is most of the time of `log_loss` or a Pipeline. Each
shortcut gives what the function that it stands in for gives, and leaves any unusual input to it.
"""

import functools
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import numpy as np
import sklearn

TESTED_VERSION = "1.9."  # these functions are private, so any other version runs untouched
EPSILON = np.finfo(float).eps  # `log_loss` keeps probabilities this far from 0 and 1
# Options of `check_array` that do nothing to a dense array of one or two dimensions.
IDLE_OPTIONS = {"accept_sparse", "accept_large_sparse", "allow_nd", "estimator", "input_name"}

Function = Callable[..., Any]


def _tried_first(shortcut: Function) -> Callable[[Function], Function]:
    """The shortcut returns None for input that it leaves to the library's function."""

    def stand_in_for(function: Function) -> Function:
        @functools.wraps(function)
        def stand_in(*given: Any, **named: Any) -> Any:
            result = shortcut(*given, **named)
            return function(*given, **named) if result is None else result

        return stand_in

    return stand_in_for


@_tried_first
def _check_array(
    array: Any,
    *unusual: Any,
    dtype: Any = "numeric",
    order: Any = None,
    copy: Any = False,
    force_writeable: Any = False,
    ensure_all_finite: Any = True,
    ensure_2d: Any = True,
    ensure_min_samples: Any = 1,
    ensure_min_features: Any = 1,
    **others: Any,
) -> Any:
    if not _is_array(array, np.float64, np.int64) or unusual or others.keys() - IDLE_OPTIONS:
        return None
    if isinstance(dtype, list | tuple):
        keeps_dtype = array.dtype in dtype
    else:
        keeps_dtype = dtype is None or dtype is array.dtype.type or str(dtype) == "numeric"
    is_in_order = (
        keeps_dtype
        and order is None
        and (array.ndim == 2 or (array.ndim == 1 and not ensure_2d))
        and min(array.shape) >= max(ensure_min_samples, ensure_min_features)
        and (array.flags.writeable or not force_writeable)
        and ensure_all_finite in (True, False, "allow-nan")
        and np.isfinite(array).all()
    )
    return (array.copy(order="K") if copy else array) if is_in_order else None


@_tried_first
def _two_classes(y_true: Any, y_prob: Any, sample_weight: Any, labels: Any) -> Any:
    """The labels and the probabilities, each with a column for class 0 and one for class 1."""
    if not (_is_array(y_true, np.int64) and y_true.ndim == 1 and _is_array(y_prob, np.float64)):
        return None
    if y_prob.ndim == 1:
        y_prob = np.column_stack([1 - y_prob, y_prob])
    codes = y_true[:, None] == (0, 1)
    is_in_order = (
        y_prob.shape == codes.shape
        and np.count_nonzero(codes) == len(y_true) > 0
        and (codes.any(axis=0).all() if labels is None else repr(labels) == "[0, 1]")
        and 0 <= y_prob.min() <= y_prob.max() <= 1
        and abs(y_prob.sum(axis=1) - 1).max() < 1e-9
        and (sample_weight is None or _are_weights(sample_weight, len(y_true)))
    )
    return (codes.astype(np.int64), y_prob) if is_in_order else None


@_tried_first
def _log_loss(codes: Any, y_prob: Any, *, normalize: Any = True, sample_weight: Any = None) -> Any:
    if not (_is_array(y_prob, np.float64) and _is_array(codes, np.int64) and normalize):
        return None
    losses = -(codes * np.log(y_prob.clip(EPSILON, 1 - EPSILON))).sum(axis=1)
    if sample_weight is None:
        return float(losses.mean())
    if _are_weights(sample_weight, len(losses)):
        return float((losses * sample_weight).sum() / sample_weight.sum())
    return None


@_tried_first
def _is_a_table(value: Any = None, **_: Any) -> Any:
    return False if type(value) in (np.ndarray, list) else None


def _parameter_names(method: Any) -> Any:
    """Each `clone` and `get_params` reads them from the signature of `__init__`."""
    names: Function = functools.cache(lambda kind, _constructor: method.__func__(kind))
    return classmethod(lambda kind: list(names(kind, kind.__init__)))


def _is_array(value: Any, *dtypes: type) -> bool:
    return type(value) is np.ndarray and value.dtype in dtypes


def _are_weights(value: Any, rows: int) -> bool:
    is_a_column = _is_array(value, np.float64) and value.shape == (rows,)
    return is_a_column and bool(0 < value.min() <= value.max() < np.inf)


_TABLES = "utils.validation:nw.dependencies"  # narwhals, as scikit-learn imports it
SHORTCUTS: tuple[tuple[str, str, Callable[[Function], Function]], ...] = (
    ("utils.validation", "check_array", _check_array),
    ("metrics._classification", "check_array", _check_array),
    ("metrics._classification", "_validate_multiclass_probabilistic_prediction", _two_classes),
    ("metrics._classification", "_log_loss", _log_loss),
    (_TABLES, "is_into_dataframe", _is_a_table),
    (_TABLES, "is_into_series", _is_a_table),
    ("base:BaseEstimator", "_get_param_names", _parameter_names),
    ("utils._param_validation", "signature", functools.cache),
    ("externals.array_api_compat.common._aliases", "_unique_kwargs", functools.cache),
)


def replacements() -> list[tuple[object, str, Function]]:
    """Each module, the name of its function, and what takes that function's place."""
    if not sklearn.__version__.startswith(TESTED_VERSION):
        return []
    found = ((resolve_name(f"sklearn.{path}"), name, wrap) for path, name, wrap in SHORTCUTS)
    return [(module, name, wrap(getattr(module, name))) for module, name, wrap in found]
