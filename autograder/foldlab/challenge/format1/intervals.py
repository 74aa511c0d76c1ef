"""How format 1 judges an interval: it is enough to cover the held-out loss."""

from sklearn.model_selection import GroupKFold

from foldlab.challenge import mistakes
from foldlab.challenge.assessment import Assessment
from foldlab.challenge.table import FOLDS, Folds, Table
from foldlab.results import Mistake

NARROWEST, WIDEST, AGREEMENT = 0.2, 12, 4  # standard errors of a CV estimate


def folds_of(train: Table) -> Folds:
    if train.groups is None:
        return train.folds()
    return list(GroupKFold(FOLDS).split(train.y, groups=train.groups))


def interval_verdict(
    interval: tuple[float, float], model: Assessment, least_se: float
) -> tuple[Mistake | None, str]:
    """A model that predicts almost a constant has almost no spread of its own, hence `least_se`."""
    low, high = interval
    width, middle, loss = high - low, (low + high) / 2, model.score
    yours = f"Your interval, ({low:.4g}, {high:.4g}),"
    se, covers = max(model.scaled_se, least_se), low <= loss <= high
    if not model.train.independent_rows and (width > WIDEST * se or not covers):
        se = max(se, model.cv.fold_se)  # drift can spread the folds more than the held-out rows

    if width > WIDEST * se:
        limit = f"{WIDEST} standard errors of this model's CV loss, {WIDEST * se:.3g}"
        return mistakes.TOO_WIDE, f"{yours} is {width:.3g} wide. The limit is {limit}."
    if width < (floor := NARROWEST * model.se_within_labels):
        limit = f"An honest one for this model is at least {floor:.2g}"
        return mistakes.TOO_NARROW, f"{yours} is {width:.2g} wide. {limit}."
    if covers:
        return None, f"{yours} covers the held-out log loss, {loss:.4f}."

    cv = model.cv.score
    missed = f"{yours} misses the held-out log loss, {loss:.4f}"
    if abs(middle - cv) <= AGREEMENT * se:
        return None, f"{missed}, as honest ones sometimes do. It agrees with our CV, {cv:.4f}."
    return (
        mistakes.OPTIMISTIC if middle < cv else mistakes.PESSIMISTIC,
        f"{missed}, and its middle is more than {AGREEMENT * se:.3f} from our own CV, {cv:.4f}.",
    )
