"""Public checks of `kfold_indices`."""

from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Failure,
    Mistake,
    Split,
    Splits,
    Student,
    check,
    kind_of,
    mistakes,
    require,
    rules,
)
from simulator.risk import Ints

BAD_INDICES = Mistake(
    "bad_indices", "Indices out of range", "What are the first and last index of n rows?"
)


def read_folds(
    student: Student, n: int, k: int, seed: int, *, as_meant: bool = True, paired: bool = False
) -> Splits:
    """If `as_meant`, slips of form are undone, since one check charges them.

    Those are masks or floats for indices, counting from 1, and swapping each pair. Unless it must
    be `paired`, a fold may also come without its training rows.
    """
    folds = student.call(n=n, k=k, seed=seed).sequence("a list of pairs")
    items: list[Any] = [item.tolist() if isinstance(item, np.ndarray) else item for item in folds]
    if not paired and all(_kinds(item) == {int} for item in items):
        items = [[np.setdiff1d(np.arange(n), item), item] for item in items]
    pairs = [_as_pair(item, as_meant) for item in items]
    every = np.concatenate([part for pair in pairs for part in pair])
    first = int(as_meant and n in every and 0 not in every)
    for stray in every[(every < first) | (every >= n + first)]:
        raise Failure(BAD_INDICES, f"returned the index {stray}, but the rows are 0 to {n - 1}")
    splits = Splits(n, [Split(train - first, valid - first) for train, valid in pairs])
    if as_meant and splits.is_swapped:
        return Splits(n, [Split(fold.scored, fold.trained) for fold in splits.folds])
    return splits


def _as_pair(item: Any, as_meant: bool) -> list[Ints]:
    if not isinstance(item, list) or len(item) != 2:
        happened = f"returned {kind_of(item)} where a pair of training and validation rows belongs"
        raise Failure(mistakes.WRONG_TYPE, happened)
    return [_as_indices(p.tolist() if isinstance(p, np.ndarray) else p, as_meant) for p in item]


def _kinds(part: Any) -> set[type]:
    return set(map(type, part)) if isinstance(part, list) else {object}


def _as_indices(part: Any, as_meant: bool) -> Ints:
    kinds = _kinds(part)
    if as_meant and kinds == {bool}:
        return np.flatnonzero(part)
    is_numbers = kinds <= ({int, float} if as_meant else {int})
    is_whole = is_numbers and all(abs(item) < 2**62 and item % 1 == 0 for item in part)
    require(is_whole, mistakes.WRONG_TYPE, "returned a pair that is not two arrays of integers")
    return np.array(part, dtype=np.int64)


def is_a_partition(splits: Splits) -> None:
    """As the rules say of an estimator's folds, in words for pairs that no model has met."""
    folds, times, rows = splits.folds, splits.times_scored, np.arange(splits.n)
    never, twice = rows[times == 0], rows[times > 1]
    absent = [np.setdiff1d(rows, np.r_[fold.trained, fold.scored]) for fold in folds]
    for mistake, marked, place in (
        (mistakes.SCORED_TRAINING_ROWS, [fold.leaked for fold in folds], "both parts of a pair"),
        (mistakes.ROWS_SCORED_TWICE, [twice] * len(folds), "more than one validation part"),
        (mistakes.ROWS_DROPPED, [never] * len(folds), "no validation part"),
        (mistakes.TRAINING_ROWS_MISSING, absent, "neither part of a pair"),
    ):
        happened = "put {count} of the {n} rows in " + place
        splits.forbid(marked, mistake, happened, f"The marked rows are in {place}.")
    rules.trains_on_the_rest(splits)


def are_k_even_folds(splits: Splits, k: int) -> None:
    rules.has_k_folds(splits, k)
    is_a_partition(splits)
    rules.has_even_folds(splits)


@check("kfold_indices")
def gives_pairs(student: Student, rng: Generator) -> None:
    """It returns a list of folds."""
    read_folds(student, n=20, k=4, seed=0)


@check("kfold_indices", points=2.5, after=gives_pairs, teaches=True)
def validates_every_row_once(student: Student, rng: Generator) -> Credit:
    """Every row validates in one pair, and trains in all the others."""
    splits = read_folds(student, n=20, k=4, seed=0, paired=True)
    if len(splits.folds) == 1:
        rules.has_k_folds(splits, 4)
    is_a_partition(splits)
    return Credit(figures=(splits.diagram(),))


@check("kfold_indices", points=1, after=gives_pairs)
def makes_k_even_folds(student: Student, rng: Generator) -> None:
    """There are k pairs of integer arrays, training rows first, also when k does not divide n."""
    splits = read_folds(student, n=23, k=4, seed=0, as_meant=False, paired=True)
    happened = "put the validation rows first in each pair"
    require(not splits.is_swapped, mistakes.PARTS_SWAPPED, happened, splits.diagram())
    are_k_even_folds(splits, 4)
