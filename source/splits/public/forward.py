"""Public checks of `forward_cv_error`."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from foldlab.checks import (
    Credit,
    Failure,
    Mistake,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    mistakes,
    require,
    rules,
    trace,
)
from foldlab.checks.narrowing import reread, scoring_only
from foldlab.checks.splits import Split, Splits
from foldlab.checks.trace import rounds_of
from simulator.risk import Ints

TRAINED_ON_THE_FUTURE = Mistake(
    "trained_on_the_future",
    "Trained on the future",
    "Is every training row earlier than every scored row, in whatever order the rows arrive?",
)
PAST_LEFT_OUT = Mistake(
    "past_left_out",
    "Earlier rows left out",
    "When a block is scored, which of the blocks before it does the model train on?",
)
UNEVEN_BLOCKS = Mistake(
    "uneven_blocks",
    "Uneven blocks",
    "Do your k + 1 blocks hold equal numbers of rows, also when the times are unevenly spaced?",
)
IN_TIME_ORDER = "Rows are drawn in time order."


def timed_rows(n: int, rng: Generator) -> tuple[Rows, Ints]:
    """Shuffled rows, and each one's place in time. Any three in succession hold both labels."""
    places = rng.permutation(n)
    return Rows(rng.standard_normal((n, 4)), places // 2 % 2), places


def trace_forward(student: Student, data: Rows, times: NDArray[Any], k: int) -> Trace:
    run = student.call(model=Recorder(), X=data.X, y=data.y, times=times, k=k)
    traced = trace(run, data)
    # A model may be asked about all later rows, and scored on those that the next one adds.
    folds = sorted(rounds_of(run, data)[0], key=lambda fold: len(fold.trained))
    blocks = [scoring_only(fold, later.trained) for fold, later in pairwise(folds)]
    return reread(traced, [*blocks, folds[-1]])


def moves_forward(traced: Trace, places: Ints, k: int) -> Splits:
    """Judges the splits, and returns them with the rows renumbered in time order."""
    folds = [Split(places[fold.trained], places[fold.scored]) for fold in traced.folds]
    splits = Splits(traced.n, sorted(folds, key=lambda fold: fold.scored.min()))
    rules.holds_out(splits)
    late = [fold.trained[fold.trained > fold.scored.min()] for fold in splits.folds]
    if any(map(len, late)):
        caption = f"{IN_TIME_ORDER} The marked ones came after a row that their model scored."
        happened = "trained on rows that are later than rows that it scored"
        raise Failure(TRAINED_ON_THE_FUTURE, happened, splits.diagram(late, caption))
    rules.has_k_folds(splits, k)
    _uses_the_whole_past(splits)
    _scores_even_blocks(splits, k)
    return splits


def _uses_the_whole_past(splits: Splits) -> None:
    unused = [np.setdiff1d(np.arange(fold.scored.min()), fold.trained) for fold in splits.folds]
    if most := max(map(len, unused)):
        caption = f"{IN_TIME_ORDER} The marked ones are earlier, and were not trained on."
        happened = f"left {most} of the earlier rows out of a training set"
        raise Failure(PAST_LEFT_OUT, happened, splits.diagram(unused, caption))
    once = all(len(fold.trained) == fold.scored.min() for fold in splits.folds)
    require(once, mistakes.TRAINING_ROWS_REPEATED, "put rows into a training set more than once")


def _scores_even_blocks(splits: Splits, k: int) -> None:
    first = int(splits.folds[0].scored.min())
    times = splits.times_scored[first:]
    for faulty, mistake, what in (
        (times > 1, mistakes.ROWS_SCORED_TWICE, "scored more than once"),
        (times == 0, mistakes.ROWS_DROPPED, "never scored"),
    ):
        rows = first + np.flatnonzero(faulty)
        figure = splits.diagram([rows] * k, f"{IN_TIME_ORDER} The marked ones were {what}.")
        happened = f"left {len(rows)} of the rows after the first block {what}"
        require(not len(rows), mistake, happened, figure)
    sizes = [first, *(len(fold.scored) for fold in splits.folds)]
    figure = splits.diagram(caption=IN_TIME_ORDER)
    require(max(sizes) - min(sizes) <= k, UNEVEN_BLOCKS, f"cut blocks of {sizes} rows", figure)


@check("forward_cv_error")
def scores_the_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    data, places = timed_rows(60, rng)
    trace_forward(student, data, places / 60, k=2)


@check("forward_cv_error", points=2, after=scores_the_model)
def predicts_each_block_from_its_past(student: Student, rng: Generator) -> Credit:
    """Each of the last k blocks is scored by a model that trained on all earlier rows."""
    data, places = timed_rows(62, rng)
    splits = moves_forward(trace_forward(student, data, places / 62, k=3), places, 3)
    return Credit(figures=(splits.diagram(caption=IN_TIME_ORDER),))


@check("forward_cv_error", points=1, after=predicts_each_block_from_its_past)
def averages_the_blocks(student: Student, rng: Generator) -> None:
    """The result is the mean log loss over those blocks."""
    data, places = timed_rows(75, rng)
    rules.returns_the_loss(trace_forward(student, data, places / 75, k=4))
