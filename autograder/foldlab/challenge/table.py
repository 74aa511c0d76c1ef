"""A challenge's CSV files as data frames and arrays, and the folds that suit them."""

from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit

from simulator.risk import Floats, Ints

LABEL, GROUP, TIME = "y", "split_group", "split_time"
FOLDS = 5
TIME_BLOCKS = 50
Folds = list[tuple[Ints, Ints]]


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # the features, as the lesson's `X` has them
    y: Ints
    groups: Ints | None = None
    in_time_order: bool = False

    @cached_property
    def X(self) -> Floats:
        """A category becomes its number. NaN is missing."""
        text = self.frame.select_dtypes("category")
        codes = {name: text[name].cat.codes.where(text[name].notna()) for name in text}
        return np.asarray(self.frame.assign(**codes), dtype=float)

    @property
    def categorical(self) -> list[int]:
        return [i for i, kind in enumerate(self.frame.dtypes) if kind == "category"]

    def folds(self, seed: int = 0) -> Folds:
        """Folds that differ as the held-out rows do. The lesson's `make_folds` is the same."""
        if self.groups is not None:  # not GroupKFold, whose order of ties varies with its version
            units = self.units
            parts = KFold(FOLDS, shuffle=True, random_state=seed).split(np.unique(units))
            scored = [np.isin(units, groups) for _, groups in parts]
            return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in scored]
        if self.in_time_order:
            return list(TimeSeriesSplit(FOLDS, test_size=len(self.y) // 10).split(self.y))
        return self.shuffled_folds(seed)

    def other_folds(self) -> Folds:
        """As right as `folds`, and about as different from them as right folds get."""
        if self.in_time_order:
            return list(TimeSeriesSplit(FOLDS).split(self.y))
        units = self.units
        fold = np.random.default_rng(1).permutation(units.max() + 1)[units] % (2 * FOLDS)
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]

    def shuffled_folds(self, seed: int = 0) -> Folds:
        return list(KFold(FOLDS, shuffle=True, random_state=seed).split(self.y))

    def consecutive_folds(self, *, stratified: bool) -> list[Folds]:
        """What `KFold(5)` makes, and what `cv=5` does for a classifier."""
        splitters = [KFold(FOLDS), *[StratifiedKFold(FOLDS)] * stratified]
        return [list(splitter.split(self.y, self.y)) for splitter in splitters]

    @property
    def independent_rows(self) -> bool:
        return self.groups is None and not self.in_time_order

    @property
    def units(self) -> Ints:
        """Numbers the parts that vary independently: rows, groups or stretches of time."""
        if self.groups is not None:
            return np.unique(self.groups, return_inverse=True)[1]
        rows = np.arange(len(self.y))
        return rows * TIME_BLOCKS // len(rows) if self.in_time_order else rows


def read_frame(path: Path | StringIO, **options: Any) -> pd.DataFrame:
    """Read as the lesson does: only an empty cell is missing."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False, **options)


def as_table(frame: pd.DataFrame) -> Table:
    features = frame.drop(columns=[LABEL, GROUP, TIME], errors="ignore")
    text = features.select_dtypes(exclude="number")
    return Table(
        frame=features.astype(dict.fromkeys(text, "category")).copy(),  # in one block
        y=frame[LABEL].to_numpy(),
        groups=frame[GROUP].to_numpy() if GROUP in frame else None,
        in_time_order=TIME in frame,
    )


def read_both(train_file: Path | StringIO, heldout_file: Path | StringIO) -> tuple[Table, Table]:
    """The training rows decide which columns are text. New categories are numbered last."""
    train = as_table(read_frame(train_file))
    text = train.frame.select_dtypes("category")
    later = read_frame(heldout_file, dtype=dict.fromkeys(text, str))
    for name in train.frame:
        if name in text:
            known = text[name].cat.categories
            new = pd.Index(later[name].dropna().unique()).difference(known)
            later[name] = pd.Categorical(later[name], [*known, *new])
        elif later[name].dtype.kind not in "if":
            later[name] = pd.to_numeric(later[name], errors="coerce")
    return train, as_table(later)
