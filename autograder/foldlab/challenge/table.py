"""A challenge's CSV files as arrays, and the folds that suit them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit

from simulator.risk import Floats, Ints

LABEL, GROUP, TIME = "y", "split_group", "split_time"
FOLDS = 5
TIME_BLOCKS = 50


@dataclass(frozen=True, eq=False)
class Table:
    X: Floats  # a text column holds the number of its category; NaN is missing
    y: Ints
    categorical: list[int]
    groups: Ints | None = None
    in_time_order: bool = False

    def folds(self, seed: int = 0) -> list[tuple[Ints, Ints]]:
        """Folds that differ as the held-out rows do. The lesson's `make_folds` is the same."""
        if self.groups is not None:
            return list(GroupKFold(FOLDS).split(self.X, groups=self.groups))
        if self.in_time_order:
            return list(TimeSeriesSplit(FOLDS, test_size=len(self.y) // 10).split(self.X))
        return list(KFold(FOLDS, shuffle=True, random_state=seed).split(self.X))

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


def read_frame(path: Path) -> pd.DataFrame:
    """Read as the lesson does: only an empty cell is missing."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False)


def as_table(frame: pd.DataFrame) -> Table:
    return _table(frame, _categories(frame))


def read_both(train: Path, heldout: Path) -> tuple[Table, Table]:
    """The training rows decide which columns are text, and which categories exist."""
    frame = read_frame(train)
    categories = _categories(frame)
    as_text = dict.fromkeys(categories, str)
    later = pd.read_csv(heldout, keep_default_na=False, na_values=[""], dtype=as_text)
    return _table(frame, categories), _table(later, categories)


def _categories(frame: pd.DataFrame) -> dict[str, Any]:
    text = frame.select_dtypes(exclude="number")
    return {name: text[name].astype("category").cat.categories for name in text}


def _table(frame: pd.DataFrame, categories: dict[str, Any]) -> Table:
    def numbers(name: str) -> Any:
        if name not in categories:
            return pd.to_numeric(frame[name], errors="coerce")
        codes = categories[name].get_indexer(frame[name])
        return np.where(codes < 0, np.nan, codes)

    features = [name for name in frame if name not in (LABEL, GROUP, TIME)]
    return Table(
        X=np.column_stack([numbers(name) for name in features]).astype(float),
        y=frame[LABEL].to_numpy(),
        categorical=[i for i, name in enumerate(features) if name in categories],
        groups=frame[GROUP].to_numpy() if GROUP in frame else None,
        in_time_order=TIME in frame,
    )
