"""The two questions whose fault is in the file: it repeats its records, or is sorted by label."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    UNKNOWN,
    Case,
    Failure,
    Fold,
    Mistake,
    Rows,
    Run,
    Split,
    Splits,
    Trace,
    Trial,
    cv_question,
    draw_seed,
    may_fail,
    require,
    rules,
    traceable_rows,
)

COPIES_SPLIT = Mistake(
    "copies_split",
    "Copies on both sides",
    "How does your code find all of a record's copies, however many and wherever they are?",
)
RECORDS_MERGED = Mistake(
    "records_merged",
    "Different records taken for copies",
    "What exactly must two rows share before your code calls them copies?",
)
FAMILY = 36  # similar records: too many for one of five folds of 132
FOLDS_FOLLOW_LABELS = Mistake(
    "folds_follow_labels",
    "Folds follow the labels",
    "What decides which fold a row lands in, and what else does that say about the row?",
)
FEWEST_ROWS = 14  # a smaller fold may hold one label by chance


class Copies(Case):
    """The answer gets the file, and its folds are read as lists of records."""

    def __init__(self, n: int, k: int, rng: Generator, most: int = 3) -> None:
        self.records, self.copies = traceable_rows(n, rng), 1 + np.arange(n) // 2 % most
        rows = rng.permutation(np.repeat(np.arange(n), self.copies))
        super().__init__(Rows(self.records.X[rows], self.records.y[rows]), k=k, seed=draw_seed(rng))

    def read(self, run: Run) -> Trace:
        """However often a record was predicted, the loss may count it once or for each copy."""
        traced = Case(self.records, **self.others).read(run)
        for each_copy in (False, True) if traced.fault else ():
            folds = [self._recounted(fold, each_copy) for fold in traced.folds]
            if (recounted := replace(traced, folds=folds, fault=None)).is_exact:
                return recounted
        return traced

    def _recounted(self, fold: Fold, each_copy: bool) -> Fold:
        records, first = np.unique(fold.scored, return_index=True)
        return fold.only(np.repeat(first, self.copies[records] if each_copy else 1))


def keeps_copies_together(trial: Trial) -> None:
    """No record is scored by a model that trained on a copy of it."""
    if any(len(fold.trained) < len(trial.case.data) for fold in trial.folds):
        happened = "scored {count} of the {n} records with a model that had seen a copy"
        caption = "Each column is a record. The marked ones were on both sides of a split."
        trial.forbid([fold.leaked for fold in trial.folds], COPIES_SPLIT, happened, caption)
    rules.holds_out(trial)


def scores_every_record(trial: Trial) -> None:
    """Every record is scored in one of k folds, by a model that trained on the rest."""
    keeps_copies_together(trial)
    folds = [Split(np.unique(fold.trained), np.unique(fold.scored)) for fold in trial.folds]
    try:
        rules.trains_on_the_larger_part(Splits(trial.n, folds))
        rules.is_k_fold(Splits(trial.n, folds), trial.case["k"])
    except Failure as failure:
        failure.happened = failure.happened.replace(" row", " record")  # as they were counted
        raise


def compares_whole_rows(trial: Trial) -> None:
    """Only rows that are exactly equal count as copies."""
    X = np.round(trial.rng.standard_normal((132, 14)) * 1024) / 1024  # these add up exactly
    last, digit, order = np.arange(3 * FAMILY).reshape(3, FAMILY)
    X[last] = X[last[0]]
    X[last, -1] = 1e-8 * np.arange(1, FAMILY + 1)
    X[digit] = X[digit[0]] * (1 + 1e-12 * np.arange(FAMILY))[:, None]
    X[order] = trial.rng.permuted(np.tile(np.arange(14) / 8, (FAMILY, 1)), axis=1)
    data = Rows(X, (np.arange(132) % 6 != 3).astype(int))
    data.y[last] ^= 1
    data.y[3 * FAMILY :] = np.arange(132 - 3 * FAMILY) % 2
    with may_fail():
        fits = Case(data, k=5, seed=trial.case["seed"]).call(trial.student).fits
        # No fold can hold a whole family, so every model trains on some of it unless it was merged.
        for family, how in (
            (last, "that differ only slightly, in the last column,"),
            (digit, "that differ only in the twelfth digit"),
            (order, "that hold the same numbers in another order"),
        ):
            for fit in fits:
                rows, label = data.find(fit.X), data.y[family[0]]
                is_a_fold = UNKNOWN not in rows and np.count_nonzero(rows >= 3 * FAMILY) >= 14
                has_some = (np.isin(rows, family) & (fit.y == label)).any()
                require(has_some or not is_a_fold, RECORDS_MERGED, f"took records {how} for copies")


def seeded_unless_grouped(trial: Trial) -> None:
    """The same seed gives the same folds and, if copies are dropped, another seed other folds."""
    if any(len(np.unique(fold.trained)) < len(fold.trained) for fold in trial.folds):
        rules.repeatable(trial)
    else:
        rules.follows_the_seed(lambda s: trial.again(seed=s, pinned=False), draw_seed(trial.rng))


DUPLICATES = cv_question(
    "duplicates_cv_error",
    points=5,
    case=Copies,
    teaches=keeps_copies_together,
    also=[scores_every_record, compares_whole_rows],
    seeded=seeded_unless_grouped,
    unrepaired=[COPIES_SPLIT],
)


def sorted_both_ways(n: int, k: int, rng: Generator) -> list[Case]:
    X, y = traceable_rows(n, rng).X, (np.arange(n) >= n // 2).astype(int)
    return [Case(Rows(X, labels), k=k, seed=draw_seed(rng)) for labels in (y, 1 - y)]


def mixes_the_labels(trial: Trial) -> None:
    """Each fold holds both labels, as new data would."""
    rules.holds_out(trial)
    ones, n = trial.data.y.sum(), trial.n
    if any(ones - fold.fit.y.sum() in (0, n - len(fold.trained)) for fold in trial.folds):
        rules.keeps_labels(trial)  # `X` may have been shuffled while `y` stayed sorted
    sides = [fold.scored for fold in trial.folds]
    pure = [len(rows) >= FEWEST_ROWS and np.ptp(trial.data.y[rows]) == 0 for rows in sides]
    marks = [rows if is_pure else rows[:0] for rows, is_pure in zip(sides, pure, strict=True)]
    happened = (
        f"made {sum(pure)} of its {len(pure)} folds from one label alone, "
        "although the file holds both about equally often"
    )
    caption = "The marked folds look nothing like new data."
    trial.forbid(marks, FOLDS_FOLLOW_LABELS, happened, caption)


def shuffles(trial: Trial) -> None:
    """The rows are shuffled, since a file can be in order without its labels showing it."""
    rules.is_shuffled(trial, trial.data.y)


SORTED = cv_question(
    "sorted_cv_error",
    points=5,
    case=sorted_both_ways,
    teaches=mixes_the_labels,
    also=[rules.k_fold, shuffles],
    unrepaired=[FOLDS_FOLLOW_LABELS],
    rows=72,
)
