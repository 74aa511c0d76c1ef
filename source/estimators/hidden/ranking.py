"""`choose_model` returns only an index, so its criterion is found by contests built to split it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    MISCLASSIFICATION,
    RMSE,
    Mistake,
    Student,
    check,
    draw_seed,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from simulator.risk import Floats

from ..public.choose_model import (
    WRONG_INDEX,
    cross_validates_each,
    finds_the_winner_anywhere,
    hold_contest,
    outcomes,
)
from .edges import BOLD

DIFFERENT_FOLDS = Mistake(
    "different_folds",
    "Candidates on different folds",
    "If each candidate gets its own folds, what else can decide the contest?",
)
SALTS = 60
MARGIN = 0.002  # more than a result rounded to three places could lose

# Each takes a table of candidates by folds by (log loss, misclassification rate, squared error).
RIVALS: list[tuple[Mistake, str, Callable[[Floats], Floats]]] = [
    (mistakes.WRONG_LOSS, "accuracy", lambda t: t[..., 1].mean(axis=1)),
    (mistakes.WRONG_LOSS, "squared error", lambda t: t[..., 2].mean(axis=1)),
    (mistakes.LAST_FOLD_ONLY, "the last fold", lambda t: t[:, -1, 0]),
    (mistakes.FIRST_FOLD_ONLY, "the first fold", lambda t: t[:, 0, 0]),
    (mistakes.WRONG_AVERAGE, "the median fold", lambda t: np.median(t[..., 0], axis=1)),
    (mistakes.WRONG_AVERAGE, "its best fold", lambda t: t[..., 0].min(axis=1)),
    (mistakes.WRONG_AVERAGE, "its worst fold", lambda t: t[..., 0].max(axis=1)),
]


@check("choose_model", points=1, after=cross_validates_each)
def compares_on_the_same_random_folds(student: Student, rng: Generator) -> None:
    """All candidates meet the same shuffled folds, and the seed decides them."""
    data, seed = traceable_rows(72, rng), draw_seed(rng)
    _, (first, second), _ = hold_contest(student, data, [1, 2], 4, seed)
    rules.is_k_fold(first, 4)
    happened = "scored two candidates on different folds"
    require(first.grouping == second.grouping, DIFFERENT_FOLDS, happened)
    rules.is_shuffled(first, data.y)
    rules.follows_the_seed(lambda s: hold_contest(student, data, [1, 2], 2, s)[1][0], seed)


@check("choose_model", points=1, after=finds_the_winner_anywhere)
def ranks_by_mean_log_loss(student: Student, rng: Generator) -> None:
    """In close contests, the lowest mean log loss wins."""
    data, seed = traceable_rows(60, rng), draw_seed(rng)
    splits = hold_contest(student, data, [1, 2], 3, seed)[1][0]
    losses = (LOG_LOSS, MISCLASSIFICATION, RMSE)
    table = np.array(
        [
            [[loss.of_rows(*f).mean() for loss in losses] for f in outcomes(data, splits, salt)]
            for salt in range(SALTS)
        ]
    )
    contests = [
        (mistake, f"leads only by {criterion}", _decoy_pair(table, n)[:: 1 if n % 2 else -1])
        for n, (mistake, criterion, _) in enumerate(RIVALS)
    ]
    for mistake, merit, salts in (*contests, *_head_to_head(table[..., 0])):
        index, _, errors = hold_contest(student, data, salts, 3, seed)
        happened = (
            f"returned {index}, where its CV errors were {errors.round(3).tolist()}. "
            f"That candidate {merit}"
        )
        require(errors[index] < errors.min() + MARGIN / 2, mistake, happened)
    # Both do far worse than a coin toss, which a search that starts from a guess may never beat.
    bold = [outcomes(data, splits, salt, reach=BOLD) for salt in range(20)]
    ranked = np.argsort([np.mean([LOG_LOSS.of_rows(*f).mean() for f in folds]) for folds in bold])
    for salts in (ranked[[-1, -5]].tolist(), ranked[[-5, -1]].tolist()):
        index, _, errors = hold_contest(student, data, salts, 3, seed, reach=BOLD)
        happened = f"returned {index}, where its CV errors were {errors.round(3).tolist()}"
        require(errors[index] < errors.min() + MARGIN, WRONG_INDEX, happened)


def _head_to_head(losses: Floats) -> Iterator[tuple[Mistake, str, list[int]]]:
    """Pairs that a vote of the folds, or rounding, decides for the loser."""
    means = losses.mean(axis=1)
    is_behind = means[:, None] - means > MARGIN
    wins_most = (losses[:, None] < losses).mean(axis=2) > 0.5
    ties = means.round(2)[:, None] == means.round(2)
    for pair in np.argwhere(is_behind & wins_most)[:1].tolist():
        yield mistakes.WRONG_AVERAGE, "only wins more of the folds", pair
    for pair in np.argwhere(is_behind & ties)[:1].tolist():
        for order in (pair, pair[::-1]):
            yield mistakes.ROUNDED, "draws level only if the errors are rounded", order


def _decoy_pair(table: Floats, rival: int) -> list[int]:
    """A winner and a loser whom this rival ranks the other way, as few other rivals as can be."""
    scores = np.array([table[..., 0].mean(axis=1), *(score(table) for *_, score in RIVALS)])
    leads = scores[:, None, :] - scores[:, :, None]  # how far candidate i is ahead of j
    splits_them = (leads[0] > MARGIN) & (leads[1 + rival] < -1e-9)
    agreement = (leads[1:] > 1e-9).sum(axis=0)
    winner, loser = np.unravel_index(np.argmax(splits_them * (1 + agreement)), agreement.shape)
    return [int(winner), int(loser)] if winner != loser else [0, 1]
