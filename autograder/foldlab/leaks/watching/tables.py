"""Arrays, data frames, sparse matrices and lists, all treated as tables of rows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import Bunch

from foldlab.leaks.evidence import Rows

PANDAS = (pd.DataFrame, pd.Series)
_ARRAYS = (np.ndarray, *PANDAS, pd.api.extensions.ExtensionArray, sparse.spmatrix, sparse.sparray)
_IGNORED_BITS = 24  # of a float's 52, so that rounding error is no change


def is_array(value: object) -> bool:
    return isinstance(value, _ARRAYS) and getattr(value, "ndim", 0) > 0


def is_vector(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and np.isscalar(value[0])
    return is_array(value) and value.shape[1:] in ((), (1,))


def behind(value: Any) -> Any:
    """The table behind `df.loc`, `df.groupby(...)`, `column.str` and the like."""
    if type(value).__module__.startswith("pandas") and not isinstance(value, _ARRAYS):
        for name in ("obj", "_parent"):
            if is_array(table := getattr(value, name, None)):
                return table
    return value


def size(value: Any) -> int | None:
    if isinstance(value, list):
        return len(value)
    table = behind(value)
    return int(table.shape[0]) if is_array(table) else None


def width(table: Any) -> int:
    """0 unless it is a dense table of rows and columns."""
    if isinstance(table, list):
        is_nested = table and isinstance(table[0], list | tuple | np.ndarray | pd.Series)
        return len(table[0]) if is_nested else 0
    is_dense = isinstance(table, np.ndarray | pd.DataFrame) and table.ndim == 2
    return int(table.shape[1]) if is_dense else 0


def take(table: Any, positions: Rows, *, renumber: bool = False) -> Any:
    if isinstance(table, PANDAS):
        return table.take(positions).reset_index(drop=True) if renumber else table.take(positions)
    if isinstance(table, list | tuple | range):
        return [table[position] for position in positions]
    return (table.tocsr() if sparse.issparse(table) else table)[positions]


def columns(table: Any) -> dict[str, Any]:
    """By names that stay the same from run to run."""
    if isinstance(table, pd.DataFrame):
        return {str(name): column for name, column in table.items()}
    if isinstance(table, pd.Series):
        return {str(table.name): table}
    if not isinstance(table, np.ndarray) or table.ndim > 2:
        return {}
    return {"": table} if table.ndim == 1 else {f"[{j}]": c for j, c in enumerate(table.T)}


def copied(value: Any) -> Any:
    """Safe from what the analysis does to the original later."""
    if isinstance(value, tuple | list) and value and not np.isscalar(value[0]):
        return (tuple if type(value) is tuple else list)(map(copied, value))
    return value.copy() if is_array(value) or isinstance(value, list | dict) else value


def results(value: Any) -> dict[Any, Any]:
    """The tables that an operation returned: under None, or by their key in a tuple or Bunch."""
    if isinstance(value, Bunch):
        return {name: each for name, each in value.items() if is_array(each)}
    if isinstance(value, tuple | list) and 0 < len(value) <= 20 and is_array(value[0]):
        return {place: each for place, each in enumerate(value) if is_array(each)}
    return {} if size(value) is None else {None: value}


def with_result(value: Any, output: Any, table: Any) -> Any:
    if output is None:
        return table
    if isinstance(value, tuple):
        return (*value[:output], table, *value[output + 1 :])
    value[output] = table
    return value


def fingerprints(table: Any, *, ordered: bool = False) -> NDArray[np.uint64]:
    """A number for each row that changes when the row does.

    Unless `ordered`, it ignores the order of columns and all zeros, so it does not depend on
    which categories a one-hot encoding knows.
    """
    cells = _matrix(behind(table))
    weights = _weights(cells.shape[1]) if ordered else np.ones(cells.shape[1], np.uint64)
    return np.asarray(cells @ weights)


def column_fingerprints(table: Any) -> frozenset[int]:
    """One for each column that is not constant, whatever the columns' order and names."""
    cells = _matrix(table)
    sums = cells.T @ _weights(cells.shape[0])
    is_varied = sums != 0 if sparse.issparse(cells) else (cells != cells[:1]).any(axis=0)
    return frozenset(sums[is_varied].tolist())


def _matrix(table: Any) -> Any:
    """A number for each cell, which is 0 for 0."""
    if sparse.issparse(table):
        table = table.tocoo()
        return sparse.coo_array((_cells(table.data), (table.row, table.col)), table.shape)
    values = np.asarray(pd.DataFrame(table) if isinstance(table, list) else table)
    return _cells(values.reshape(len(values), -1 if len(values) else 0))


def _cells(values: NDArray[Any]) -> NDArray[np.uint64]:
    try:
        numbers = values.astype(np.float64) + 0.0  # adding turns -0 into 0
    except (TypeError, ValueError, OverflowError):
        if values.ndim == 2:
            return np.column_stack([_cells(column) for column in values.T])
        return np.array([hash(str(value)) for value in values], np.int64).view(np.uint64)
    numbers[np.isnan(numbers)] = np.nan  # there are many NaNs
    bits = (numbers.view(np.uint64) + (1 << _IGNORED_BITS - 1)) >> _IGNORED_BITS
    bits *= np.uint64(0x9E3779B97F4A7C15)
    mixed: NDArray[np.uint64] = (bits ^ bits >> 29) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed


def _weights(width: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**62, size=width, dtype=np.uint64) | np.uint64(1)


def find(wanted: NDArray[Any], among: NDArray[Any]) -> Rows:
    """The position of each wanted number, or -1. Identical rows are paired off in order."""
    order = np.argsort(among, kind="stable")
    first, last = (np.searchsorted(among[order], wanted, side) for side in ("left", "right"))
    repeat = pd.Series(wanted).groupby(wanted).cumcount().to_numpy()
    found = np.append(order, -1)[first + repeat % np.maximum(last - first, 1)]
    return np.where(last > first, found, -1)


def find_rows(part: Any, whole: Any, *, by_index: bool = False) -> Rows:
    """Where each row of `part` is in `whole`, going by the columns that both have."""
    if isinstance(part, pd.DataFrame) and isinstance(whole, pd.DataFrame):
        shared = [name for name in whole.columns if name in part.columns]
        part, whole = part[shared], whole[shared]
    prints = [fingerprints(table, ordered=True) for table in (part, whole)]
    if by_index:
        prints = [
            each + fingerprints(table.index.get_level_values(-1).to_numpy())
            for each, table in zip(prints, (part, whole), strict=True)
        ]
    return find(*prints)


def originals(table: Any) -> Rows | None:
    """For each row the first identical one, or None if rows could be identical by chance."""
    if sparse.issparse(table):
        return None
    if isinstance(table, pd.DataFrame):
        table = table.loc[:, [not is_identifier(column) for _, column in table.items()]]
    _, first, kinds = np.unique(
        fingerprints(table, ordered=True), return_index=True, return_inverse=True
    )
    if len(first) == len(kinds):
        return None
    rng = np.random.default_rng(0)
    cells = _matrix(table)[first]
    is_varied = max((len(np.unique(column)) for column in cells.T), default=0) > 20
    by_chance = 1 - len(np.unique(rng.permuted(cells, axis=0), axis=0)) / len(cells)
    return first[kinds] if is_varied and cells.shape[1] > 2 and by_chance < 0.005 else None


def is_identifier(column: Any) -> bool:
    """Whole numbers or single words, no two alike."""
    column = pd.Series(column)
    if column.dtype.kind not in "iuO" or not column.is_unique or len(column) < 2:
        return False
    if column.dtype.kind == "O":
        return not any(" " in str(value) for value in column.iloc[:20])
    return bool(column.is_monotonic_increasing or "id" in str(column.name).lower())


def determines(column: Any, values: Any) -> bool:
    """Whether `values` are that column, perhaps recoded or rescaled."""
    column, values = pd.Series(np.ravel(column)), pd.Series(np.ravel(values))
    present = column.notna() & values.notna()
    column, values = column[present], values[present]
    distinct = column.nunique()
    if distinct < 2 or distinct != values.nunique():
        return False
    if len(set(zip(column, values, strict=True))) > distinct:
        return False
    if distinct <= len(column) / 2:
        return True
    ordered = values.iloc[np.argsort(column.to_numpy(), kind="stable")]
    return bool(ordered.is_monotonic_increasing or ordered.is_monotonic_decreasing)
