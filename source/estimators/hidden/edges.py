"""Other sizes, seeds and corner cases than the public checks use."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Failure,
    Fingerprint,
    Mistake,
    Recorder,
    Rows,
    Student,
    check,
    draw_seed,
    errors_mean,
    may_fail,
    mistakes,
    require,
    rules,
    trace,
    traceable_rows,
)

from ..public.cv_error import averages_the_folds, holds_out_every_row_once, scores_folds, trace_cv
from ..public.expected_log_loss import is_the_expected_loss, judge_loss, stays_finite
from ..public.kfold_indices import gives_pairs, is_a_partition, read_folds, validates_every_row_once
from ..public.training_error import fits_and_scores_all, scores_its_model, trace_training
from ..public.validation_error import (
    holds_out_the_fraction,
    is_one_holdout,
    scores_a_holdout,
    trace_holdout,
)

COARSE_CLIP = Mistake(
    "coarse_clip", "Clipped too much", "How close to 0 and 1 may q get before you change it?"
)
WRONG_AT_THE_EDGE = Mistake(
    "wrong_at_the_edge",
    "Wrong where q is 0 or 1",
    "What should a prediction cost that is certain and right? And certain and wrong?",
)
FAILS_LEAVE_ONE_OUT = Mistake(
    "fails_leave_one_out", "Fails for a large k", "What does your splitter need that one row lacks?"
)
SHUFFLES = 90  # a true shuffle keeps some pair apart in all of them less than once in 10⁹
BOLD = 0.499  # the reach of a model whose probabilities come within 0.001 of 0 and 1


@check("expected_log_loss", points=1, after=is_the_expected_loss)
def holds_for_any_probabilities(student: Student, rng: Generator) -> None:
    """It is right for many rows, for one row, and where p is a 0/1 label."""
    judge_loss(student, rng.uniform(0.05, 0.95, 200), rng.uniform(0.05, 0.95, 200))
    judge_loss(student, rng.uniform(0.05, 0.95, 1), rng.uniform(0.2, 0.8, 1))
    judge_loss(student, rng.permutation(np.arange(9) % 2.0), rng.uniform(0.1, 0.9, 9))


@check("expected_log_loss", points=0.5, after=[is_the_expected_loss, stays_finite])
def punishes_confident_misses(student: Student, rng: Generator) -> None:
    """A confident prediction costs nothing if it is right, and a lot if it is wrong."""

    def loss(p: float, q: float) -> float:
        return student.call(p=np.array([p, p]), q=np.array([q, q])).number()

    nearly = 1e-4
    cost = -np.log(nearly)
    for label in (0.0, 1.0):
        missed = loss(label, abs(1 - label - nearly))
        require(
            abs(missed / cost - 1) < 0.02, COARSE_CLIP, f"returned {missed:.3f}, not {cost:.3f}"
        )
        hit = loss(label, label)
        require(abs(hit) < 2 * nearly, WRONG_AT_THE_EDGE, f"returned {hit:.4g}")
        worst = loss(label, 1 - label)
        require(worst > 0.98 * cost, WRONG_AT_THE_EDGE, f"returned only {worst:.4g}")


def _charges_confident_misses(student: Student, rng: Generator, **settings: float) -> None:
    """For an answer that is right for a timid model. It has the room that the loss itself has."""
    data, model = traceable_rows(601, rng), Recorder(Fingerprint(reach=BOLD))
    run = student.call(model=model, X=data.X, y=data.y, **settings)
    traced = trace(run, data, single="k" not in settings)
    happened = (
        f"returned {traced.value:.4f} for a model whose probabilities run from 0.001 to 0.999. "
        f"Its own splits give {traced.right_value:.4f}"
    )
    require(abs(traced.value / traced.right_value - 1) < 0.02, COARSE_CLIP, happened)


@check("training_error", points=0.5, after=scores_its_model)
def trains_on_other_data(student: Student, rng: Generator) -> None:
    """It is right for a table of another shape, and for a confident model."""
    traced = trace_training(student, traceable_rows(1217, rng, columns=13))
    fits_and_scores_all(traced)
    rules.returns_the_loss(traced)
    _charges_confident_misses(student, rng)


@check("validation_error", points=1, after=holds_out_the_fraction)
def holds_out_any_fraction(student: Student, rng: Generator) -> None:
    """It is right for other fractions and numbers of rows, and for a confident model."""
    for n, fraction in ((613, 0.125), (47, 0.75), (200, 0.45)):
        traced = trace_holdout(student, traceable_rows(n, rng, 7), fraction, draw_seed(rng))
        is_one_holdout(traced, fraction)
        rules.returns_the_loss(traced)
    with may_fail():  # so few rows may all have one label
        is_one_holdout(trace_holdout(student, traceable_rows(60, rng), 0.1, draw_seed(rng)), 0.1)
    _charges_confident_misses(student, rng, valid_fraction=0.7, seed=draw_seed(rng))


@check("validation_error", points=1, after=scores_a_holdout)
def holdout_is_random(student: Student, rng: Generator) -> None:
    """The holdout is drawn at random, and the seed decides it."""
    data, seed = traceable_rows(80, rng), draw_seed(rng)
    traced = trace_holdout(student, data, 0.4, seed)
    rules.holds_out(traced)
    rules.is_shuffled(traced, data.y)
    rules.follows_the_seed(lambda seed: trace_holdout(student, data, 0.4, seed), seed)


@check("kfold_indices", points=1, after=validates_every_row_once)
def splits_any_size(student: Student, rng: Generator) -> None:
    """It is right for any k from 2 to n."""
    for n, k in ((2, 2), (9, 2), (12, 12), (13, 12), (15, 11), (17, 10), (40, 5), (1003, 7)):
        splits = read_folds(student, n, k, draw_seed(rng))
        is_a_partition(splits, k)
        rules.has_even_folds(splits)


@check("kfold_indices", points=1.5, after=gives_pairs)
def folds_are_random(student: Student, rng: Generator) -> None:
    """The rows are shuffled, and the seed decides how."""
    seed = draw_seed(rng)
    rules.is_shuffled(read_folds(student, 60, 4, seed))
    rules.follows_the_seed(lambda seed: read_folds(student, 60, 4, seed), seed)
    _mixes_every_row(student, seed)


def _mixes_every_row(student: Student, first_seed: int) -> None:
    """Two of 8 rows share one of 3 folds once in four shuffles, wherever they stand."""
    met = np.eye(8, dtype=bool)
    for seed in range(first_seed, first_seed + SHUFFLES):
        for fold in read_folds(student, 8, 3, seed).folds:
            met[np.ix_(fold.scored, fold.scored)] = True
        if met.all():
            return
    one, other = np.argwhere(~met)[0]
    happened = f"and {SHUFFLES - 1} other seeds never put rows {one} and {other} into one fold"
    raise Failure(mistakes.NO_SHUFFLE, happened)


@check("cv_error", points=1, after=scores_folds)
def cv_folds_are_random(student: Student, rng: Generator) -> None:
    """The rows are shuffled, and the seed decides how."""
    data, seed = traceable_rows(72, rng), draw_seed(rng)
    rules.is_shuffled(trace_cv(student, data, 3, seed), data.y)
    rules.follows_the_seed(lambda seed: trace_cv(student, data, 2, seed), seed)


def _is_right(student: Student, data: Rows, k: int, seed: int) -> None:
    traced = trace_cv(student, data, k, seed)
    rules.is_k_fold(traced, k)
    rules.has_even_folds(traced)
    rules.returns_the_loss(traced)


@check("cv_error", points=1, after=[holds_out_every_row_once, averages_the_folds])
def works_for_any_k(student: Student, rng: Generator) -> None:
    """It is right for another k, a table of another shape, and a confident model."""
    _is_right(student, traceable_rows(613, rng, columns=13), 7, draw_seed(rng))
    _charges_confident_misses(student, rng, k=2, seed=draw_seed(rng))


@check("cv_error", points=1, after=[holds_out_every_row_once, averages_the_folds])
def survives_one_class_folds(student: Student, rng: Generator) -> None:
    """It is right when a fold holds one class, and when k = n."""
    rare = Rows(traceable_rows(20, rng).X, rng.permutation(np.arange(20) < 3).astype(int))
    circumstance = "with only 3 labels of class 1"
    with errors_mean(mistakes.ONE_CLASS_FOLD, circumstance):
        traced = trace_cv(student, rare, 5, draw_seed(rng))
    if traced.fault or len(traced.folds) < 5:
        happened = f"{circumstance} did not return the mean log loss of all 5 folds"
        raise Failure(mistakes.ONE_CLASS_FOLD, happened, traced.diagram())
    with errors_mean(FAILS_LEAVE_ONE_OUT, "with one row per fold"):
        _is_right(student, traceable_rows(22, rng), 22, draw_seed(rng))
    # Such small folds recur in a second CV that is only printed, so the trace could misread them.
    with errors_mean(FAILS_LEAVE_ONE_OUT, "with more folds than a class has rows"):
        trace_cv(student, traceable_rows(8, rng), 6, draw_seed(rng))
