"""Follows scores through the code by their values, to where the best of them is taken."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, ItemsView, Iterator, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from foldlab.leaks.evidence import Pick, Place
from foldlab.leaks.watching.calls import Call

MOST_VALUES = 5000  # in one table of results
_LARGEST = {"max", "amax", "nanmax", "argmax", "nanargmax", "idxmax", "nlargest"}
_SMALLEST = {"min", "amin", "nanmin", "argmin", "nanargmin", "idxmin", "nsmallest"}
_SORTS = {"sorted", "sort", "sort_values", "argsort"}
_COMPARES = {"gt", "ge", "lt", "le"}
_COMPUTES = {
    *("mean", "nanmean", "fmean", "median", "average", "sum", "sqrt", "abs", "round", "neg", "agg"),
    *("add", "sub", "mul", "truediv", "pow", "iadd", "itruediv", "pivot_table"),
}
_ARGUMENTS = {"argmax", "argmin", "nanargmax", "nanargmin", "idxmax", "idxmin"}

Scores = frozenset[int]  # their times
Candidate = tuple[float, Scores]  # a number, and the scores that it was computed from


class Picker:
    def __init__(self) -> None:
        self._by_value: dict[float, list[Scores]] = defaultdict(list)
        self._by_object: dict[int, Candidate] = {}  # by the id of a single number, which it keeps
        self._curves: dict[int, tuple[Any, Scores]] = {}  # over thresholds; by the array's id
        self._running: dict[tuple[int, ...], tuple[str, Place, dict[Candidate, None]]] = {}
        self._picks: list[tuple[str, Pick]] = []

    def note(self, value: Any, scores: Scores) -> None:
        if isinstance(value, float):
            self._by_object[id(value)] = value, scores
        for number in _numbers(value):
            if self._by_value[number][-1:] != [scores]:
                self._by_value[number].append(scores)

    def note_curve(self, arrays: Any, scores: Scores) -> None:
        self._curves |= {id(array): (array, scores) for array in arrays}

    def see(self, call: Call, result: Any) -> None:
        """Call this for each operation whose operands are not rows of data."""
        name, operands = call.name, [call.owner, *call.args]
        if curves := [self._curves[id(each)] for each in operands if id(each) in self._curves]:
            array, scores = curves[0]
            if name in _ARGUMENTS:
                values = np.nan_to_num(array[:: len(array) // 100 + 1]).tolist()
                self._picks.append((name, _pick(name, call.place, [(v, scores) for v in values])))
            elif isinstance(result, np.ndarray) and result.ndim == 1:
                self.note_curve([result], scores)
        elif self._by_value and name in _COMPUTES:
            found = self._known(operands)
            if len(found) == len(values := list(_numbers(result))):
                for value, (_, scores) in zip(values, found, strict=True):
                    self.note(value, scores)
            elif found:
                self.note(result, frozenset().union(*(scores for _, scores in found)))
        elif self._by_value and name in _LARGEST | _SMALLEST | _SORTS | _COMPARES:
            self._compare(call, operands)

    def picks(self) -> list[Pick]:
        # The largest and the smallest of the same scores are their range.
        largest, smallest = (
            {tuple(pick.scores) for name, pick in self._picks if name in names - _ARGUMENTS}
            for names in (_LARGEST, _SMALLEST)
        )
        taken = [
            pick
            for name, pick in self._picks
            if name in _ARGUMENTS or tuple(pick.scores) not in largest & smallest
        ]
        return taken + [_pick(*running) for running in self._running.values()]

    def _compare(self, call: Call, operands: list[Any]) -> None:
        key, is_listed = call.kwargs.get("key"), isinstance(operands[-1], Collection)
        if call.name == "sort_values" and isinstance(call.owner, pd.DataFrame):
            operands = [call.owner[np.ravel(call.argument(0, "by"))[0]]]
        elif callable(key) and is_listed:
            operands = [[key(each) for each in operands[-1]]]
        found = self._known(operands)
        if len(call.args) == 2 and all(isinstance(each, float) for each in call.args):
            if len(found) == 2:  # `if score > best:` in a loop
                name = call.name
                if name in _COMPARES:
                    is_new_first = max(found[0][1]) > max(found[1][1])
                    name = "max" if (name in ("gt", "ge")) == is_new_first else "min"
                _, _, seen = self._running.setdefault(call.key[:2], (name, call.place, {}))
                seen.update(dict.fromkeys(found))
        elif call.name not in _COMPARES and len(found) > 1:
            pick = _pick(call.name, call.place, found)
            if len(pick.scores) > 1:
                self._picks.append((call.name, pick))

    def _known(self, operands: list[Any]) -> list[Candidate]:
        """A number that was copied goes by its value, and there the latest scores are meant."""
        found, repeats = [], Counter[float]()
        for number in reversed(list(_numbers(operands))):
            if id(number) in self._by_object:
                found.append(self._by_object[id(number)])
            elif known := self._by_value.get(number):
                repeats[number] += 1
                found.append((number, known[max(-repeats[number], -len(known))]))
        return found[::-1]


def _pick(operation: str, place: Place, candidates: Collection[Candidate]) -> Pick:
    values = [value for value, _ in candidates]
    scores = sorted(frozenset().union(*(scores for _, scores in candidates)))
    is_sort = operation in _SORTS
    best = math.nan if is_sort else max(values) if operation in _LARGEST else min(values)
    taken = next((sorted(behind) for value, behind in candidates if value == best), [])
    return Pick(place, scores, values, is_sort, best, taken)


def _numbers(value: Any, depth: int = 4) -> Iterator[float]:
    if isinstance(value, pd.api.typing.DataFrameGroupBy | pd.api.typing.SeriesGroupBy):
        value = value.obj
    if isinstance(value, pd.DataFrame):
        value = value.select_dtypes("float")
    if isinstance(value, float | np.floating):
        yield from [value if isinstance(value, float) else float(value)] * math.isfinite(value)
    elif isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        if value.size <= MOST_VALUES and np.asarray(value).dtype.kind == "f":
            yield from filter(math.isfinite, np.ravel(value).tolist())
    elif (
        depth
        and isinstance(value, list | tuple | dict | ValuesView | ItemsView)
        and len(value) <= MOST_VALUES
    ):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item, depth - 1)
