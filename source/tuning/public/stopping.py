"""Public checks of `early_stopping_cv_error`."""

import numpy as np

from foldlab.checks import (
    UNKNOWN,
    Case,
    Credit,
    Failure,
    Fold,
    Mistake,
    Split,
    Splits,
    Trial,
    cv_question,
    draw_seed,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from simulator.risk import Ints

NO_STOP_ROWS = Mistake(
    "no_stop_rows", "No early stopping", "How does `fit` learn which rows to watch?"
)
STOPPED_ON_SCORED_ROWS = Mistake(
    "stopped_on_scored_rows",
    "Stopped on the scored rows",
    "If a row helps to choose when to stop, can it still judge the model?",
)
STOPPED_ON_FITTED_ROWS = Mistake(
    "stopped_on_fitted_rows",
    "Stopped on the fitted rows",
    "Does the loss on rows that the model is fitted to ever tell it to stop?",
)
STOP_ROWS_REPEATED = Mistake(
    "stop_rows_repeated", "Stop rows drawn twice", "Can your draw pick the same row again?"
)
WRONG_STOP_SHARE = Mistake(
    "wrong_stop_share", "Wrong number of stop rows", "Of which rows is `stop_fraction` a share?"
)
STOP_ROWS_IN_ORDER = Mistake(
    "stop_rows_in_order",
    "Stop rows not random",
    "Which training rows would you stop on if the file were sorted by label?",
)


def stop_rows(fold: Fold) -> Ints:
    given = fold.fit.options.get("X_stop"), fold.fit.options.get("y_stop")
    happened = "scored a model that was fitted without `X_stop` and `y_stop`"
    require(all(option is not None for option in given), NO_STOP_ROWS, happened)
    happened = "gave the model stop rows that are not rows of `X`"
    try:
        X = np.array(given[0], dtype=float)
    except (TypeError, ValueError) as error:
        raise Failure(mistakes.OTHER_DATA, happened) from error
    require(X.ndim == 2 and len(X), mistakes.OTHER_DATA, happened)
    rows = fold.data.find(X)
    require(UNKNOWN not in rows, mistakes.OTHER_DATA, happened)
    return rows


def with_stop_rows(trial: Trial) -> Splits:
    """The folds, with the stop rows among the training rows."""
    return Splits(trial.n, [Split(np.r_[f.trained, stop_rows(f)], f.scored) for f in trial.folds])


def keeps_three_parts_apart(trial: Trial) -> Credit:
    """Each fold has rows to fit, rows to stop on and rows to score, and no row does two jobs."""
    rules.holds_out(trial)
    splits = with_stop_rows(trial)
    for mistake, use, rows in (
        (STOPPED_ON_SCORED_ROWS, "scored", [fold.scored for fold in trial.folds]),
        (STOPPED_ON_FITTED_ROWS, "fitted", [fold.trained for fold in trial.folds]),
    ):
        shared = list(map(np.intersect1d, rows, map(stop_rows, trial.folds)))
        happened = "stopped a model on {most} of the rows that it " + use
        splits.forbid(shared, mistake, happened, f"The marked rows were stop rows, and {use} too.")
    return Credit(figures=(splits.diagram(caption="Stop rows are drawn as training rows."),))


def stops_on_the_asked_share(trial: Trial) -> None:
    """In each of k folds, the stop rows are the asked share of the training rows."""
    keeps_three_parts_apart(trial)
    pairs = [(fold, stop_rows(fold)) for fold in trial.folds]
    for fold, stop in pairs:
        distinct = len(np.unique(stop))
        happened = f"stopped on {len(stop)} rows, of which only {distinct} are different"
        require(distinct == len(stop), STOP_ROWS_REPEATED, happened)
        same = np.array_equal(np.ravel(np.array(fold.fit.options["y_stop"])), trial.data.y[stop])
        require(same, mistakes.LABELS_MISMATCHED, "gave the stop rows other rows' labels")
    splits = with_stop_rows(trial)
    rules.trains_on_the_larger_part(splits)
    rules.is_k_fold(splits, trial.case["k"])
    for fold, stop in pairs:
        training = len(fold.trained) + len(stop)
        happened = f"stopped on {len(stop)} of a fold's {training} training rows"
        close = abs(len(stop) - trial.case["stop_fraction"] * training) <= 1 + 1e-9
        require(close, WRONG_STOP_SHARE, happened)


def draws_stop_rows_at_random(trial: Trial) -> None:
    """The stop rows are drawn at random."""
    keeps_three_parts_apart(trial)
    for fold in trial.folds:
        stop = stop_rows(fold)
        # In a block or at even steps, the gaps take few values; by chance, under 1 in 10⁶.
        gaps = np.diff(np.flatnonzero(np.isin(np.union1d(fold.trained, stop), stop)))
        in_order = len(gaps) > 10 and (np.ptp(gaps) <= 1 or np.count_nonzero(gaps > 1) <= 1)
        require(not in_order, STOP_ROWS_IN_ORDER, "took its stop rows in file order")


question = cv_question(
    "early_stopping_cv_error",
    points=6,
    case=lambda n, k, rng: Case(
        traceable_rows(n, rng), stop_fraction=0.3, k=k, seed=draw_seed(rng)
    ),
    teaches=keeps_three_parts_apart,
    also=stops_on_the_asked_share,
    seeded=[rules.seeded, draws_stop_rows_at_random],
    rows=120,
    unrepaired=[STOPPED_ON_SCORED_ROWS, NO_STOP_ROWS],
)
