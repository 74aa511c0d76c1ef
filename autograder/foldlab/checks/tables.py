"""Matches a table's rows and columns to those of the expected one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldlab.checks import mistakes
from foldlab.checks.verdict import Difference

# A DataFrame with its rows and columns in the expected places, or None if they have no such
# places, and what was found wrong on the way.
Reading = tuple[Any, list[Difference]]


def aligned(value: Any, expected: Any, ordered: bool) -> Iterator[Reading]:
    """Each way in which `value` can be read as the expected DataFrame or Series."""
    wanted = pd.DataFrame(expected)
    for table, of_form in _forms(value, expected):
        if expected.ndim == 1:  # the name of a Series does not count
            table = table.set_axis(wanted.columns, axis=1)
        table, of_columns = _match_columns(table, wanted, ordered)
        for matched, of_rows in [(None, [])] if table is None else _rows(table, wanted, ordered):
            yield matched, [*of_form, *of_columns, *of_rows]


def listed(labels: Sequence[object]) -> str:
    return ", ".join(f"`{str(label)[:40]}`" for label in labels[:5]) + ", ..." * (len(labels) > 5)


def _forms(value: Any, expected: Any) -> Iterator[Reading]:
    kind = type(expected).__name__
    other_type = [Difference(mistakes.WRONG_TYPE, f"is not a {kind}", is_slip=True)]
    if isinstance(value, list | np.ndarray | dict):
        try:
            table = pd.DataFrame(type(expected)(value))
        except (TypeError, ValueError):
            return
        if not isinstance(value, dict) and table.shape == pd.DataFrame(expected).shape:
            table = table.set_axis(expected.index).set_axis(pd.DataFrame(expected).columns, axis=1)
        yield table, other_type
    elif isinstance(value, pd.Series):
        yield value.to_frame(), [] if expected.ndim == 1 else other_type
    elif isinstance(value, pd.DataFrame):
        for table, found in _layouts(value, expected):
            if expected.ndim == 2 or table.shape[1] == 1:
                yield table, found if expected.ndim == 2 else other_type


def _layouts(table: Any, expected: Any) -> Iterator[Reading]:
    """The layout that the labels point to, and then the table as it is."""
    columns, wanted = set(table.columns), set(pd.DataFrame(expected).columns)
    if set(expected.index.names) <= columns - wanted and table.columns.is_unique:
        happened = "has the labels of its rows in a column, not in its index"
        slip = Difference(mistakes.WRONG_INDEX, happened, is_slip=True)
        yield table.set_index(list(expected.index.names)), [slip]
    elif set(table.index.names) <= wanted - columns and table.index.nlevels == 1:
        happened = "has one of the expected columns as its index"
        yield table.reset_index(), [Difference(mistakes.WRONG_INDEX, happened, is_slip=True)]
    elif columns == set(expected.index) and set(table.index) == wanted and columns != wanted:
        happened = "has rows and columns swapped"
        yield table.T, [Difference(mistakes.TRANSPOSED, happened, is_slip=True)]
    yield table, []


def _match_columns(table: Any, wanted: Any, ordered: bool) -> Reading:
    have, want = list(table.columns), list(wanted.columns)
    if have == want:
        return table, []
    extra = [name for name in have if name not in want]
    missing = [name for name in want if name not in have]
    happened = f"has {len(have)} columns, not {len(want)}"
    if extra:
        happened = f"has columns that are not expected: {listed(extra)}"
    lacks = f". It lacks {listed(missing)}" if missing else ""
    wrong = Difference(mistakes.WRONG_COLUMNS, happened, wanted=lacks)
    if len(missing) > len(extra) or not (table.columns.is_unique and wanted.columns.is_unique):
        return None, [wrong]
    stand_ins = dict(zip(missing, extra, strict=False))
    table = table.iloc[:, [have.index(stand_ins.get(name, name)) for name in want]]
    if extra:
        return table, [replace(wrong, is_slip=True, is_guess=bool(missing))]
    happened = "has its columns in another order"
    return table, [Difference(mistakes.WRONG_ORDER, happened, is_slip=True)] if ordered else []


def _rows(table: Any, wanted: Any, ordered: bool) -> Iterator[Reading]:
    have, want = list(table.index), list(wanted.index)
    if len(have) != len(want):
        yield None, [Difference(mistakes.WRONG_SHAPE, f"has {len(have)} rows, not {len(want)}")]
        return
    if table.index.equals(wanted.index):
        yield table, []
        return
    if set(have) == set(want) and table.index.is_unique:
        # Rows that are simply sorted by label were not put in that order on purpose.
        counts = ordered or not wanted.index.is_monotonic_increasing
        other_order = Difference(mistakes.WRONG_ORDER, "has its rows in another order")
        places = {label: place for place, label in enumerate(have)}
        yield table.iloc[[places[label] for label in want]], [other_order] if counts else []
    elif not _is_numbering(wanted.index):
        happened = "has other labels in its index than expected"
        yield table, [Difference(mistakes.WRONG_INDEX, happened, is_slip=True, is_guess=True)]
    if _is_numbering(wanted.index):
        yield table, []


def _is_numbering(index: Any) -> bool:
    """Unnamed whole numbers are the places of rows, which `reset_index` may change freely."""
    return index.name is None and bool(pd.api.types.is_integer_dtype(index))
