"""`choose_model` returns only an index, so its criterion is found by contests built to split it."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    MISCLASSIFICATION,
    RMSE,
    Case,
    Failure,
    Fingerprint,
    Mistake,
    Rows,
    Splits,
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
    deciding_folds,
    index_of,
    shared_folds,
    tied,
    tries_candidates,
)

SALTS = 50
MARGIN = 0.002  # more than a result rounded to three places could lose

# Other ways to rank. Each takes the log loss, the misclassification rate and the squared error,
# as tables of contests by their two candidates by folds, and gives the winner the lower number.
RIVALS: list[tuple[Mistake, str, Callable[[Floats, Floats, Floats], Floats]]] = [
    (mistakes.WRONG_LOSS, "accuracy", lambda loss, errors, _: errors.mean(-1)),
    (mistakes.WRONG_LOSS, "squared error", lambda loss, _, squares: squares.mean(-1)),
    (mistakes.LAST_FOLD_ONLY, "the last fold", lambda loss, *_: loss[..., -1]),
    (mistakes.FIRST_FOLD_ONLY, "the first fold", lambda loss, *_: loss[..., 0]),
    (mistakes.WRONG_AVERAGE, "the median fold", lambda loss, *_: np.median(loss, -1)),
    (mistakes.WRONG_AVERAGE, "the best fold", lambda loss, *_: loss.min(-1)),
    (mistakes.WRONG_AVERAGE, "the worst fold", lambda loss, *_: loss.max(-1)),
    (mistakes.WRONG_AVERAGE, "folds won", lambda loss, *_: (loss > loss[:, ::-1]).sum(-1)),
    (mistakes.ROUNDED, "errors rounded to two places", lambda loss, *_: loss.mean(-1).round(2)),
]


@check("choose_model", points=0.4, after=tries_candidates, confirms=True)
def ranks_by_mean_log_loss(student: Student, rng: Generator) -> None:
    """In close contests, the lowest mean log loss wins."""
    data, seed = traceable_rows(60, rng), draw_seed(rng)

    def pick(*learners: Fingerprint) -> int:
        return index_of(Case(data, model=learners, k=3, seed=seed).call(student), 2)

    splits = shared_folds(list(deciding_folds(student, tied(data, 3, seed))))
    table = np.array([_fold_losses(Fingerprint(salt), data, splits) for salt in range(SALTS)])
    pairs = np.argwhere(table[:, 0].mean(-1)[:, None] + MARGIN < table[:, 0].mean(-1))
    # For each rival and pair, by how much it favours the candidate with the lower log loss.
    leads = np.array([np.diff(rank(*np.moveaxis(table[pairs], 2, 0)))[:, 0] for *_, rank in RIVALS])
    wrong, suspects = [], np.ones(len(RIVALS), dtype=bool)
    for lead in leads:
        # A pair that this rival gets wrong or ties, and that as many others as can be get right.
        at = np.argmax((lead < 1e-9) * (1 + (leads > 1e-9).sum(axis=0) + 9 * (lead < -1e-9)))
        for salts in (pairs[at], pairs[at, ::-1]):
            index = pick(*map(Fingerprint, salts))
            is_right = salts[index] == pairs[at, 0]
            suspects &= leads[:, at] > -1e-9 if is_right else leads[:, at] < 1e-9
            wrong += [] if is_right else [(index, table[salts, 0].mean(-1).round(3).tolist())]
    if wrong:
        happened = "returned {}, where the CV errors on its folds were {}".format(*wrong[0])
        for mistake, criterion, _ in (RIVALS[place] for place in np.flatnonzero(suspects)):
            raise Failure(mistake, f"{happened}. All of its choices fit a ranking by {criterion}")
        raise Failure(WRONG_INDEX, happened)
    # Both do far worse than a coin toss, which a search that starts from a guess may never beat.
    poor, poorer = (Fingerprint(reach=0.001, centre=centre) for centre in (0.02, 0.003))
    happened = "chose the higher of two CV errors that were both above 1"
    require((pick(poor, poorer), pick(poorer, poor)) == (0, 1), WRONG_INDEX, happened)


@check("choose_model", points=0.4, after=tries_candidates)
def folds_are_random(student: Student, rng: Generator) -> None:
    """The rows are shuffled, and the seed decides how."""
    case = tied(traceable_rows(72, rng), 2, draw_seed(rng)).but(pinned=False)

    def shuffled(seed: int) -> Splits:
        splits = next(deciding_folds(student, case.but(seed=seed)))
        rules.is_shuffled(splits, case.data.y)
        return splits

    rules.follows_the_seed(shuffled, case["seed"])


def _fold_losses(learner: Fingerprint, data: Rows, splits: Splits) -> Floats:
    """The three losses that a candidate would have on each of these folds."""
    table = []
    for fold in splits.folds:
        q = learner.fit(data.X[fold.trained], data.y[fold.trained]).predict(data.X[fold.scored])
        y = data.y[fold.scored]
        table.append([loss.of_rows(y, q).mean() for loss in (LOG_LOSS, MISCLASSIFICATION, RMSE)])
    return np.transpose(table)
