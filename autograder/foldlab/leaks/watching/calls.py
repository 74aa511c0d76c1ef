"""The hook that rewritten code goes through, and what it does alike in every run."""

import contextlib
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from sklearn.utils import indexable

from foldlab.leaks.evidence import Place
from foldlab.leaks.watching import older, tables
from foldlab.leaks.watching.rewriting import FILE_NAME, Site
from foldlab.leaks.watching.surroundings import PLOTS, PLOTTING, Folder, Nothing

FITS = {"fit", "partial_fit", "fit_transform", "fit_predict", "fit_resample"}
PREDICTS = {"predict", "predict_proba", "predict_log_proba", "decision_function"}
VALIDATES = {
    *("cross_val_score", "cross_validate", "cross_val_predict"),
    *("validation_curve", "learning_curve", "permutation_test_score"),
}
CHANGES_IN_PLACE = {"setitem", "setattr", "insert", "extend", "update"}
COMPREHENSIONS = ("each", "gathered")
_ONLY_SHOWS = {"describe", "info", "head", "corr", "value_counts"}
_CALLS_BACK = {"apply", "map", "applymap", "transform", "agg", "aggregate", "apply_along_axis"}
_GENERATORS = {"default_rng", "RandomState", "Random", "seed"}
PATIENCE = 200  # visits to a site, in a loop that fits and scores nothing, before it is let be
_SPLITS = {"train_test_split", "shuffle", "resample"}
_TAKES_ROWS = FITS | PREDICTS | {"transform", "score", "Dataset", "DMatrix"}
_MODEL_FIRST = VALIDATES | {"from_estimator", "__call__", "permutation_importance"}

Key = tuple[int, ...]  # the statement, the site, and how often the statement has been there


def _set_item(value: Any, owner: Any, key: Any) -> None:
    owner[key] = value


def _set_attribute(value: Any, owner: Any, name: str) -> None:
    setattr(owner, name, value)


class Stop(BaseException):
    """Ends a run early."""


def as_it_is(table: Any) -> Any:
    """An operation at which a table that was built in plain Python can be noticed."""
    return table


def _last(*operands: Any) -> Any:
    return operands[-1]


_OPERATIONS = {
    **vars(operator),
    **{"getattr": getattr, "setitem": _set_item, "setattr": _set_attribute},
    **dict.fromkeys((*COMPREHENSIONS, "pairs", "gave_up"), _last),
}


@dataclass(frozen=True)
class Call:
    key: Key
    place: Place
    name: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @property
    def site(self) -> int:
        return self.key[1]

    @cached_property
    def owner(self) -> Any:
        """The object whose method, attribute or item this is."""
        if self.name in ("setitem", "setattr"):
            return self.args[1]
        if self.name in ("getitem", "getattr") or self.function is tables.take:
            return self.args[0]
        return getattr(self.function, "__self__", None)

    @cached_property
    def module(self) -> str:
        return str(getattr(self.function, "__module__", None) or type(self.owner).__module__)

    @property
    def is_repeated(self) -> bool:
        """Far into a loop, where keeping a copy of each result would cost too much."""
        return self.key[2] > 10

    @property
    def is_lazy(self) -> bool:
        """It gives an iterator, which `run` turns into a list that can be kept."""
        is_splitter = self.name == "split" and hasattr(self.owner, "get_n_splits")
        return is_splitter or self.name.startswith(("staged_predict", "staged_decision"))

    @property
    def is_random(self) -> bool:
        return self.module.startswith(("numpy.random", "random")) or self.name == "rvs"

    @property
    def draws(self) -> bool:
        if self.module.startswith("sklearn.metrics"):  # a display keeps its axes for later use
            return False
        is_library = self.module.partition(".")[0] in PLOTTING or "pandas.plotting" in self.module
        return is_library or self.name in PLOTS or isinstance(self.function, Nothing)

    @property
    def title(self) -> str:
        """As its author would call it."""
        is_step = hasattr(self.owner, "fit") and self.name not in _OPERATIONS
        return f"{type(self.owner).__name__}.{self.name}" if is_step else self.name

    def argument(self, position: int, *names: str) -> Any:
        if position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), None)

    def features_and_labels(self) -> tuple[Any, Any]:
        first = int(self.name in _MODEL_FIRST)
        return self.argument(first, "X", "data"), self.argument(first + 1, "y", "label")

    def part(self, number: int, function: Callable[..., Any], *args: Any) -> "Call":
        return Call((*self.key, number), self.place, function.__name__, function, args, {})

    def run(self) -> Any:
        result = self.function(*self.args, **self.kwargs)
        return list(result) if self.is_lazy else result


class Watcher:
    """Reduces splitting, shuffling and `inplace=True` to operations that return one new table."""

    def __init__(self, sites: list[Site], folder: Folder) -> None:
        self.sites, self.folder = sites, folder
        self.statement = 0
        self.caught: dict[Place, BaseException] = {}  # by an `except` that gave up on a fit
        self.takes_older_forms = False
        self.in_library = 0  # within a model's own fit or prediction, nothing is watched
        self.is_stopped = False
        self.has_failed = False  # in this statement, where the first run did not
        self.ignored: set[int] = set()  # sites in a loop that has nothing to show
        self._visits: Counter[int] = Counter()

    def begin(self, statement: int) -> None:
        self.statement, self.has_failed = statement, False
        self._visits.clear()
        self.ignored.clear()

    def handle(self, call: Call) -> Any:
        raise NotImplementedError

    def moved(self, table: Any, into: Any) -> None:
        """`into` has been given the rows of `table`."""

    def stop(self) -> NoReturn:
        self.is_stopped = True  # in case the analysis catches everything
        raise Stop

    def run(self, call: Call) -> Any:
        """A function that a library calls for each row or group is not watched."""
        if call.draws:
            with contextlib.suppress(Exception):  # a plot that fails stops nothing
                return call.run()
            return Nothing()
        is_library = call.name in _CALLS_BACK and not is_own(call.function)
        return self.unwatched(call) if is_library else call.run()

    def unwatched(self, call: Call) -> Any:
        self.in_library += 1
        try:
            return call.run()
        finally:
            self.in_library -= 1

    def hook(self, site: int, function: Any) -> Any:
        if self.is_stopped or self.has_failed:
            raise Stop
        if type(function) is str:
            name, function = function, _OPERATIONS[function]
        else:
            name = getattr(function, "__name__", "__call__")
        owner = getattr(function, "__self__", None)
        if name in ("query", "eval") and isinstance(owner, tables.PANDAS):
            caller = sys._getframe(1)
            function = partial(function, local_dict=caller.f_locals, global_dict=caller.f_globals)
            function.__self__ = owner
        elif is_own(function) and not (name in FITS | PREDICTS and _is_written_by_hand(owner)):
            return function
        if self.in_library or site in self.ignored or not isinstance(name, str):
            return function

        def watched(*args: Any, **kwargs: Any) -> Any:
            self._visits[site] += 1
            key = self.statement, site, self._visits[site]
            parts = function, args, kwargs
            parts = older.current_form(*parts) if self.takes_older_forms else parts
            return self._simplified(Call(key, self.sites[site].place, name, *parts))

        return watched

    def _simplified(self, call: Call) -> Any:
        name, args, owner = call.name, call.args, call.owner
        if self.sites[call.site].is_unused and _only_shows(call):
            return None
        if name == "gave_up" and (error := sys.exc_info()[1]):
            self.caught[call.place] = error
        if call.is_lazy:
            return iter(self.handle(call))
        if name == "pairs":
            is_grouped = isinstance(args[0], pd.api.typing.DataFrameGroupBy)
            return self._groups(call) if is_grouped else args[0]
        if name in _GENERATORS and call.is_random and call.argument(0, "seed") is None:
            seed = hash(call.key) % 2**32  # the same in every run
            return call.function(seed)
        if isinstance(owner, Path) and name in ("exists", "is_file", "mkdir"):
            return self.folder.on_path(owner, name)
        if name not in _OPERATIONS and (paths := self.folder.redirected(name, args, call.kwargs)):
            call = replace(call, args=paths[0], kwargs=paths[1])
        elif name in _SPLITS and call.module.startswith("sklearn") and args:
            return self._split(call)
        elif name in ("shuffle", "permutation") and len(args) == 1 and tables.size(args[0]):
            return self._shuffle(call) if call.is_random else self.handle(call)
        elif args and (name in _TAKES_ROWS or _is_a_slice_of_a_list(call)):
            call = replace(call, args=(self.handle(call.part(0, as_it_is, args[0])), *args[1:]))
        if call.kwargs.get("inplace") and isinstance(owner, tables.PANDAS):
            result = self.handle(replace(call, kwargs=call.kwargs | {"inplace": False}))
            owner._update_inplace(result)
            return self.moved(result, owner)
        return self.handle(call)

    def _split(self, call: Call) -> Any:
        given = [
            self.handle(call.part(-number, as_it_is, table))
            for number, table in enumerate(indexable(*call.args), 1)
        ]
        everything = np.arange(tables.size(given[0]) or len(given[0]))
        parts = self.handle(replace(call, name="positions", args=(everything,)))
        parts = parts if isinstance(parts, list) else [parts]
        pairs = enumerate((table, positions) for table in given for positions in parts)
        taken = [self.handle(call.part(number, tables.take, *pair)) for number, pair in pairs]
        return taken if len(taken) > 1 else taken[0]

    def _groups(self, call: Call) -> Iterator[tuple[Any, Any]]:
        [grouped] = call.args
        numbers = grouped.ngroup().to_numpy()
        for number, (name, part) in enumerate(grouped):
            if number < PATIENCE and part.shape[1] == grouped.obj.shape[1]:
                positions = np.flatnonzero(numbers == number)
                part = self.handle(call.part(number, tables.take, grouped.obj, positions))
            yield name, part

    def _shuffle(self, call: Call) -> Any:
        [table] = call.args
        if call.kwargs or not isinstance(table, list | np.ndarray):
            return self.handle(call)
        order = np.arange(len(table))
        permuted = call.function(order)  # the same draws as for the table itself
        result = self.handle(
            call.part(0, tables.take, table, order if permuted is None else permuted)
        )
        if permuted is not None:
            return result if isinstance(table, np.ndarray) else np.array(result)
        table[:] = result
        return self.moved(result, table)


def is_own(function: object) -> bool:
    return getattr(getattr(function, "__code__", None), "co_filename", "") == FILE_NAME


def _is_written_by_hand(model: object) -> bool:
    """A model that does its own fitting. A class that wraps other models is watched inside."""
    methods = [method for method in vars(type(model)).values() if is_own(method)]
    calls_a_fit = any(FITS & set(method.__code__.co_names) for method in methods)
    return hasattr(model, "predict") and not calls_a_fit


def _is_a_slice_of_a_list(call: Call) -> bool:
    return call.name == "getitem" and [type(each) for each in call.args] == [list, slice]


def _only_shows(call: Call) -> bool:
    if call.function is print:
        return "file" not in call.kwargs
    return call.draws or (call.name in _ONLY_SHOWS and isinstance(call.owner, tables.PANDAS))
