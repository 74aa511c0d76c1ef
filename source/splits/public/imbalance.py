"""The two questions on rows that are too rare: copied for training, or weighted for scoring."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    UNKNOWN,
    Case,
    Failure,
    Mistake,
    Rows,
    Split,
    Splits,
    Trial,
    agrees,
    cv_question,
    draw_seed,
    mistakes,
    no_leak,
    require,
    right_values,
    rules,
    traceable_rows,
)
from simulator.risk import Floats, Ints

COPIES_ON_BOTH_SIDES = Mistake(
    "copies_on_both_sides",
    "Scored on copies of training rows",
    "Which rows can be copied into a training set: any, or only its own?",
)
VALIDATION_OVERSAMPLED = Mistake(
    "validation_oversampled",
    "Validation rows oversampled",
    "How common is the rare label in deployment, and how common among the rows that you score?",
)
NOT_OVERSAMPLED = Mistake(
    "not_oversampled",
    "Training rows not oversampled",
    "Which rows does the recipe that you are estimating fit its model to?",
)
WRONG_NUMBER_OF_COPIES = Mistake(
    "wrong_number_of_copies",
    "Labels not equally common",
    "From which rows do you work out how many copies a fold needs?",
)
ONE_ROW_COPIED = Mistake(
    "one_row_copied", "All copies of one row", "How is the row for each new copy chosen?"
)
ROWS_MADE_UP = Mistake(
    "rows_made_up",
    "New rows in place of copies",
    "Does the recipe that you are estimating make new rows, as SMOTE does, or copy rows?",
)
WEIGHTED_FIT = Mistake(
    "weighted_fit", "Weights used in fitting", "Was the model that we deploy fitted with weights?"
)
WRONG_WEIGHTING = Mistake(
    "wrong_weighting",
    "Not the weighted mean",
    "Is each row's log loss multiplied by that same row's weight?",
)


def with_rare_ones(n: int, k: int, rng: Generator, share: float = 0.24) -> Case:
    y = rng.permutation(np.arange(n) < int(share * n)).astype(int)
    data = Rows(rng.standard_normal((n, 4)), y)
    return Case(data, k=k, seed=draw_seed(rng), identify=_real_or_made_up)


def _real_or_made_up(data: Rows, X: Floats, training: Floats) -> Ints:
    """A made-up row counts as a copy of a rare row of its table, so that its fold can be read."""
    rows = data.find(X)
    rare = rows[(rows != UNKNOWN) & (data.y[rows] == 1)]
    return np.where(rows == UNKNOWN, rare[0], rows) if len(rare) else rows


def _made_up(trial: Trial, tables: list[Floats]) -> int:
    return max(int((trial.data.find(table) == UNKNOWN).sum()) for table in tables)


def oversamples_training_rows_only(trial: Trial) -> None:
    """Each model trains on oversampled rows, and scores original rows that it never saw."""
    made_up = _made_up(trial, [fold.X for fold in trial.folds])
    require(not made_up, VALIDATION_OVERSAMPLED, f"scored {made_up} made-up rows in one fold")
    if any(len(np.unique(fold.trained)) < trial.n for fold in trial.folds):
        happened = "scored {count} of the rows with a model that had trained on copies of them"
        caption = "The marked rows had copies on both sides."
        trial.forbid([fold.leaked for fold in trial.folds], COPIES_ON_BOTH_SIDES, happened, caption)
    rules.holds_out(trial)
    copied = [np.flatnonzero(np.bincount(fold.scored) > 1) for fold in trial.folds]
    caption = "The marked rows were scored more than once."
    trial.forbid(copied, VALIDATION_OVERSAMPLED, "put copies among the validation rows", caption)
    added = any(len(np.unique(fold.trained)) < len(fold.trained) for fold in trial.folds)
    require(added, NOT_OVERSAMPLED, "added no copies to the training rows")
    if _made_up(trial, [fold.fit.X for fold in trial.folds]):
        no_leak(trial)


def balances_k_folds(trial: Trial) -> None:
    """Every row is scored in one of k folds. The rest are trained on, with the labels balanced."""
    oversamples_training_rows_only(trial)
    made_up = _made_up(trial, [fold.fit.X for fold in trial.folds])
    require(not made_up, ROWS_MADE_UP, f"trained a model on {made_up} rows that it made up")
    # Drawing all the rare rows afresh, with replacement, is right too, and may miss a few.
    y = trial.data.y
    pairs = [(fold, np.setdiff1d(np.flatnonzero(y), fold.scored)) for fold in trial.folds]
    splits = [Split(np.r_[f.trained[y[f.trained] == 0], rare], f.scored) for f, rare in pairs]
    distinct = [Split(np.unique(fold.trained), fold.scored) for fold in trial.folds]
    rules.trains_on_the_larger_part(Splits(trial.n, distinct))
    rules.is_k_fold(Splits(trial.n, splits), trial.case["k"])
    kept = np.concatenate([np.isin(rare, fold.trained) for fold, rare in pairs]).mean()
    happened = f"trained on only {kept:.0%} of the rare rows outside each fold"
    require(kept > 0.7, mistakes.TRAINING_ROWS_MISSING, happened)
    for fold, rare in pairs:
        # Whole copies of the rare rows come only near a balance, and are as good as random ones.
        zeros, ones = np.bincount(y[fold.trained], minlength=2)
        happened = f"trained a model on {zeros} rows labelled 0 and {ones} labelled 1"
        require(abs(ones - zeros) <= len(rare), WRONG_NUMBER_OF_COPIES, happened)
    copied = max(np.count_nonzero(np.bincount(fold.trained) > 1) for fold in trial.folds)
    require(copied != 1, ONE_ROW_COPIED, "made all of a fold's copies from one row")


OVERSAMPLED = cv_question(
    "oversampled_cv_error",
    points=6,
    case=with_rare_ones,
    teaches=oversamples_training_rows_only,
    also=balances_k_folds,
    unrepaired=[COPIES_ON_BOTH_SIDES, NOT_OVERSAMPLED],
    rows=108,
)


def with_weights(weights: Floats, k: int, rng: Generator) -> Case:
    data, loss = traceable_rows(len(weights), rng), LOG_LOSS.weighted(weights)
    return Case(data, weights=weights, k=k, seed=draw_seed(rng), loss=loss)


def weights_the_losses(trial: Trial) -> None:
    """Each validation row's loss counts as much as its weight says."""
    rules.holds_out(trial)
    if not trial.fault or trial.fault.mistake == mistakes.ROUNDED or _are_misaligned(trial):
        return
    if trial.fault.mistake in (mistakes.NO_RETURN, mistakes.NOT_FINITE):
        trial.run.number()  # which fails: the weighting can only be seen in a value
    # With equal weights, a mistake in the weighting vanishes and any other stays.
    equal = trial.again(weights=np.ones(trial.n), loss=LOG_LOSS.weighted(np.ones(trial.n)))
    if repr(equal.run.value) == repr(trial.run.value):
        fits_without_weights(trial)
        mistake = mistakes.WEIGHTS_IGNORED if trial.never_uses("weights") else WRONG_WEIGHTING
        raise Failure(mistake, "returned the same with all the weights set to 1")
    if trial.fault.mistake in (mistakes.WRONG_VALUE, mistakes.WEIGHTS_IGNORED) and not equal.fault:
        happened = (
            f"returned {trial.value:.4f}, where the weighted mean loss of its own predictions is "
            f"{trial.right_value:.4f}. With equal weights it is right"
        )
        raise Failure(WRONG_WEIGHTING, happened)


def returns_the_weighted_loss(trial: Trial) -> None:
    """The result is the weighted mean log loss over its own folds."""
    if not any(len(fold.leaked) for fold in trial.folds):
        weights_the_losses(trial)
    happened = f"returned {trial.value:.4f}, in which each loss has another row's weight"
    require(not (trial.fault and _are_misaligned(trial)), WRONG_WEIGHTING, happened)
    rules.returns_the_loss(trial)


def _are_misaligned(trial: Trial) -> bool:
    """Whether the weights were taken in file order: on through the folds, or anew for each."""
    weights, sizes = trial.case["weights"], [len(fold.scored) for fold in trial.folds]
    for starts in (np.cumsum([0, *sizes[:-1]]), [0] * len(sizes)):
        outcomes = [
            fold.outcome._replace(weights=np.resize(np.roll(weights, -start), size))
            for fold, start, size in zip(trial.folds, starts, sizes, strict=True)
        ]
        if any(agrees(trial.value, v, exactly=True) for v in right_values(outcomes, trial.loss)):
            return True
    return False


def fits_without_weights(trial: Trial) -> None:
    """The model is fitted without the weights."""
    weighted = any("sample_weight" in fold.fit.options for fold in trial.folds)
    require(not weighted, WEIGHTED_FIT, "passed `sample_weight` to `fit`")


WEIGHTED = cv_question(
    "weighted_cv_error",
    points=6,
    case=lambda n, k, rng: with_weights(rng.choice([0.5, 8.5], n), k, rng),
    teaches=weights_the_losses,
    also=[rules.k_fold, fits_without_weights],
    value=returns_the_weighted_loss,
    unrepaired=[mistakes.WEIGHTS_IGNORED],
)
