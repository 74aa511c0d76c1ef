"""The two questions whose rows depend on one another: in groups, or through time."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from foldlab.checks import (
    LOG_LOSS,
    Case,
    Credit,
    Failure,
    Loss,
    Mistake,
    Outcome,
    Rows,
    Split,
    Splits,
    Trial,
    cv_question,
    draw_seed,
    mistakes,
    require,
    rules,
)
from simulator.risk import Ints

GROUP_SPLIT = Mistake(
    "group_split",
    "A group on both sides",
    "Do you share out the rows among the folds, or the groups?",
)
GROUPS_IGNORED = Mistake(
    "groups_ignored", "Groups ignored", "Where does `groups` decide which fold a row is in?"
)
GROUPS_COUNT_EQUALLY = Mistake(
    "groups_count_equally",
    "A mean over groups",
    "Should a group of eight rows count as much as a group of two?",
)
TRAINED_ON_THE_FUTURE = Mistake(
    "trained_on_the_future",
    "Trained on the future",
    "Is every training row earlier than every scored row, in whatever order the rows arrive?",
)
TIMES_IGNORED = Mistake(
    "times_ignored",
    "Ordinary CV, with no regard to time",
    "Where does `times` decide which rows a model trains on, and which it scores?",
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


def knowing_the_slip(groups: Ints) -> Loss:
    """Log loss, which may be mistaken for a mean that counts each group alike."""

    def over_groups(fold: Outcome) -> float:
        _, group, sizes = np.unique(groups[fold.rows], return_inverse=True, return_counts=True)
        return float(np.mean(np.bincount(group, LOG_LOSS.of_rows(fold.y, fold.output)) / sizes))

    slip = GROUPS_COUNT_EQUALLY, Loss("mean over groups", LOG_LOSS.of_rows, of_fold=over_groups)
    return replace(LOG_LOSS, mistaken_for=(*LOG_LOSS.mistaken_for, slip))


def in_groups(sizes: Ints, k: int, rng: Generator, *, scattered: bool = False) -> Case:
    """Groups of these sizes, each with both labels. Unless scattered, one is in two pieces."""
    groups, rows = np.repeat(rng.permutation(len(sizes)), sizes), np.arange(sum(sizes))
    rows = rng.permutation(rows) if scattered else np.roll(rows, 1)
    data = Rows(rng.standard_normal((len(rows), 4)), rows % 2)
    note = "with each group's rows scattered" if scattered else ""
    loss = knowing_the_slip(groups[rows])
    return Case(data, groups=groups[rows], k=k, seed=draw_seed(rng), loss=loss, note=note)


def small_groups(n: int, k: int, rng: Generator) -> list[Case]:
    sizes = rng.integers(2, 6, n // 3 + 1)  # at first 21, which divide among 3 folds
    return [in_groups(sizes, k, rng), in_groups(sizes, k, rng, scattered=True)]


def keeps_groups_whole(trial: Trial) -> None:
    """No row is scored by a model that trained on its group."""
    rules.holds_out(trial)
    groups = trial.case["groups"]
    split = [f.scored[np.isin(groups[f.scored], groups[f.trained])] for f in trial.folds]
    if count := len(np.unique(groups[np.concatenate(split)])):
        happened = f"trained on and scored rows of the same group, for {count} of the groups"
        caption = "The marked rows were scored by a model that had trained on their group."
        mistake = GROUPS_IGNORED if trial.never_uses("groups") else GROUP_SPLIT
        raise Failure(mistake, happened, trial.diagram(split, caption))


GROUPED = cv_question(
    "grouped_cv_error",
    points=6.5,
    case=small_groups,
    teaches=keeps_groups_whole,
    seeded=rules.repeatable,
    unrepaired=[GROUPS_IGNORED],
    rows=62,
)


def at_times(times: NDArray[Any], k: int, rng: Generator) -> Case:
    """Shuffled rows at these rising times. Any three in succession hold both labels."""
    places = rng.permutation(len(times))
    data = Rows(rng.standard_normal((len(times), 4)), places // 2 % 2)
    return Case(data, times=times[places], k=k)


def in_time_order(trial: Trial) -> Splits:
    places = trial.case["times"].argsort().argsort()
    folds = [Split(places[fold.trained], places[fold.scored]) for fold in trial.folds]
    return Splits(trial.n, sorted(folds, key=lambda fold: fold.scored.min()))


def trains_on_the_past(trial: Trial) -> Credit:
    """Each model trains only on rows that are earlier than those that it scores."""
    splits = in_time_order(trial)
    rules.holds_out(splits)
    late = [fold.trained[fold.trained > fold.scored.min()] for fold in splits.folds]
    caption = f"{IN_TIME_ORDER} The marked ones came after a row that their model scored."
    happened = "trained on rows that are later than rows that it scored"
    is_scattered = all(np.ptp(fold.scored) >= len(fold.scored) for fold in splits.folds)
    is_plain_cv = is_scattered and (splits.times_scored == 1).all()
    mistake = TIMES_IGNORED if is_plain_cv else TRAINED_ON_THE_FUTURE
    splits.forbid(late, mistake, happened, caption)
    return Credit(figures=(splits.diagram(caption=IN_TIME_ORDER),))


def scores_the_last_k_blocks(trial: Trial) -> None:
    """Each of the last k blocks is scored once, by a model that trained on all earlier rows."""
    trains_on_the_past(trial)
    splits, k = in_time_order(trial), trial.case["k"]
    rules.has_k_folds(splits, k)
    first = int(splits.folds[0].scored.min())
    times = splits.times_scored[first:]
    twice, never = (first + np.flatnonzero(faulty) for faulty in (times > 1, times == 0))
    caption = f"{IN_TIME_ORDER} Those rows are marked."
    happened = "scored {count} of the rows more than once"
    splits.forbid([twice] * k, mistakes.ROWS_SCORED_TWICE, happened, caption)
    happened = "never scored {count} of the rows, which came after the first block"
    splits.forbid([never] * k, mistakes.ROWS_DROPPED, happened, caption)
    unused = [np.setdiff1d(np.arange(fold.scored.min()), fold.trained) for fold in splits.folds]
    caption = f"{IN_TIME_ORDER} The marked ones are earlier, and were not trained on."
    happened = "left {most} of the earlier rows out of a training set"
    splits.forbid(unused, PAST_LEFT_OUT, happened, caption)
    once = all(len(fold.trained) == fold.scored.min() for fold in splits.folds)
    require(once, mistakes.TRAINING_ROWS_REPEATED, "put rows into a training set more than once")
    sizes = [first, *(len(fold.scored) for fold in splits.folds)]
    figure = splits.diagram(caption=IN_TIME_ORDER)
    require(max(sizes) - min(sizes) <= k, UNEVEN_BLOCKS, f"cut blocks of {sizes} rows", figure)


FORWARD = cv_question(
    "forward_cv_error",
    points=6,
    case=lambda n, k, rng: at_times(np.arange(n) / n, k, rng),
    teaches=trains_on_the_past,
    also=scores_the_last_k_blocks,
    seeded=None,
    unrepaired=[TIMES_IGNORED],
)
