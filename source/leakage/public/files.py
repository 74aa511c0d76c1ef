"""Cases for the two questions in which the file is at fault: it has copies, or it is sorted."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator

from foldlab.checks import Rows, Run, Trace, require, rules, trace, traceable_rows
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.run import Fit
from foldlab.checks.splits import Split, Splits
from simulator.risk import Floats, Ints

from . import faults
from .case import Case


@dataclass(frozen=True, eq=False)
class Copies(Case):
    record: Ints  # of each row of the file, counted from 0
    lookalikes: tuple[Ints, ...] = ()  # sets of similar records, each too large for one fold

    @classmethod
    def draw(cls, rng: Generator, n: int = 61, most: int = 3, k: int = 3) -> Self:
        return cls.of(traceable_rows(n, rng), most, k, rng)

    @classmethod
    def of(
        cls, records: Rows, most: int, k: int, rng: Generator, lookalikes: tuple[Ints, ...] = ()
    ) -> Self:
        """A file with 1 to `most` rows of each record, in random order."""
        ids = np.arange(len(records))
        record = rng.permutation(np.repeat(ids, 1 + ids // 2 % most))
        X = records.X.astype(np.float32).astype(float)
        return cls(Rows(X[record], records.y[record]), k, record, lookalikes)

    @cached_property
    def _places(self) -> dict[bytes, list[int]]:
        places: dict[bytes, list[int]] = {}
        for place, key in enumerate(_keys(self.data.X)):
            places.setdefault(key, []).append(place)
        return places

    def identify(self, fit: Fit, X: Floats) -> Ints:
        """Takes any copy for its record's first row."""
        return np.array([self._places.get(key, [UNKNOWN])[0] for key in _keys(X)])

    def read(self, run: Run) -> Trace:
        """The loss may count a record once, or once for each copy."""
        by_record = super().read(run)
        if by_record.is_exact:
            return by_record
        met: Counter[tuple[Fit, bytes]] = Counter()

        def next_copy(fit: Fit, key: bytes) -> int:
            places = self._places.get(key, [UNKNOWN])
            met[fit, key] += 1
            return places[met[fit, key] % len(places)]

        by_row = trace(
            run, self.data, identify=lambda fit, X: np.array([next_copy(fit, k) for k in _keys(X)])
        )
        # Read by record, a copy on the validation side is mistaken for a training row.
        complete = self.splits(by_record).times_scored.all()
        return by_record if by_row.fault and (complete or not by_record.fault) else by_row

    def kept_copies(self, traced: Trace) -> bool:
        records = self.record.max() + 1
        return any(len(fold.trained) + len(fold.scored) > records for fold in traced.folds)

    def splits(self, traced: Trace) -> Splits:
        """The folds as sets of records."""
        sides = [(self.record[fold.trained], self.record[fold.scored]) for fold in traced.folds]
        folds = [Split(np.unique(trained), np.unique(scored)) for trained, scored in sides]
        return Splits(int(self.record.max()) + 1, folds)

    def require_folds(self, traced: Trace) -> None:
        splits = self.splits(traced)
        leaked = [fold.leaked for fold in splits.folds]
        if all(len(fold.trained) < len(self.data) for fold in traced.folds):
            count = len(np.unique(np.concatenate(leaked)))
            caption = "Each column is a record. The marked ones were on both sides of a split."
            happened = f"scored {count} of {splits.n} records with a model that had seen a copy"
            require(not count, faults.COPIES_SPLIT, happened, splits.diagram(leaked, caption))
        rules.holds_out(splits)
        rules.has_k_folds(splits, self.k)
        for family in self.lookalikes:
            holders = sum(np.isin(family, fold.scored).any() for fold in splits.folds)
            caption = "Each column is a record. The marked ones are similar, but no two are equal."
            figure = splits.diagram([family] * self.k, caption)
            happened = f"treated {len(family)} different records as copies of one"
            require(holders != 1, faults.RECORDS_MERGED, happened, figure)
        rules.is_k_fold(splits, self.k)


def _keys(X: Floats) -> list[bytes]:
    return [row.tobytes() for row in (X + 0.0).astype(np.float32)]  # + 0.0 turns -0.0 into 0.0


@dataclass(frozen=True, eq=False)
class Sorted(Case):
    @classmethod
    def draw(cls, rng: Generator, n: int = 71, k: int = 3, first: int = 0) -> Self:
        """A file in which the rows with the label `first` come first."""
        y = np.where(np.arange(n) < n // 2, first, 1 - first)
        return cls(Rows(traceable_rows(n, rng).X, y), k)

    def require_folds(self, traced: Trace) -> None:
        super().require_folds(traced)
        pure = [np.ptp(self.data.y[fold.scored]) == 0 for fold in traced.folds]
        marks = [fold.scored[: traced.n * p] for fold, p in zip(traced.folds, pure, strict=True)]
        happened = (
            f"made {sum(pure)} of its {self.k} folds from one label alone, "
            "although the file holds both about equally often"
        )
        figure = traced.diagram(marks, "The marked folds look nothing like new data.")
        require(not any(pure), faults.FOLDS_FOLLOW_LABELS, happened, figure)
