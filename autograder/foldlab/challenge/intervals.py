"""Whether an interval was made as the question says. docs/challenge.md gives the reasons."""

import numpy as np

from foldlab.challenge import mistakes
from foldlab.challenge.assessment import OTHER_FOLDS, WIDEST, Assessment, T, Z, rounding
from foldlab.challenge.table import Table
from foldlab.challenge.task import Task
from foldlab.challenge.validation import CrossValidation
from foldlab.results import Mistake
from simulator.risk import Floats

# In standard errors of the model's CV score.
NARROWEST = 0.2
AGREEMENT = 4  # with the held-out score, where the model is too slow for CV
LEAK = 4  # held-out rows this much worse than CV mean that the entry knew the training labels

LEAST_SPREAD = 0.05  # of a model's predictions, as a share of the labels' spread


def ignores_the_features(predictions: Floats, train: Table, task: Task) -> bool:
    labels = np.eye(task.classes)[train.y] if task.classes > 2 else train.y
    return bool(predictions.std(axis=0).sum() < LEAST_SPREAD * labels.std(axis=0).sum())


def interval_mistake(
    interval: tuple[float, float], model: Assessment, *, typed: bool = False
) -> Mistake | None:
    """`typed` says that the notebook has the two numbers, but no code that works them out."""
    low, high = interval
    if ignores_the_features(model.predictions, model.train, model.task):
        return mistakes.TRIVIAL_MODEL
    if high - low > WIDEST * model.se and high - low > model.widest:
        return mistakes.TOO_WIDE
    middle = (low + high) / 2
    if model.train.in_time_order and _is_from_consecutive_folds(interval, model):
        return mistakes.DEFAULT_FOLDS
    if mistake := _wrong_middle(middle, model):
        return mistake
    if high - low < min(NARROWEST * model.se_within_labels, model.cv.fold_se):
        return mistakes.TOO_NARROW
    worse = model.task.sign * (model.score - model.cv.score)
    if model.has_steps and not model.train.in_time_order and worse > LEAK * model.surprise_se:
        return mistakes.KNOWS_THE_LABELS
    return mistakes.NOT_REPEATED if typed and not model.repeats(middle) else None


def explanation(interval: tuple[float, float], model: Assessment, mistake: Mistake | None) -> str:
    """What the student's CV said, what the held-out rows said, and why the two differ."""
    (low, high), train = interval, model.train
    said = (
        f"Your CV said {(low + high) / 2:.4g} ({low:.4g} to {high:.4g}), and the held-out rows said"
        f" {model.score:.4g}."
    )
    if mistake == mistakes.TRIVIAL_MODEL:
        return f"{said} Your model predicts almost the same for every row, so CV had no work to do."
    ours = f"CV of your model with `make_folds()` says {model.cv.score:.4g}"
    if mistake in (mistakes.TOO_WIDE, mistakes.TOO_NARROW):
        usual = f"a 90% interval is about {2 * Z * model.se:.2g} wide"
        return f"{said} {ours}, and {usual}. Yours is {high - low:.2g} wide."
    if mistake == mistakes.KNOWS_THE_LABELS:
        return f"{said} {ours}, so it does far better on training rows even when they are left out."
    if mistake in REMARKS:
        return f"{said} {ours}. {REMARKS[mistake]}"
    if mistake in CAUSES:
        return f"{said} {ours}. {CAUSES[mistake].format(model.careless[mistake])}"
    if mistake:
        return f"{said} {ours}. Neither another seed nor a trap that we know leads to your number."
    surprise = abs(model.score - model.cv.score) / (model.surprise_se or 1)
    avoided = "Your CV agrees with ours"
    if not train.independent_rows:
        avoided = f"Your folds kept {'the future out' if train.in_time_order else 'groups apart'}"
    rest = "the luck of the rows, the folds' smaller training sets, and your choice of a winner"
    if train.in_time_order:
        rest = f"further drift, {rest}"
    elif model.has_steps:
        rest += ", or of columns by a look at all the rows"
    return f"{said} {avoided}. What is left, {surprise:.1f} standard errors, comes from {rest}."


def verdict_without_cv(
    interval: tuple[float, float], model: Assessment
) -> tuple[Mistake | None, str]:
    """For a model that is too slow for the grader's CV, or that fails in one of its folds."""
    (low, high), se = interval, max(model.scaled_se, model.heldout_se)
    worse = model.task.sign * (model.score - (low + high) / 2)
    mistake = None
    if high - low > WIDEST * se:
        mistake = mistakes.TOO_WIDE
    elif abs(worse) > AGREEMENT * se:
        mistake = mistakes.OPTIMISTIC if worse > 0 else mistakes.PESSIMISTIC
    return mistake, (
        f"Your CV said {low:.4g} to {high:.4g}, and the held-out rows said {model.score:.4g}. The"
        " grader could not finish a CV of your model, so it compared only these two."
    )


REMARKS = {
    mistakes.DEFAULT_FOLDS: (
        "Your interval is the one that five consecutive folds give, as with `cv=5`: four of them"
        " train on later rows than they score, while the held-out rows all come later."
    ),
    mistakes.NOT_REPEATED: (
        "Other folds of the right kind could give your number, but so could a lucky guess, and the"
        " answer holds no code that works it out."
    ),
}
CAUSES = {
    mistakes.GROUPS_SPLIT: (
        "Shuffled folds say {:.4g}, which is nearer to your number: they score the model on people"
        " or groups that it trained on, while the held-out ones are new."
    ),
    mistakes.FUTURE_IN_FOLDS: (
        "Shuffled folds say {:.4g}, which is nearer to your number: they train on rows from before"
        " and after those that they score, while the held-out rows all come later."
    ),
    mistakes.STEPS_OUTSIDE: (
        "With your Pipeline's steps fitted once to all rows, it says {:.4g}, which is nearer to"
        " your number: those steps have then seen the labels of the validation rows."
    ),
    mistakes.TRAINING_SCORE: (
        "On its own training rows it scores {:.4g}, which is nearer to your number: a model has"
        " learnt the luck of those rows."
    ),
}


def _wrong_middle(middle: float, model: Assessment) -> Mistake | None:
    off = abs(middle - model.cv.score)
    if off <= OTHER_FOLDS * model.se + rounding(middle):
        return None
    low, high = model.right_range
    if low <= middle <= high or model.repeats(middle):
        return None
    if model.task.sign * (middle - model.cv.score) > 0 and not model.train.in_time_order:
        return mistakes.PESSIMISTIC
    trap, score = min(model.careless.items(), key=lambda each: abs(each[1] - middle))
    if abs(score - middle) < min(off / 2, 2 * model.se):
        return trap
    better = model.task.sign * (middle - model.cv.score) < 0
    return mistakes.OPTIMISTIC if better else mistakes.PESSIMISTIC


def _is_from_consecutive_folds(interval: tuple[float, float], model: Assessment) -> bool:
    """Their score can lie among those of right folds. They have no seed, so both ends tell."""

    def gives(cv: CrossValidation) -> bool:
        ends = cv.by_fold.mean() + np.outer([Z, T], [-1, 1]) * cv.fold_se
        return bool(np.abs(ends - interval).max(axis=1).min() <= 1.2 * rounding(interval[1]))

    return not gives(model.cv) and any(map(gives, model.consecutive))
