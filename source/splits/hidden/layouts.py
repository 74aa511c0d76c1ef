"""The same rules on data laid out otherwise, and the use of the seed."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from foldlab.checks import (
    Mistake,
    Recorder,
    Rows,
    Student,
    check,
    draw_seed,
    errors_mean,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from foldlab.checks.seeding import is_seeded

from ..public import columns, forward, grouped, oversampled, weighted

GROUP_IDS_ASSUMED = Mistake(
    "group_ids_assumed",
    "Works only for ids 0, 1, 2, ...",
    "Does your code do anything with a group's id other than compare it with other ids?",
)
EMPTY_FOLD = Mistake(
    "empty_fold", "A fold with no group", "With as few groups as folds, does every fold get one?"
)
MISSING_VALUES = Mistake(
    "missing_values",
    "Rows with missing values not scored",
    "Can two columns' errors be compared if they were measured on different rows?",
)
GAPS_FILLED = Mistake(
    "gaps_filled", "Missing values filled in", "Could a gap itself give the label away?"
)


@check("grouped_cv_error", points=2, after=grouped.averages_the_folds)
def takes_any_groups(student: Student, rng: Generator) -> None:
    """Groups stay whole when they are scattered or few, and their ids are large or are text."""
    data, numbers = grouped.grouped_rows(70, rng)
    order = rng.permutation(len(data))
    data, numbers = Rows(data.X[order], data.y[order]), numbers[order]
    layouts = (
        ("scattered groups", numbers, 5),
        ("group ids like 125060", 125_000 + 60 * numbers, 3),
        ("group ids like `'p17'`", np.array([f"p{number}" for number in numbers]), 2),
    )
    for words, groups, k in layouts:
        mistake = mistakes.ERROR if groups is numbers else GROUP_IDS_ASSUMED
        with errors_mean(mistake, f"with {words}"):
            traced = grouped.trace_grouped(student, data, groups, k, draw_seed(rng))
        student.last_call += f" with {words}"
        grouped.is_grouped_k_fold(traced, groups, k)
        rules.returns_the_loss(traced)
    for sizes in ([10, 10, 10, 12, 12, 14, 16, 60], [12] * 9):
        _fills_every_fold(student, sizes, rng)
    data, groups = traceable_rows(72, rng), np.arange(72) // 12
    data.y[:12] = 0
    lopsided = partial(grouped.trace_grouped, student, data, groups, 6, draw_seed(rng))
    rules.drops_no_fold(lopsided, 6, "with a group whose labels are all 0")


def _fills_every_fold(student: Student, sizes: list[int], rng: Generator) -> None:
    """A fold drawn for each group, or cuts at equal counts of rows, would leave a fold empty."""
    k, words = 8, f"with {len(sizes)} groups"
    groups = np.repeat(np.arange(len(sizes)), rng.permutation(sizes))
    data = Rows(rng.standard_normal((len(groups), 4)), np.arange(len(groups)) % 2)
    with errors_mean(EMPTY_FOLD, words):
        traced = grouped.trace_grouped(student, data, groups, k, draw_seed(rng))
    student.last_call += f" {words}"
    require(len(traced.folds) >= k, EMPTY_FOLD, f"scored only {len(traced.folds)} folds")
    if len(sizes) == k:  # else some folds recur in a second CV that is only printed, and some not
        grouped.is_grouped_k_fold(traced, groups, k)
        rules.returns_the_loss(traced)


@check("grouped_cv_error", points=0.5, after=grouped.keeps_groups_whole)
def repeats_itself(student: Student, rng: Generator) -> None:
    """The same seed gives the same folds."""
    data, groups = grouped.grouped_rows(40, rng)
    for seed in (0, draw_seed(rng)):
        first, again = (grouped.trace_grouped(student, data, groups, 2, seed) for _ in range(2))
        happened = "made other folds when it was called again with the same seed"
        require(first.grouping == again.grouping, mistakes.SEED_IGNORED, happened)


@check("forward_cv_error", points=2, after=forward.averages_the_blocks)
def takes_any_times(student: Student, rng: Generator) -> None:
    """It moves forward through uneven times and whole-number timestamps, for any k."""
    for n, k, start, gaps in (
        (131, 5, -40.0, np.geomspace(0.01, 5, 131)),
        (83, 2, 1_700_000_000, rng.integers(1, 50, 83)),
        (41, 3, 0.0, rng.uniform(0.5, 2, 41)),
        (48, 3, 0.0, rng.uniform(0.5, 2, 48)),
    ):
        data, places = forward.timed_rows(n, rng)
        traced = forward.trace_forward(student, data, (start + gaps.cumsum())[places], k)
        student.last_call += " with unevenly spaced times"
        forward.moves_forward(traced, places, k)
        rules.returns_the_loss(traced)
    data, places = forward.timed_rows(60, rng)
    data.y[places >= 40] = 0
    lopsided = partial(forward.trace_forward, student, data, places / 60, 3)
    rules.drops_no_fold(lopsided, 3, "with a last block whose labels are all 0")


@check("oversampled_cv_error", points=1.5, after=oversampled.averages_the_folds)
def takes_any_rare_rows(student: Student, rng: Generator) -> None:
    """It also holds for a rarer label, another k, and a file sorted by label."""
    data = _sorted_by_label(oversampled.rare_rows(503, 64, rng))
    traced = oversampled.trace_oversampled(student, data, 5, draw_seed(rng))
    rules.is_shuffled(traced)
    oversampled.oversamples_inside_the_folds(traced, 5)
    rules.returns_the_loss(traced)
    data = oversampled.rare_rows(90, 5, rng)
    lopsided = partial(oversampled.trace_oversampled, student, data, 6, draw_seed(rng))
    rules.drops_no_fold(lopsided, 6, "with only 5 rare rows")


@check("oversampled_cv_error", points=0.5, after=oversampled.copies_training_rows_only)
def seeds_the_folds_and_the_copies(student: Student, rng: Generator) -> None:
    """The seed decides the folds and the copies."""
    data = oversampled.rare_rows(120, 30, rng)
    is_seeded(lambda seed: oversampled.trace_oversampled(student, data, 2, seed), draw_seed(rng))


@check("weighted_cv_error", points=1.5, after=weighted.weights_the_losses)
def takes_any_weights(student: Student, rng: Generator) -> None:
    """It also holds when every row has its own weight, one is huge, or they add up to 1."""
    for n, k, total, heaviest in ((153, 5, 1.0, 10), (71, 2, 900.0, 100)):
        weights = rng.lognormal(size=n)
        weights[rng.integers(n)] = heaviest
        weights *= total / weights.sum()
        data = traceable_rows(n, rng, columns=3)
        traced = weighted.trace_weighted(student, data, weights, k, draw_seed(rng))
        weighted.fits_without_weights(traced, k)
        weighted.returns_the_weighted_loss(traced)


@check("weighted_cv_error", points=0.5, after=weighted.cross_validates_the_plain_model)
def seeds_the_weighted_folds(student: Student, rng: Generator) -> None:
    """The folds are shuffled, and the seed decides how."""
    data, weights = traceable_rows(60, rng), rng.choice([0.5, 8.5], 60)
    is_seeded(lambda seed: weighted.trace_weighted(student, data, weights, 2, seed), draw_seed(rng))


@check("column_cv_errors", points=1, after=columns.lists_the_errors_in_order)
def takes_any_table(student: Student, rng: Generator) -> None:
    """It also holds for other widths, another k, whole numbers and missing values."""
    integers: NDArray[Any] = rng.permutation(182).reshape(91, 2)
    counts = Rows(integers, traceable_rows(91, rng).y)
    wide, narrow = traceable_rows(61, rng, columns=12), traceable_rows(122, rng, columns=1)
    for data, k in ((wide, 2), (narrow, 4), (counts, 3)):
        traces = columns.trace_columns(student, data, k, draw_seed(rng))
        if data is counts:
            student.last_call += " of integers"
        for traced in traces:
            rules.is_k_fold(traced, k)
        columns.returns_each_loss(traces)
    _keeps_rows_with_missing_values(student, rng)


def _keeps_rows_with_missing_values(student: Student, rng: Generator) -> None:
    """Such rows cannot be told apart, so they are only counted."""
    data, words = traceable_rows(6000, rng, columns=1), "with 8 missing values"
    data.X[:8] = np.nan
    with errors_mean(MISSING_VALUES, words):
        run = student.call(model=Recorder(), X=data.X, y=data.y, k=2, seed=draw_seed(rng))
        columns.errors_of(run, 1)
    scored = sum(len(asked.X) for fit in run.fits for asked in fit.predictions)
    mistake = MISSING_VALUES if scored >= len(data) - 8 else mistakes.ROWS_DROPPED
    require(scored >= len(data), mistake, f"{words} scored only {scored} rows")
    gaps = any(np.isnan(fit.X).any() for fit in run.fits)
    require(gaps, GAPS_FILLED, f"{words} filled them in before the model saw them")


@check("column_cv_errors", points=0.5, after=columns.cross_validates_each_column)
def seeds_the_columns_folds(student: Student, rng: Generator) -> None:
    """The folds are shuffled, and the seed decides how."""
    data = traceable_rows(60, rng, columns=2)
    is_seeded(lambda seed: columns.trace_columns(student, data, 2, seed)[-1], draw_seed(rng))


def _sorted_by_label(data: Rows) -> Rows:
    order = np.argsort(data.y)
    return Rows(data.X[order], data.y[order])
