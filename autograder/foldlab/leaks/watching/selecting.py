"""Which rows an operation took from a table, and how to take the same ones again."""

from collections.abc import Iterable, Sized
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

from foldlab.leaks.evidence import Rows
from foldlab.leaks.watching import tables
from foldlab.leaks.watching.calls import Call

T = TypeVar("T")
MOST_TRIED = 5  # tables of the right width
DISTINCT = 0.95  # with more identical rows than that, values do not tell which row is meant
_PANDAS = {
    *("sample", "sort_values", "sort_index", "dropna", "drop_duplicates", "drop", "query"),
    *("head", "tail", "nlargest", "nsmallest", "take", "truncate", "get_group", "filter", "nth"),
}
_NUMPY = {"delete", "take", "repeat", "tile", "split", "array_split", "vsplit", "flip", "flipud"}


def selected_from(call: Call) -> Any:
    """The table of which `call` may return some rows."""
    if call.name == "fit_resample" or not tables.size(call.owner):
        return call.argument(0, "X")
    return tables.behind(call.owner)


def positions(call: Call, result: Any, output: Any = None) -> Rows | None:
    """Where each row of the result was; None if the operation is not one that selects rows."""
    table = selected_from(call)
    if not (length := tables.size(table)):
        return None
    everything = np.arange(length)
    if call.function is tables.take:
        found = everything[call.args[1]]
    elif call.name == "gathered":
        is_plain = isinstance(table, list | np.ndarray) and isinstance(call.args[1], Sized)
        found = everything[list(call.args[1])] if is_plain else None
    elif call.name == "getitem":
        found = _indexed(call, everything)
    elif isinstance(table, tables.PANDAS) and call.name in _PANDAS:
        found = by_index(result, table, is_renumbered=bool(call.kwargs.get("ignore_index")))
    elif call.name in _NUMPY and call.module.startswith("numpy"):
        found = _by_numpy(call, everything, output)
    else:
        return None
    return found if found is not None and np.shape(found) == (tables.size(result),) else None


def again(call: Call, taken: Rows) -> Any:
    """What `call` gives if it keeps to the rows that it took in the first run."""
    table = selected_from(call)
    part = tables.take(table, taken, renumber=bool(call.kwargs.get("ignore_index")))
    key = call.args[1] if call.name == "getitem" else None
    if not isinstance(key, tuple):
        return part
    if table is not call.owner:
        part = getattr(part, call.owner.name)  # loc or iloc
    return part[(slice(None), *key[1:])]


def _indexed(call: Call, everything: Rows) -> Any:
    owner, key = call.args
    table = tables.behind(owner)
    if isinstance(key, tuple):
        key = key[0]
    if not isinstance(table, tables.PANDAS):
        return everything[key] if isinstance(key, slice) or np.ndim(key) == 1 else None
    key = key(table) if callable(key) else key
    numbers = pd.Series(everything, table.index)
    if table is not owner:
        is_indexer = getattr(type(owner), "__name__", "").endswith("LocIndexer")
        return np.asarray(getattr(numbers, owner.name)[key]) if is_indexer else None
    is_mask = np.ndim(key) == 1 and pd.api.types.infer_dtype(key) == "boolean"
    if isinstance(table, pd.Series) or isinstance(key, slice) or is_mask:
        return np.asarray(numbers[key])
    return None


def by_index(part: Any, whole: Any, *, is_renumbered: bool = False) -> Rows | None:
    if not isinstance(part, tables.PANDAS) or not isinstance(whole, tables.PANDAS):
        return None
    if is_renumbered:
        found = tables.find_rows(part, whole)
    elif part.index.equals(whole.index):
        return np.arange(len(part))
    elif whole.index.is_unique:
        is_grouped = part.index.nlevels > whole.index.nlevels
        found = whole.index.get_indexer(
            part.index.get_level_values(-1) if is_grouped else part.index
        )
    else:
        found = tables.find_rows(part, whole, by_index=True)
    return found if (found >= 0).all() else None


def _by_numpy(call: Call, everything: Rows, output: Any) -> Any:
    if tables.size(call.owner):  # a method
        call = replace(call, function=getattr(np, call.name), args=(call.owner, *call.args))
    if call.argument(2, "axis") not in (0, None):
        return None
    function = np.split if call.name == "vsplit" else call.function
    args = [np.ravel(call.args[1])[0]] if call.name == "tile" else call.args[1:]
    found = function(everything, *args, **call.kwargs)
    return found if output is None else found[output]


def resampled(call: Call, result: Any) -> Rows:
    """For each row that a sampler returned, its original, or the nearest row of its class."""
    if hasattr(call.owner, "sample_indices_"):
        return np.asarray(call.owner.sample_indices_)
    (X, y), (new_X, new_y) = call.features_and_labels(), result
    found = tables.find_rows(new_X, X)
    y, new_y = np.ravel(y), np.ravel(new_y)
    for label in pd.unique(new_y[found < 0]):
        made, real = np.flatnonzero((found < 0) & (new_y == label)), np.flatnonzero(y == label)
        found[made] = real[nearest(tables.take(new_X, made), tables.take(X, real))]
    return found


def nearest(table: Any, among: Any) -> Rows:
    """For each synthesised row, the real one that it is most like."""
    if isinstance(table, pd.DataFrame) and isinstance(among, pd.DataFrame):
        table, among = table.select_dtypes("number"), among.select_dtypes("number")
    return np.asarray(pairwise_distances_argmin(table, among))


def recognised(table: Any, candidates: Iterable[tuple[Any, T]]) -> tuple[T, Rows] | None:
    """The first candidate that holds every row of `table`, and where it holds them."""
    wanted = tables.fingerprints(table, ordered=True)
    alike = [each for each in candidates if tables.width(each[0]) == tables.width(table)]
    for whole, name in alike[:MOST_TRIED]:
        found = tables.find(wanted, among := tables.fingerprints(whole, ordered=True))
        if found.min() >= 0 and len(np.unique(among)) >= DISTINCT * len(among):
            return name, found
    return None
