"""Public checks of `kfold_indices`."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Failure,
    Mistake,
    Student,
    check,
    mistakes,
    require,
    rules,
)
from foldlab.checks.run import kind_of
from foldlab.checks.splits import Split, Splits
from simulator.risk import Ints

PAIRS_SWAPPED = Mistake(
    "pairs_swapped", "Pairs in the wrong order", "Which comes first in a pair, and which is larger?"
)
BAD_INDICES = Mistake(
    "bad_indices", "Indices out of range", "What are the first and last index of n rows?"
)


def read_folds(student: Student, n: int, k: int, seed: int) -> Splits:
    value = student.call(n=n, k=k, seed=seed).value
    require(value is not None, mistakes.NO_RETURN, "returned `None`")
    if not isinstance(value, list | np.ndarray) or len(value) == 0:
        raise Failure(mistakes.WRONG_TYPE, f"returned {kind_of(value)}, not a list of pairs")
    folds = []
    for pair in value:
        if not isinstance(pair, list | np.ndarray) or len(pair) != 2:
            raise Failure(mistakes.WRONG_TYPE, f"returned {kind_of(pair)} where a pair belongs")
        folds.append(Split(_indices(pair[0], n), _indices(pair[1], n)))
    return Splits(n, folds)


def _indices(part: object, n: int) -> Ints:
    items = part.tolist() if isinstance(part, np.ndarray) else part
    if not isinstance(items, list) or any(type(item) is not int for item in items):
        raise Failure(mistakes.WRONG_TYPE, "returned a pair that is not two arrays of integers")
    stray = [item for item in items if not 0 <= item < n]
    require(not stray, BAD_INDICES, f"returned indices such as {stray[:3]}")
    return np.array(items, dtype=np.int64)


def is_a_partition(splits: Splits, k: int) -> None:
    backwards = Splits(splits.n, [Split(fold.scored, fold.trained) for fold in splits.folds])
    swapped = k > 2 and len(splits.folds) == k and (backwards.times_scored == 1).all()
    require(not swapped, PAIRS_SWAPPED, "trains on one fold and scores the rest", splits.diagram())
    rules.is_k_fold(splits, k)


@check("kfold_indices")
def gives_pairs(student: Student, rng: Generator) -> None:
    """It returns pairs of index arrays."""
    read_folds(student, n=20, k=4, seed=0)


@check("kfold_indices", points=2, after=gives_pairs)
def validates_every_row_once(student: Student, rng: Generator) -> Credit:
    """Every row validates in one pair, and trains in all the others."""
    splits = read_folds(student, n=23, k=4, seed=0)  # 23 rows do not divide into 4 folds
    is_a_partition(splits, 4)
    return Credit(figures=(splits.diagram(),))


@check("kfold_indices", points=0.5, after=gives_pairs)
def folds_are_even(student: Student, rng: Generator) -> None:
    """Fold sizes differ by at most 1."""
    rules.has_even_folds(read_folds(student, n=23, k=4, seed=0))
