"""What a watched run reports, as plain data. Nothing here is a verdict."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, TypeAlias, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

# Each row of each loaded table has a number of its own.
Rows: TypeAlias = NDArray[np.int64]
NO_ROWS: Rows = np.empty(0, np.int64)


@dataclass(frozen=True)
class Place:
    file: str  # a helper's; empty for the analysis itself
    cell: int  # 0 in a script
    line: int
    code: str = ""

    def __str__(self) -> str:
        where = self.file or (f"cell {self.cell}" if self.cell else "")
        return f"{where}, line {self.line}" if where else f"line {self.line}"


@dataclass(frozen=True)
class Step:
    """An operation on the way to a model."""

    place: Place
    name: str  # `fillna`, `StandardScaler.fit`
    rows: Rows = field(default_factory=lambda: NO_ROWS)  # those that it was given
    has_labels: bool = False


@dataclass(frozen=True)
class Split:
    """One fitted model, and the rows that it was scored on."""

    number: int
    place: Place  # of the fit
    fit: int  # the time of the fit. Each fit, prediction and score has a time of its own
    predicted: int
    trained: Rows  # a row that was copied or synthesised has the number of its original
    scored: Rows
    stopped_on: Rows  # the rows that early stopping watched
    learning: Step | None  # a library's, that took more from scored rows than their categories
    copying: Step | None  # where rows first came to be there twice
    resampling: Step | None  # a sampler that was run on the scored rows alone
    lost: list[Place]  # where rows could not be followed
    predicts_by_batch: bool  # a row's prediction depends on which rows come with it


@dataclass
class Score:
    time: int
    place: Place
    loop: int  # equal for scores that one line computes in a loop
    model: str
    settings: int  # equal for two models with the same parameters
    splits: list[Split]
    value: float  # NaN if it is no single number
    tried: list[float] = field(default_factory=list)  # the score of each candidate of a search
    is_search: bool = False  # or a model's own tuning, as in `LassoCV`, where `tried` is empty
    is_nested: bool = False  # a cross-validation of a whole search
    is_read: bool = True  # false for a search whose own scores the code never looks at
    tuned_by: list[int] = field(default_factory=list)  # the times of searches that chose settings


@dataclass(frozen=True)
class Pick:
    """The code took the largest or smallest of some scores, or sorted them."""

    place: Place
    scores: list[int]  # their times
    values: list[float]  # one for each candidate
    is_sort: bool
    best: float  # NaN if the code does not say which end is the better
    taken: list[int]  # the scores behind that value


@dataclass(frozen=True)
class Failure:
    place: Place
    message: str
    matters: bool  # it would have changed a table, or fitted or scored a model
    lacks_file: bool = False  # a file, or a download, was not there


@dataclass(frozen=True)
class Trace:
    """The first run, of the analysis as it is."""

    scores: list[Score]
    picks: list[Pick]
    failures: list[Failure]
    mended: list[Failure]  # by giving back what the libraries have removed
    unfollowed: list[Place]  # scores whose model or rows are not known
    originals: Rows  # for each row, the first that is identical to it by more than chance
    loading: Place | None  # where a table that holds identical rows came in
    seconds: float
    tables: list[Rows]  # the rows of each table, in the order in which they came in


@dataclass(frozen=True)
class Effect:
    """What disturbing some scored rows did to the other rows of one split."""

    split: int
    changed: int = 0  # rows, of
    watched: int = 0
    step: Step | None = None  # the one that passed the change on, if found
    is_filter: bool = False  # it changed which rows were kept


@dataclass(frozen=True)
class Shuffled:
    """One score with the labels dealt out anew. NaN if it could not be had."""

    value: float  # shuffled where they enter, so that a leak can pass them on
    by_chance: float  # shuffled again at the fit, so that none can


def pack(evidence: Trace | list[Effect] | Shuffled) -> list[Any]:
    """Arrays, the first of which holds JSON. Rows that are used many times travel once."""
    arrays: dict[bytes, int] = {}

    def packed(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return arrays.setdefault(value.astype(np.int64).tobytes(), len(arrays))
        if is_dataclass(value):
            return [packed(getattr(value, each.name)) for each in fields(value)]
        return [packed(item) for item in value] if isinstance(value, list) else value

    text = np.frombuffer(json.dumps(packed(evidence)).encode(), np.uint8)
    return [text, *(np.frombuffer(each, np.int64) for each in arrays)]


def unpack(kind: type, plain: Any, quoted: Callable[[Place], Place]) -> Any:
    """The reverse of `pack`. It is the analysis's process that speaks, so types are checked."""

    def unpacked(kind: Any, value: Any) -> Any:
        if kind == Rows:
            return np.asarray(arrays[value], np.int64).reshape(-1)
        if isinstance(kind, UnionType):
            return None if value is None else unpacked(get_args(kind)[0], value)
        if get_origin(kind) is list:
            return [unpacked(get_args(kind)[0], item) for item in value]
        if isinstance(kind, type) and is_dataclass(kind):
            pairs = zip(fields(kind), value, strict=True)
            made = kind(*(unpacked(each.type, item) for each, item in pairs))
            return quoted(made) if isinstance(made, Place) else made
        return kind(value)

    try:
        text, *arrays = plain
        return unpacked(kind, json.loads(np.asarray(text, np.uint8).tobytes()))
    except (TypeError, IndexError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError("not evidence") from error
