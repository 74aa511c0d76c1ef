"""Gives each row a number where it enters the analysis, and follows it from table to table."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from foldlab.leaks.evidence import Rows
from foldlab.leaks.watching import selecting, tables
from foldlab.leaks.watching.calls import CHANGES_IN_PLACE, COMPREHENSIONS, Call, as_it_is
from foldlab.leaks.watching.events import Event, History

FEWEST_ROWS = 10  # of a table that is followed
_LOADS = ("read_", "load", "fetch_", "make_", "genfromtxt")
_BUILDERS = ("pandas", "numpy", "builtins", "_operator", "scipy")
_STACKS = {"concat", "concatenate", "vstack", "hstack", "append", "getitem", "add", "union"}
_REORDERS = {"sort", "sorted", "argsort", "unique", "roll", "value_counts", "T", "transpose"}
_AGGREGATES = {"pivot", "pivot_table", "unstack", "crosstab", "melt"}
_REBUILDS = {"as_it_is", "array", "asarray", "DataFrame", "vstack", "concat", "make_imbalance"}
_BLANKS = {"zeros", "ones", "empty", "full", "arange", "linspace"}
_RECODES = {"factorize", "codes", "ngroup", "LabelEncoder", "OrdinalEncoder"}
_WINDOWS = pd.api.typing.RollingGroupby, pd.api.typing.ExpandingGroupby
_GROUPS = pd.api.typing.DataFrameGroupBy, pd.api.typing.SeriesGroupBy, pd.api.typing.Resampler

Inputs = list[tuple[Any, Event]]  # those of a call's operands that have an event


class Follower(History):
    def __init__(self) -> None:
        super().__init__()
        self.merge_keys: set[str] = set()
        self._taken_apart: tuple[Any, Event] | None = None  # the last table read row by row
        self._saved: dict[str, Event] = {}  # by the file that the analysis wrote

    def inputs(self, call: Call) -> Inputs:
        return [(each, event) for each in _operands(call) if (event := self.event_of(each))]

    def notice(self, call: Call, number: int, table: Any) -> Event | None:
        """An operand that is used as a table, though plain Python may have built it."""
        self.follow(call.part(number, as_it_is, table), table, [])
        return self.event_of(table)

    def follow(self, call: Call, result: Any, inputs: Inputs) -> list[Event]:
        """The events of what a call made. `inputs` are from before it, as it may change them."""
        if call.name in CHANGES_IN_PLACE:
            return self._changed(call, inputs)
        if inputs and call.args:
            inputs = self._with_detours(call, inputs)
        parents = [event for _, event in inputs]
        is_in_place = call.name.startswith("i") and call.args and result is call.args[0]
        made: list[Event] = []
        for output, table in tables.results(result).items():
            known = self.event_of(table)
            is_new = not known or (not known.has_rows and call.function is as_it_is)
            if not (is_new or is_in_place or table is not tables.behind(table)):
                continue
            if not parents and isinstance(table, list) and call.function is not as_it_is:
                continue
            event = self.add(call, parents, output)
            with contextlib.suppress(LookupError, TypeError, ValueError):  # then they are new
                self._inherit(event, call, result, table, inputs, made)
                if not event.has_rows and call.name in _REBUILDS:
                    self._recognise(event, table)
            if not event.has_rows and _is_data(call, table):
                self._begin(event, call, table, made)
            _describe(event, call, table)
            self.track(table, event)
            made.append(event)
        if parents and isinstance(result, float | dict | pd.Index) and not self.event_of(result):
            made.append(self.add(call, parents))
            self.track(result, made[-1])
        return made

    def _with_detours(self, call: Call, inputs: Inputs) -> Inputs:
        """Rows may leave as a file, or one by one in a loop, and come back later."""
        if call.name in ("to_csv", "to_pickle", "to_parquet"):
            self._saved[_file_name(call)] = inputs[0][1]
        elif call.name == "getitem" and isinstance(call.args[1], int | np.integer):
            if tables.width(table := tables.behind(call.owner)) and inputs[0][1].has_rows:
                self._taken_apart = table, inputs[0][1]
        elif call.name in _STACKS - {"getitem"}:
            return self._with_synthesised(call, inputs)
        return inputs

    def _with_synthesised(self, call: Call, inputs: Inputs) -> Inputs:
        """Rows that a loop made from single rows, and adds to their table, count as copies."""
        blocks = call.args[0]
        if not self._taken_apart or not isinstance(blocks, list | tuple) or len(blocks) != 2:
            return inputs
        (table, event), made = self._taken_apart, blocks[1]
        if tables.width(made) != tables.width(table):
            return inputs
        if (new := self.notice(call, 0, made)) and new.has_rows:
            source = self.sources_of(new.rows)[0]
            if source.time > event.time and source.origin in ("built", "derived"):
                with contextlib.suppress(TypeError, ValueError):
                    self.identify(new.rows, event.rows[selecting.nearest(made, table)])
        return self.inputs(call)

    def _changed(self, call: Call, inputs: Inputs) -> list[Event]:
        table = tables.behind(call.owner)
        length = tables.size(table)
        if not inputs or not (length or isinstance(table, dict)):
            return []
        own = [event for value, event in inputs if tables.behind(value) is table]
        event = self.add(call, own + [event for _, event in inputs if event not in own])
        if own and own[0].has_rows and len(own[0].rows) == length:
            column = self.event_of(call.args[0]) if tables.size(call.args[0]) == length else None
            self._side_by_side(event, [own[0], column] if column else own[:1])
        elif call.name == "extend" and all(each.has_rows for each in event.parents):
            _stacked(event, event.parents)
        elif isinstance(table, pd.DataFrame):  # an empty one gets its first column
            self._side_by_side(event, [e for value, e in inputs if tables.size(value) == length])
        event.is_frame = isinstance(table, pd.DataFrame)
        self.track(table, event)
        return [event]

    def _side_by_side(self, event: Event, parents: list[Event]) -> None:
        event.take_rows(parents, self.same_rows(parents))

    def _inherit(
        self, event: Event, call: Call, result: Any, table: Any, inputs: Inputs, made: list[Event]
    ) -> None:
        """Rows are selected from one operand, stacked from several, or kept as they are."""
        given = [(value, each) for value, each in inputs if each.has_rows]
        if call.name.startswith("read_") and call.args and _file_name(call) in self._saved:
            event.parents = [self._saved[_file_name(call)]]
            given = [(None, each) for each in event.parents if each.has_rows]
        if not given or call.name in _REORDERS or _is_aggregate(call, table):
            return
        parents, length = [each for _, each in given], tables.size(table)
        alike = [each for each in parents if len(each.rows) == length]
        if call.name == "fit_resample":  # y has the positions of X
            whole = self.event_of(call.features_and_labels()[event.output])
            taken = made[0].positions if made else selecting.resampled(call, result)
        elif call.name in ("merge", "join"):
            whole, taken = self._merged(call, table, given)
        else:
            whole = self.event_of(selecting.selected_from(call))
            taken = selecting.positions(call, table, event.output) if whole in parents else None
        if whole in parents and taken is not None:
            self._select(event, call, table, whole, taken, [e for e in alike if e is not whole])
        elif call.name in _STACKS and parents[1:] and length == sum(len(e.rows) for e in parents):
            _stacked(event, parents)
        elif alike:
            self._side_by_side(event, [alike[event.output]] if call.name == "align" else alike)
            if call.name in ("apply", "concat", "reindex") or isinstance(call.owner, _WINDOWS):
                first = tables.behind(given[parents.index(alike[0])][0])  # they may reorder rows
                if (taken := selecting.by_index(table, first)) is not None:
                    event.rows = alike[0].rows[taken]
        elif isinstance(table, pd.DataFrame) and table.shape[1] > 1:  # `groupby(...).apply(...)`
            taken = tables.find_rows(table, tables.behind(given[0][0]))
            if taken.min(initial=0) >= 0:
                event.take_rows(parents[:1], parents[0].rows[taken])
                event.positions = taken

    def _select(
        self, event: Event, call: Call, table: Any, whole: Event, taken: Rows, keys: list[Event]
    ) -> None:
        if len(taken) and self._is_lookup(whole, taken, table, keys):
            self._side_by_side(event, keys)
        elif len(taken) == len(whole.rows) and (np.diff(taken) == 1).all():
            event.take_rows([whole], whole.rows)
        else:
            event.take_rows([whole], whole.rows[taken])
            event.positions = None if call.name in ("merge", "join", "gathered") else taken

    def _is_lookup(self, whole: Event, taken: Rows, table: Any, keys: list[Event]) -> bool:
        """`means[codes]` has a value for each row of `codes`, where `X[chosen]` has rows of X."""
        source = self.sources_of(whole.rows)[0]
        if source.origin in ("derived", "aggregated") and keys:
            return self.sources_of(keys[0].rows)[0].time < source.time
        is_repeated = len(np.unique(taken)) < len(taken)
        return is_repeated and tables.is_vector(table) and source.origin != "loaded"

    def _merged(self, call: Call, table: Any, given: Inputs) -> tuple[Any, Any]:
        """The rows are those of the side that is repeated least."""
        frames = [(value, each) for value, each in given if isinstance(value, pd.DataFrame)]
        if keys := [call.kwargs[k] for k in ("on", "left_on", "right_on") if k in call.kwargs]:
            self.merge_keys.update(map(str, np.hstack(keys)))
        elif len(frames) > 1:
            self.merge_keys.update(map(str, set(frames[0][0]) & set(frames[-1][0])))
        sides = []
        for value, each in frames:
            is_joined = call.name == "join" and value is call.owner
            taken = (selecting.by_index if is_joined else tables.find_rows)(table, value)
            if taken is not None and taken.min(initial=0) >= 0:
                sides.append((each, taken))
        return max(sides, key=lambda side: len(np.unique(side[1])), default=(None, None))

    def _recognise(self, event: Event, table: Any) -> None:
        """Find rows again by their values, after plain Python has taken a table apart."""
        if tables.width(table) > 1 and (found := selecting.recognised(table, self.recent_tables())):
            whole, taken = found
            event.parents = [whole]
            event.take_rows([whole], whole.rows[taken])

    def _begin(self, event: Event, call: Call, table: Any, siblings: list[Event]) -> None:
        event.origin = _origin(call, table, event.parents)
        event.is_simulated |= event.origin in ("drawn", "blank")
        length = tables.size(table) or 0
        if event.origin in ("loaded", "built"):
            event.copy = tables.copied(table)
        if event.origin == "loaded":  # X and y of one loader, or a file that is read twice
            earlier = (each for each in self.sources if each.origin == "loaded")
            for twin in siblings or earlier:
                if len(twin.rows) == length and (siblings or _are_equal(twin.copy, table)):
                    event.rows = twin.rows
                    return
        self.number_rows(event, length)


def _stacked(event: Event, parents: list[Event]) -> None:
    event.take_rows(parents, np.concatenate([each.rows for each in parents]))


def _origin(call: Call, table: Any, parents: list[Event]) -> str:
    if call.is_random:
        return "drawn"
    if parents:
        return "aggregated" if _is_aggregate(call, table) else "derived"
    if call.name in _BLANKS:
        return "blank"
    is_built = call.function is as_it_is or call.module.startswith(_BUILDERS)
    return "built" if is_built and not call.name.startswith(_LOADS) else "loaded"


def _describe(event: Event, call: Call, table: Any) -> None:
    """What a rerun needs to know of a table."""
    event.is_frame = isinstance(table, pd.DataFrame)
    if not event.has_rows:
        return
    encoders = [call.owner, *(getattr(each, "__self__", None) for each in call.args[:1])]
    event.recodes = bool(_RECODES & {call.name, *(type(each).__name__ for each in encoders)})
    is_gathered = call.name == "DataFrame" and isinstance(call.argument(0, "data"), dict)
    event.ends_simulation = is_gathered and event.is_simulated
    may_be_labels = tables.is_vector(table) and event.positions is None and not call.is_repeated
    if event.ends_simulation or event.origin == "drawn" or may_be_labels:
        event.copy = tables.copied(table)


def _operands(call: Call) -> Iterator[Any]:
    def opened(value: Any, depth: int) -> Iterator[Any]:
        yield value
        if depth and isinstance(value, list | tuple | dict) and len(value) <= 500:
            for item in value.values() if isinstance(value, dict) else value:
                yield from opened(item, depth - 1)

    if call.name in COMPREHENSIONS:
        yield from call.args[:-1]
    elif call.name in ("getitem", "getattr", "setitem", "setattr"):
        for value in call.args:
            yield from opened(value, 0 if value is call.owner else 1)
    else:
        yield call.owner
        yield from opened([*call.args, *call.kwargs.values()], 2)


def _is_aggregate(call: Call, table: Any) -> bool:
    is_smaller = tables.size(table) != tables.size(call.owner)
    keeps_rows = call.name in ("apply", "sample", "head", "tail", "get_group", "filter", "nth")
    return call.name in _AGGREGATES or (
        isinstance(call.owner, _GROUPS) and is_smaller and not keeps_rows
    )


def _is_data(call: Call, table: Any) -> bool:
    """A list counts only where it is used as a table."""
    is_table = tables.is_array(table) or (isinstance(table, list) and call.function is as_it_is)
    return is_table and (tables.size(table) or 0) >= FEWEST_ROWS


def _are_equal(one: Any, other: Any) -> bool:
    return np.array_equal(tables.fingerprints(one), tables.fingerprints(other))


def _file_name(call: Call) -> str:
    return str(call.args[0]).replace("\\", "/").rpartition("/")[2]
