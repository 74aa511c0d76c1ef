"""`expected_log_loss` and `kfold_indices`, which take no model, on other arguments."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Failure,
    Mistake,
    Split,
    Student,
    check,
    draw_seed,
    may_fail,
    mistakes,
    require,
    rules,
)

from ..public.expected_log_loss import is_own_work, judge_loss
from ..public.kfold_indices import are_k_even_folds, gives_pairs, read_folds

COARSE_CLIP = Mistake(
    "coarse_clip", "Clipped too much", "How close to 0 and 1 may q get before you change it?"
)
WRONG_AT_THE_EDGE = Mistake(
    "wrong_at_the_edge",
    "Wrong where q is 0 or 1",
    "What should a prediction cost that is certain and right? And certain and wrong?",
)
NEARLY = 1e-4
SHUFFLES = 90  # a true shuffle keeps some pair apart in all of them less than once in 10⁹


@check("expected_log_loss", points=0.4, after=is_own_work, confirms=True)
def holds_for_any_probabilities(student: Student, rng: Generator) -> None:
    """It is right for many rows, for one, for 0/1 labels, and for confident predictions."""
    for p in (*(rng.uniform(0.05, 0.95, n) for n in (200, 1)), rng.permutation(np.arange(9) % 2.0)):
        q = rng.uniform(0.1, 0.9, len(p))
        judge_loss(student.call(p=p, q=q).number(), p, q)

    def loss(p: float, q: float) -> float:
        return student.call(p=np.array([p, p]), q=np.array([q, q])).number()

    cost = -np.log(NEARLY)
    for label in (0.0, 1.0):
        missed = loss(label, abs(1 - label - NEARLY))
        happened = f"returned {missed:.3f}, not {cost:.3f}"
        require(abs(missed / cost - 1) < 0.02, COARSE_CLIP, happened)
        hit = loss(label, label)
        require(abs(hit) < 2 * NEARLY, WRONG_AT_THE_EDGE, f"returned {hit:.4g}")
        worst = loss(label, 1 - label)
        require(worst > 0.98 * cost, WRONG_AT_THE_EDGE, f"returned only {worst:.4g}")


@check("kfold_indices", points=0.5, after=gives_pairs, confirms=True)
def splits_any_size(student: Student, rng: Generator) -> None:
    """It is right for any k from 2 to n."""
    for n, k in ((2, 2), (9, 2), (12, 12), (13, 12), (15, 11), (17, 10), (40, 5), (1003, 7)):
        are_k_even_folds(read_folds(student, n, k, draw_seed(rng)), k)


@check("kfold_indices", points=1, after=gives_pairs)
def folds_are_random(student: Student, rng: Generator) -> None:
    """The rows are shuffled, and the seed decides how."""
    first_seed = draw_seed(rng)
    rules.is_shuffled(read_folds(student, 60, 4, first_seed))
    rules.follows_the_seed(lambda seed: read_folds(student, 60, 4, seed), first_seed)
    # Two of 8 rows share one of 3 folds once in four shuffles, wherever they stand.
    met = np.eye(8, dtype=bool)
    for seed in range(first_seed, first_seed + SHUFFLES):
        folds: Sequence[Split] = []
        with may_fail():  # other checks charge an error on leftover rows
            folds = read_folds(student, 8, 3, seed).folds
        for fold in folds:
            met[np.ix_(fold.scored, fold.scored)] = True
        if met.all() or not folds:
            return
    one, other = np.argwhere(~met)[0]
    happened = f"and {SHUFFLES - 1} other seeds never put rows {one} and {other} into one fold"
    raise Failure(mistakes.NO_SHUFFLE, happened)
