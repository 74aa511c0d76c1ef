"""Public checks of `training_error`, `validation_error` and `cv_error`."""

import numpy as np

from foldlab.checks import (
    Case,
    Mistake,
    Trial,
    cv_question,
    draw_seed,
    require,
    rules,
    traceable_rows,
)

ROWS_HELD_OUT = Mistake(
    "rows_held_out", "Rows held out", "Which rows does training error fit, and which score?"
)
SEVERAL_HOLDOUTS = Mistake(
    "several_holdouts", "More than one holdout", "How many splits does the question ask for?"
)
WRONG_HOLDOUT_SIZE = Mistake(
    "wrong_holdout_size", "Wrong holdout size", "Which part should `valid_fraction` measure?"
)


def fits_and_scores_all(trial: Trial) -> None:
    """The model is fitted on every row, and scored on the same rows."""
    unfitted = [np.setdiff1d(np.arange(trial.n), fold.trained) for fold in trial.folds]
    happened = f"trained on only {trial.n - max(map(len, unfitted))} of the {trial.n} rows"
    trial.forbid(unfitted, ROWS_HELD_OUT, happened, "The marked rows were not trained on.")
    rules.scores_every_row_once(trial)
    rules.trains_on_the_rest(trial)


def is_one_holdout(trial: Trial) -> None:
    """It scores the asked share of the rows, after fitting to all the others."""
    rules.holds_out(trial)
    count, size = len(trial.folds), len(trial.folds[0].scored)
    require(count == 1, SEVERAL_HOLDOUTS, f"scored {count} holdouts", trial.diagram())
    if trial.times_scored.max() > 1:
        rules.scores_every_row_once(trial)
    fraction = trial.case["valid_fraction"]
    happened = f"scored {size} rows, where {fraction} of {trial.n} is {fraction * trial.n:.1f}"
    close = abs(size - fraction * trial.n) <= 1 + 1e-9
    require(close, WRONG_HOLDOUT_SIZE, happened, trial.diagram())
    rules.trains_on_the_rest(trial)


training = cv_question(
    "training_error",
    points=3,
    case=lambda n, k, rng: Case(traceable_rows(n, rng)),
    teaches=fits_and_scores_all,
    also=(),
    seeded=None,
)
validation = cv_question(
    "validation_error",
    points=5,
    case=lambda n, k, rng: Case(traceable_rows(n, rng), valid_fraction=0.4, seed=draw_seed(rng)),
    teaches=rules.holds_out,
    also=is_one_holdout,
)
cv = cv_question(
    "cv_error",
    points=8,
    case=lambda n, k, rng: Case(traceable_rows(n, rng), k=k, seed=draw_seed(rng)),
    teaches=rules.holds_out_each_row,
    also=[rules.k_fold, rules.has_even_folds],
)
