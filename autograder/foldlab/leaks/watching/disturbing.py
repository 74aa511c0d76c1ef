"""Gives some rows of a table other values, of a kind that the analysis can still process."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from foldlab.leaks.watching.tables import columns, is_identifier

MOST_CODES = 12  # whole numbers with no more values than this may stand for categories


def disturb(table: Any, hit: NDArray[np.bool_], how: str, labels: set[str], keys: set[str]) -> Any:
    """A copy in which the rows `hit` differ.

    "near" gives them values that those rows already have, and "far" takes numbers past the largest,
    in all columns but the `keys` of merges. In the columns `labels` alone, "labels" gives each row
    another class, and "shuffle" deals the values out anew.
    """
    if isinstance(table, list):
        return disturb(np.array(table, object), hit, how, labels, keys).tolist()
    if sparse.issparse(table):
        factors = np.where(hit & (how in ("near", "far")), 3, 1)
        return type(table)(sparse.diags(factors, dtype=table.dtype) @ table)
    if isinstance(table, np.ndarray) and table.ndim > 2:
        return disturb(table.reshape(len(table), -1), hit, how, labels, keys).reshape(table.shape)
    table = table.copy()
    rng = np.random.default_rng([len(how), int(hit.argmax())])
    for position, (name, column) in enumerate(columns(table).items()):
        if name in keys if how in ("near", "far") else name not in labels:
            continue
        values = np.array(column)
        where = np.flatnonzero(hit & ~pd.isna(values))  # what is missing stays missing
        if not len(where) or is_identifier(column):
            continue
        if how == "shuffle":  # in one order, if the labels are in several tables
            values[where] = np.random.default_rng(0).permutation(values[where])
        else:
            values[where] = _other_values(values, where, how, rng)
        if isinstance(table, pd.DataFrame):
            table.isetitem(position, pd.Series(values, table.index, column.dtype))
        elif isinstance(table, pd.Series):
            table = pd.Series(values, table.index, table.dtype, table.name)
        else:
            column[:] = values
    return table


def _other_values(
    values: NDArray[Any], where: NDArray[Any], how: str, rng: np.random.Generator
) -> NDArray[Any]:
    own = values[where]
    if values.dtype.kind in "iuf" and (
        len(pd.unique(values)) > MOST_CODES or (own != np.round(own)).any()
    ):
        finite = values[np.isfinite(values)].astype(float)
        if how != "near" and len(finite):
            spread = np.ptp(finite) * rng.uniform(0.2, 2)
            beyond = finite.max() + spread * rng.uniform(0.05, 1, len(own))
            if values.dtype.kind in "iu":
                beyond = np.minimum(np.ceil(beyond), np.iinfo(values.dtype).max)
            return np.asarray(beyond, values.dtype)
        ends = np.sort(own)[:: rng.choice([-1, 1])]
        return np.asarray(rng.choice(ends[: max(2, len(own) // 5)], len(own)))
    # Categories are taken from these rows alone, so that no row joins a training row's group.
    codes, kinds = pd.factorize(own)
    first = np.unique(codes, return_index=True)[1]
    if how == "labels":
        classes = pd.unique(values[~pd.isna(values)])
        new = classes[(pd.Index(classes).get_indexer(own) + 1) % len(classes)]
    elif how == "far":
        new = own[rng.choice(first, len(own))]
    else:  # the second most common one, which is the most likely to become the mode
        new = np.repeat(own[first[np.argsort(-np.bincount(codes))[:2][-1:]]], len(own))
    # No category may vanish. In free text, words may.
    if len(kinds) < 0.8 * len(own) or not _is_text(own):
        new[first] = own[first]
    return np.asarray(new)


def _is_text(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "OU" and all(" " in str(value) for value in values[:5])
