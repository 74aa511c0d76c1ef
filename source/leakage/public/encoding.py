"""Cases for the question that encodes a category."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from foldlab.checks import Rows, Trace, require
from simulator.risk import Ints

from . import faults
from .case import CellCase, distinct_cells


@dataclass(frozen=True, eq=False)
class Encoding(CellCase):
    category: Ints

    prepared = "the columns of `X`, unchanged, and one more"

    @classmethod
    def draw(cls, rng: Generator, n: int = 67, columns: int = 3, k: int = 3) -> Self:
        """Single rows, pairs and two large categories of one label each; the rest are mixed.

        Let n be prime: the mean label of all rows is then that of no smaller set of them.
        """
        pure = [np.full(size, label) for size in (1, 1, 2, 2, 2, 2, 2, 10) for label in (0, 1)]
        rest = (np.arange(n - sum(map(len, pure))) % 4 == 0).astype(int)
        groups = [*pure, *np.array_split(rest, len(rest) // 6)]
        codes = rng.choice(3000, len(groups), replace=False)
        order = rng.permutation(n)
        category = np.repeat(codes, [len(group) for group in groups])[order]
        X = distinct_cells(10 + rng.standard_normal((n, columns)))  # no cell looks like a mean
        return cls(Rows(X, np.concatenate(groups)[order]), k, category)

    @property
    def width(self) -> int:
        return super().width + 1

    def extras(self) -> dict[str, object]:
        return {"category": self.category}

    def require_folds(self, traced: Trace) -> None:
        super().require_folds(traced)
        category = self.category
        shared = any(np.isin(category[f.scored], category[f.trained]).any() for f in traced.folds)
        happened = "never scored a row whose category was among the training rows"
        require(shared, faults.GROUPED_BY_CATEGORY, happened, traced.diagram())

    def disturbed(self, rows: Ints, witness: int, rng: Generator) -> Self:
        category = self.category.copy()
        category[rows] = category[witness]
        return replace(self, category=category)
