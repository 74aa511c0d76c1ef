"""Public checks of `grouped_cv_error`."""

from dataclasses import replace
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
    rules,
    trace,
)
from foldlab.checks.formulas import Fault, agrees
from foldlab.checks.trace import rounds_of
from simulator.risk import Ints

GROUP_SPLIT = Mistake(
    "group_split",
    "A group on both sides",
    "Do you share out the rows among the folds, or the groups?",
)
GROUPS_COUNT_EQUALLY = Mistake(
    "groups_count_equally",
    "A mean over groups",
    "Should a group of eight rows count as much as a group of two?",
)


def grouped_rows(count: int, rng: Generator) -> tuple[Rows, Ints]:
    """`count` groups of 2 to 5 rows, one after another. Each holds both labels."""
    groups = np.repeat(np.arange(count), rng.integers(2, 6, count))
    return Rows(rng.standard_normal((len(groups), 4)), np.arange(len(groups)) % 2), groups


def trace_grouped(student: Student, data: Rows, groups: NDArray[Any], k: int, seed: int) -> Trace:
    run = student.call(model=Recorder(), X=data.X, y=data.y, groups=groups, k=k, seed=seed)
    traced = trace(run, data)
    if traced.fault or len(traced.folds) > k:  # groups that are predicted singly look like folds
        fault = Fault(GROUPS_COUNT_EQUALLY, "the mean of the groups' losses")
        by_fit = replace(traced, folds=rounds_of(run, data)[0], fault=fault)
        if any(agrees(traced.value, mean) for mean in _means_over_groups(by_fit, groups)):
            return by_fit
    return traced


def _means_over_groups(traced: Trace, groups: NDArray[Any]) -> list[float]:
    """Over all groups at once, and fold by fold."""
    means = [
        [fold.losses[groups[fold.scored] == group].mean() for group in set(groups[fold.scored])]
        for fold in traced.folds
    ]
    return [np.concatenate(means).mean(), float(np.mean([np.mean(fold) for fold in means]))]


def is_grouped_k_fold(traced: Trace, groups: NDArray[Any], k: int) -> None:
    rules.holds_out(traced)
    split = [f.scored[np.isin(groups[f.scored], groups[f.trained])] for f in traced.folds]
    if count := len(np.unique(groups[np.concatenate(split)])):
        happened = f"trained on and scored rows of the same group, for {count} of the groups"
        caption = "The marked rows were scored by a model that had trained on their group."
        raise Failure(GROUP_SPLIT, happened, traced.diagram(split, caption))
    rules.is_k_fold(traced, k)


@check("grouped_cv_error")
def scores_the_model(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_grouped(student, *grouped_rows(30, rng), k=2, seed=0)


@check("grouped_cv_error", points=2, after=scores_the_model)
def keeps_groups_whole(student: Student, rng: Generator) -> Credit:
    """Every row is scored once, by a model that trained on all the other folds' groups."""
    data, groups = grouped_rows(22, rng)
    groups = rng.permutation(22)[groups]
    order = np.roll(np.arange(len(data)), 1)  # so that one group is in two pieces
    data, groups = Rows(data.X[order], data.y[order]), groups[order]
    traced = trace_grouped(student, data, groups, k=3, seed=0)
    is_grouped_k_fold(traced, groups, 3)
    return Credit(figures=(traced.diagram(),))


@check("grouped_cv_error", points=1, after=keeps_groups_whole)
def averages_the_folds(student: Student, rng: Generator) -> None:
    """The result is the mean log loss over those folds."""
    rules.returns_the_loss(trace_grouped(student, *grouped_rows(50, rng), k=4, seed=1))
