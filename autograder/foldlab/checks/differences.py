"""Names how a value differs from the expected one, and never says what was expected."""

import numbers
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldlab.checks import mistakes
from foldlab.checks.run import kind_of
from foldlab.checks.tables import aligned, listed
from foldlab.checks.verdict import Difference
from foldlab.results import Mistake
from foldlab.sandbox.evidence import Estimator, Opaque
from foldlab.sandbox.labelled import rebuilt, with_labels
from foldlab.sandbox.plain import to_plain

RELATIVE = 1e-5
OF_THE_LARGEST = 1e-7  # rounding errors that the large numbers of an array leave in its small ones
ABSOLUTE = 1e-10
ENOUGH_PLACES = 3  # a number that is rounded to this many places counts as equal
Array = NDArray[Any]


@dataclass(frozen=True)
class Comparison:
    within: float | None = None  # an absolute tolerance, in place of the usual relative one
    ordered: bool = False  # a table's columns and labelled rows must be in the expected order

    def differences(self, value: Any, expected: Any) -> list[Difference]:
        """Those that are more than slips come first."""
        return sorted(self._compare(value, expected), key=lambda found: found.is_slip)

    def _compare(self, value: Any, expected: Any) -> Iterator[Difference]:
        if isinstance(expected, Opaque | Estimator):
            raise TypeError(f"{kind_of(expected)} cannot be compared: take data from it with `use`")
        if value is None or expected is None:
            if value is not expected:
                mistake = mistakes.NO_RETURN if value is None else mistakes.WRONG_VALUE
                yield Difference(mistake, "is `None`" if value is None else "should be `None`")
        elif isinstance(expected, pd.DataFrame | pd.Series):
            yield from self._tables(value, expected)
        elif isinstance(expected, dict):
            yield from self._dictionaries(value, expected)
        elif (wanted := _array(expected)) is None:
            yield from self._sequences(value, expected)
        elif (given := _array(value)) is None or (_is_text(given) and not _is_text(wanted)):
            yield _wrong_type(value, expected)
        else:
            yield from self._arrays(given, wanted)

    def _dictionaries(self, value: Any, expected: dict[str, Any]) -> Iterator[Difference]:
        if isinstance(value, pd.Series):
            yield replace(_wrong_type(value, expected), is_slip=True)
            value = rebuilt(to_plain(with_labels(value.to_dict())))
        if not isinstance(value, dict):
            yield _wrong_type(value, expected)
            return
        if missing := expected.keys() - value.keys():
            happened = f"lacks {len(missing)} of the expected keys"
            yield Difference(mistakes.WRONG_KEYS, happened, wanted=f": {listed(sorted(missing))}")
        elif extra := sorted(value.keys() - expected.keys()):
            happened = f"has the key `{extra[0][:40]}`, which is not expected"
            yield Difference(mistakes.WRONG_KEYS, happened)
        for key in (key for key in expected if key in value):
            yield from _inside(f"key `{key}`", self._compare(value[key], expected[key]))

    def _sequences(self, value: Any, expected: list[Any]) -> Iterator[Difference]:
        if isinstance(value, pd.Series):
            value = value.tolist()
        if not isinstance(value, list | np.ndarray):
            yield _wrong_type(value, expected)
        elif len(value) != len(expected):
            yield Difference(mistakes.WRONG_SHAPE, f"has {len(value)} items, not {len(expected)}")
        else:
            for place, (item, wanted) in enumerate(zip(value, expected, strict=True)):
                yield from _inside(f"item {place}", self._compare(item, wanted))

    def _tables(self, value: Any, expected: Any) -> Iterator[Difference]:
        """Labels can be matched up in several ways. The reading with least wrong in it counts."""
        readings = []
        for table, found in aligned(value, expected, self.ordered):
            if table is not None:
                cells = list(self._cells(table, expected))
                # Labels that differ are a slip only if what they label is right.
                is_wrong = any(not difference.is_slip for difference in cells)
                guessed = [replace(d, is_slip=False) for d in found if d.is_guess and is_wrong]
                found = [*guessed, *found, *cells]
            readings.append(found)
            if not found:
                break
        nothing_fits = [_wrong_type(value, expected)]
        yield from min(readings, key=_severity, default=nothing_fits)

    def _cells(self, table: Any, expected: Any) -> Iterator[Difference]:
        for place, (name, column) in enumerate(pd.DataFrame(expected).items()):
            found = self._arrays(_column(table.iloc[:, place]), _column(column), table.index)
            yield from _inside(f"column `{name}`", found) if expected.ndim == 2 else found

    def _arrays(self, given: Array, wanted: Array, labels: Any = None) -> Iterator[Difference]:
        """For a table's column, `labels` are those that the student gave its rows."""
        if given.shape == wanted.shape and self._equal(given, wanted).all():
            return
        if given.ndim == 2 and given.T.shape == wanted.shape and self._equal(given.T, wanted).all():
            yield Difference(mistakes.TRANSPOSED, "has rows and columns swapped", is_slip=True)
        elif given.shape == wanted.shape:
            yield self._name(given, wanted, labels)
        else:
            fits = given.squeeze().shape == wanted.squeeze().shape
            happened = f"has shape {given.shape}, not {wanted.shape}"
            if not wanted.ndim or not given.ndim:
                happened = f"is {_size(given)}, not {_size(wanted)}"
            yield Difference(mistakes.WRONG_SHAPE, happened, is_slip=fits)
            if fits:
                yield from self._arrays(given.reshape(wanted.shape), wanted)

    def _equal(self, given: Array, wanted: Array) -> Array:
        if given.dtype == object or wanted.dtype == object:
            both_missing = pd.isna(given) & pd.isna(wanted)
            return np.asarray((given.astype(object) == wanted.astype(object)) | both_missing)
        if self.within is not None:
            return np.isclose(given, wanted, 0, self.within, equal_nan=True)
        if (wanted == wanted.round()).all():  # counts and ids are exact, however large
            return np.isclose(given, wanted, 1e-12, 1e-6)
        places = _places_rounded(given, wanted)
        margin = ABSOLUTE + OF_THE_LARGEST * _largest(wanted)
        close = np.isclose(given, wanted, RELATIVE, margin, equal_nan=True)
        return np.asarray(close | (places is not None and places >= ENOUGH_PLACES))

    def _name(self, given: Array, wanted: Array, labels: Any) -> Difference:
        wrong = ~self._equal(given, wanted)
        if given.dtype != object and wanted.dtype != object:
            if (lost := wrong & ~np.isfinite(given)).any():
                verb = "holds" if given.ndim else "is"
                happened = f"{verb} `{given[lost].flat[0]}` where a number is expected"
                return Difference(mistakes.NOT_FINITE, happened)
            if pattern := self._pattern(given, wanted):
                return Difference(*pattern, is_slip=pattern[0] == mistakes.ROUNDED)
        items = sorted(map(str, wanted.flat))
        if given.ndim == 1 and len(set(items)) == len(items) > 2:
            given_sorted, wanted_sorted = (_sorted(each) for each in (given, wanted))
            if self._equal(given_sorted, wanted_sorted).all():
                return Difference(mistakes.WRONG_ORDER, "has the right values in another order")
        if not given.ndim:
            shown = f"{given.item():.6g}" if given.dtype != object else repr(given.item())[:40]
            return Difference(mistakes.WRONG_VALUE, f"is `{shown}`, which is not right")
        first = np.argwhere(wrong)[0].tolist()
        place = f"at index `{first}`" if labels is None else f"in row `{_label(labels[first[0]])}`"
        happened = f"has {wrong.sum()} of its {wrong.size} values wrong, starting {place}"
        if wrong.all():
            happened = f"has all {wrong.size} values wrong" if wrong.size > 1 else "is not right"
        return Difference(mistakes.WRONG_VALUE, happened)

    def _pattern(self, given: Array, wanted: Array) -> tuple[Mistake, str] | None:
        if self._equal(-given, wanted).all():
            return mistakes.WRONG_SIGN, "has the wrong sign"
        if _places_rounded(given, wanted) is not None:
            return mistakes.ROUNDED, "is rounded too far"
        if _places_rounded(wanted, given) is not None:
            return mistakes.ROUNDED, "is not rounded as expected"
        known = np.isfinite(wanted) & (wanted != 0)
        if len(np.unique(wanted[known])) < 2:  # any two numbers differ by some factor
            return None
        factor, shift = np.median((given / wanted)[known]), np.median((given - wanted)[known])
        if factor and np.allclose(given / factor, wanted, RELATIVE, ABSOLUTE, equal_nan=True):
            return mistakes.WRONG_SCALE, "is off by one constant factor"
        if np.allclose(given - shift, wanted, RELATIVE, ABSOLUTE, equal_nan=True):
            return mistakes.WRONG_OFFSET, "is off by one constant amount"
        return None


def family(value: Any) -> str:
    """What sort of thing a value is. It says nothing of its size or content."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return f"a {type(value).__name__}"
    if isinstance(value, list | np.ndarray):
        return "an array or a list"
    if isinstance(value, int | float):
        return "`True` or `False`" if isinstance(value, bool) else "a number"
    return "text" if isinstance(value, str) else kind_of(value)


def _wrong_type(value: Any, expected: Any) -> Difference:
    return Difference(mistakes.WRONG_TYPE, f"is {family(value)}, not {family(expected)}")


def _inside(part: str, found: Iterator[Difference]) -> Iterator[Difference]:
    return (replace(difference, parts=(part, *difference.parts)) for difference in found)


def _label(label: object) -> str:
    return ", ".join(map(str, label if isinstance(label, tuple) else [label]))[:40]


def _severity(found: list[Difference]) -> tuple[bool, bool, int]:
    is_wrong = any(not difference.is_slip for difference in found)
    return is_wrong, is_wrong or bool(found), 0 if is_wrong else len(found)


def _array(value: Any) -> Array | None:
    """Floats, or objects if any is text. None for what is no regular block of single values."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.astype(float)
    if isinstance(value, list) and not all(np.isscalar(item) or item is None for item in value):
        rows = [_array(item) if isinstance(item, list | np.ndarray) else None for item in value]
        blocks = [row for row in rows if row is not None and row.dtype != object]
        is_regular = len(blocks) == len(rows) and len({row.shape for row in blocks}) == 1
        return np.stack(blocks) if is_regular else None
    if isinstance(value, pd.DataFrame):
        return _array([_column(row).tolist() for _, row in value.iterrows()])
    if isinstance(value, dict | Opaque | Estimator):
        return None
    return _column(value)


def _column(values: Any) -> Array:
    if isinstance(values, pd.Series) and values.dtype.kind in "biuf":
        return np.asarray(values, dtype=float)
    is_single = not isinstance(values, list | pd.Series)
    cells = [values] if is_single else list(values)
    if all(cell is None or isinstance(cell, numbers.Real | np.bool_) for cell in cells):
        column = np.array(cells, dtype=float)
    else:
        column = np.array([c if c is None or np.isscalar(c) else str(c) for c in cells], object)
    return column.reshape(()) if is_single else column


def _is_text(values: Array) -> bool:
    return bool(values.dtype == object)


def _sorted(values: Array) -> Array:
    return np.array(sorted(values, key=str), object) if _is_text(values) else np.sort(values)


def _size(values: Array) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "a single value"


def _largest(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _places_rounded(rounded: Array, exact: Array) -> int | None:
    """To how many places one is the other, rounded. Rounding away the whole value is not that."""
    for places in range(8, 0, -1):
        keeps_digits = 10.0**-places <= _largest(exact) / 10
        if keeps_digits and np.allclose(rounded, exact.round(places), 1e-12, 0, equal_nan=True):
            return places
    return None
