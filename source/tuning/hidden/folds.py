"""Nested CV and early stopping on other sizes, and their use of the seed."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Fingerprint,
    Mistake,
    Rows,
    Student,
    check,
    draw_seed,
    may_fail,
    require,
    rules,
    traceable_rows,
)
from foldlab.checks.seeding import is_seeded
from simulator.learners import LinearOdds

from ..public import nested, stopping

STOP_ROWS_IN_ORDER = Mistake(
    "stop_rows_in_order",
    "Stop rows not random",
    "Which training rows would you stop on if the file were sorted by label?",
)


@check("nested_cv_error", points=2, after=nested.scores_each_winner)
def nests_any_search(student: Student, rng: Generator) -> None:
    """It also holds for more candidates, for a single one, for near ties and for another k."""
    # Many close contests, so that a wrong rule for the winner cannot agree with all of them.
    for n, count, k in ((163, 4, 4), (121, 6, 2), (125, 5, 2), (102, 1, 2)):
        search = nested.run_search(student, traceable_rows(n, rng), count, k, draw_seed(rng))
        outer = search.outer()
        rules.is_k_fold(outer, k)
        if count > 1:  # a single candidate needs no contest
            search.searches_inside(outer)
            search.scores_the_winners(outer)
        rules.returns_the_loss(outer)
    _decides_near_ties(student, rng)
    # Both do far worse than a coin toss, which a search that starts from a guess may never beat.
    poor = [Fingerprint(reach=0.001, centre=centre) for centre in (0.003, 0.02)]
    _chooses_among(student, traceable_rows(140, rng), poor, 2, rng)
    # Where 1s are rare, the first has the better accuracy and squared error, and the worse loss.
    rare = Rows(rng.standard_normal((400, 4)), rng.permutation(np.arange(400) < 76).astype(int))
    _chooses_among(student, rare, [poor[0], Fingerprint(reach=0.05)], 2, rng)


def _decides_near_ties(student: Student, rng: Generator) -> None:
    """Timid fits of a plain signal, whose errors fall by about 0.001 from one to the next."""
    X = rng.standard_normal((180, 4))
    data = Rows(X, (X[:, 0] > np.median(X[:, 0])).astype(int))
    learners = [LinearOdds(penalty=50_000 / step) for step in (2, 3, 1)]
    _chooses_among(student, data, learners, 3, rng)


def _chooses_among(
    student: Student, data: Rows, learners: Sequence[object], k: int, rng: Generator
) -> None:
    search = nested.search_among(student, data, learners, k, draw_seed(rng))
    outer = search.outer()
    search.searches_inside(outer)
    search.scores_the_winners(outer)


@check("nested_cv_error", points=0.5, after=nested.searches_inside_each_fold)
def seeds_the_search(student: Student, rng: Generator) -> None:
    """The outer folds are shuffled, and one seed gives one result."""
    data = traceable_rows(100, rng)
    is_seeded(lambda seed: nested.run_search(student, data, 2, 2, seed).outer(), draw_seed(rng))


@check("early_stopping_cv_error", points=1.5, after=stopping.averages_the_folds)
def stops_on_any_share(student: Student, rng: Generator) -> None:
    """It also holds for another share and another k, and the stop rows are drawn at random."""
    for n, share, k in ((153, 0.6, 5), (301, 0.1, 2), (163, 0.35, 3)):
        data = traceable_rows(n, rng, columns=3)
        traced = stopping.trace_stopping(student, data, share, k, draw_seed(rng))
        splits = stopping.stops_on_rows_of_its_own(traced, share, k)
        rules.returns_the_loss(traced)
        for fold, both in zip(traced.folds, splits.folds, strict=True):
            training, stop = np.sort(both.trained), stopping.stop_rows(fold, data)
            # In a block or at even steps, the gaps take few values; by chance, under 1 in 10⁶.
            gaps = np.diff(np.flatnonzero(np.isin(training, stop)))
            in_order = np.ptp(gaps) <= 1 or np.count_nonzero(gaps > 1) <= 1
            require(not in_order, STOP_ROWS_IN_ORDER, "took its stop rows in file order")
    with may_fail():  # so few stop rows may all have one label
        traced = stopping.trace_stopping(student, traceable_rows(80, rng), 0.15, 2, draw_seed(rng))
        stopping.stops_on_rows_of_its_own(traced, 0.15, 2)


@check("early_stopping_cv_error", points=0.5, after=stopping.keeps_three_parts_apart)
def seeds_the_folds_and_the_stop_rows(student: Student, rng: Generator) -> None:
    """The seed decides the folds and the stop rows."""
    data = traceable_rows(60, rng)
    is_seeded(lambda seed: stopping.trace_stopping(student, data, 0.2, 2, seed), draw_seed(rng))
