"""Fits, their predictions, and which tables and columns hold those on their way to a score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from foldlab.leaks.evidence import NO_ROWS, Place, Rows, Score
from foldlab.leaks.watching import tables
from foldlab.leaks.watching.calls import Call, Key
from foldlab.leaks.watching.events import Event
from foldlab.leaks.watching.following import Inputs

MOST_FOLDS = 25  # of one cross-validation, that are looked at


class Given(NamedTuple):
    """The data of a fit or a prediction."""

    key: Key  # of the call that took them: the fit itself, or LightGBM's `Dataset`
    table: Event | None = None
    labels: Event | None = None
    y: Any = None


@dataclass(eq=False)
class Fit:
    time: int
    key: Key
    place: Place
    given: Given
    rows: Rows
    model: str
    settings: dict[str, str]
    event: Event | None = None  # from which all that is read off the model descends
    stopped_on: list[Event] = field(default_factory=list)
    is_search: bool = False
    search: Score | None = None  # of a search, and of a fit that chose a later model's setting
    tuners: list["Fit"] = field(default_factory=list)  # those that chose its settings
    whole: Callable[[], Any] = lambda: None  # the fitted model, while the analysis keeps it
    state: list[dict[str, Any]] = field(default_factory=list)  # if the code may look into it
    is_inspected: bool = False  # for more than a search's results


@dataclass(eq=False)
class Prediction:
    time: int
    key: Key
    fit: Fit | None
    table: Event | None
    rows: Rows
    is_by_batch: bool = False


@dataclass(frozen=True)
class Predicted:
    """What a table holds of predictions."""

    predictions: tuple[Prediction, ...]
    columns: frozenset[str] | None = None  # of a data frame; None is all
    is_compared: bool = False  # with another table, so that its mean or sum is a score


class Held(NamedTuple):
    """An operand that holds predictions."""

    table: Any
    event: Event
    predicted: Predicted


def in_folds(fit: Fit, folds: list[tuple[Rows, Rows]] | None = None) -> list[Prediction]:
    """Where the folds are out of sight, as for out-of-bag scores, a random one stands for them."""
    if fit.rows is NO_ROWS:
        return [Prediction(fit.time, fit.given.key, fit, None, NO_ROWS)]
    if not folds:
        is_scored = np.random.default_rng(0).random(len(fit.rows)) < 0.25
        folds = [(np.flatnonzero(~is_scored), np.flatnonzero(is_scored))]
    key, table, *_ = fit.given
    return [
        Prediction(fit.time, key, replace(fit, rows=fit.rows[train]), table, fit.rows[test])
        for train, test in folds[:: -(len(folds) // MOST_FOLDS + 1)][::-1]
    ]


def own_validation(fit: Fit, folds: list[tuple[Rows, Rows]] | None = None) -> list[Prediction]:
    """What a fit scored as it went: the rows that stopped it, or else folds of its own."""
    if folds or not fit.stopped_on:
        return in_folds(fit, folds)
    return [Prediction(fit.time, fit.given.key, fit, fit.stopped_on[-1], fit.stopped_on[-1].rows)]


def held_by(
    call: Call, result: Any, inputs: Inputs, known: Mapping[Event, Predicted]
) -> list[Held]:
    """The operands whose predictions reach the result."""

    def reaches(each: Held) -> bool:
        if each.table is not call.owner:
            # `X[pred == 1]` holds no predictions, but `y[pred == 1]` is compared with them.
            return call.name != "getitem" or tables.is_vector(result)
        is_column = call.name in ("getitem", "getattr") and isinstance(result, pd.Series)
        columns = each.predicted.columns
        return not is_column or columns is None or str(result.name) in columns

    held = (Held(table, event, known[event]) for table, event in inputs if event in known)
    return list(filter(reaches, held))


def columns_that_hold(call: Call, result: Any, held: list[Held]) -> frozenset[str] | None:
    """Of the data frame that the call made or changed. None is all of them."""
    kept = [each.predicted.columns or () for each in held if each.table is call.owner]
    if (
        call.name == "setitem"
        and isinstance(call.owner, pd.DataFrame)
        and np.isscalar(call.args[2])
    ):
        named: dict[Any, Any] = {call.args[2]: call.args[0]}
    elif call.name == "assign":
        named = call.kwargs
    elif call.name == "DataFrame" and isinstance(call.argument(0, "data"), dict):
        named = call.argument(0, "data")
    else:
        is_frame = isinstance(tables.behind(result), pd.DataFrame)
        return held[0].predicted.columns if is_frame else None
    new = (str(name) for name, value in named.items() if any(value is each.table for each in held))
    return frozenset(new).union(*kept)
