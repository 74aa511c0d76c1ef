"""Public checks of the three formulas. They try properties; the exact values are hidden checks."""

from math import isclose

import numpy as np
from numpy.random import Generator

from foldlab.checks import Failure, Mistake, Student, check, mistakes, require
from simulator.risk import Floats, Ints, sigmoid

WRONG_COVARIANCE = Mistake(
    "wrong_covariance",
    "Not a covariance across draws",
    "For one row, which numbers vary together, and around which means?",
)
NOT_THE_LOGIT = Mistake(
    "not_the_logit", "Not the logit form", "Which function of q does the label multiply?"
)
NO_CORRECTION = Mistake(
    "no_correction",
    "No correction",
    "What keeps the corrected standard error from shrinking to 0 as J grows?",
)
RATIO_INVERTED = Mistake(
    "ratio_inverted", "Ratio upside down", "Which of the two sizes is in the numerator?"
)
WRONG_POWER = Mistake(
    "wrong_power",
    "Not in the differences' units",
    "If the differences double, what should happen to their standard error?",
)
COUNTS_HITS = Mistake(
    "counts_hits", "Counts the hits", "Does the question ask how often it covers, or misses?"
)
ONE_SIDED = Mistake("one_sided", "One side only", "In how many ways can an interval miss?")
NOT_A_SHARE = Mistake("not_a_share", "Not a share", "Between which two numbers does a share lie?")
WRONG_INTERVAL = Mistake(
    "wrong_interval",
    "Not each dataset's own interval",
    "For one dataset, what are the two ends of its interval, and which risk should lie between?",
)
WRONG_FORMULA = Mistake(
    "wrong_formula",
    "Not the formula's value",
    "On a tiny example, does each term of your code match the formula worked by hand?",
)


def _number(student: Student, size: str, **arguments: object) -> float:
    """These arrays' lines are not rows of data, so feedback gives `size` in place of a count."""
    try:
        return student.call(**arguments).number()
    finally:
        student.last_call = f"{student.last_call.partition(' on ')[0]} on {size}"


def redrawn(draws: int, n: int, rng: Generator) -> tuple[Floats, Ints]:
    """Logits that follow their own labels in part, and those labels."""
    Y = rng.binomial(1, rng.uniform(0.15, 0.85, n), (draws, n))
    return rng.normal(size=n) + 0.9 * Y + 0.3 * rng.normal(size=Y.shape), Y


def optimism_of(student: Student, logits: Floats, Y: Ints) -> float:
    return _number(student, f"{len(Y)} draws of {Y.shape[1]} rows", Q=sigmoid(logits), Y=Y)


@check("covariance_optimism")
def gives_an_optimism(student: Student, rng: Generator) -> None:
    """It returns one number."""
    optimism_of(student, *redrawn(30, 8, rng))


@check("covariance_optimism", points=1, after=gives_an_optimism)
def measures_following_the_labels(student: Student, rng: Generator) -> None:
    """It is 0 if predictions ignore the drawn labels, and positive if they follow them."""
    logits, Y = redrawn(30, 8, rng)
    value = optimism_of(student, np.tile(4 * Y.mean(axis=0) - 1, (30, 1)), Y)
    happened = f"returned {value:.4f} for predictions that are the same in every draw"
    require(abs(value) < 1e-6, WRONG_COVARIANCE, happened)
    value = optimism_of(student, logits, Y)
    happened = f"returned {value:.4f} for predictions that follow their labels"
    require(value > 0, mistakes.SIGN_FLIPPED if value else WRONG_COVARIANCE, happened)


@check("covariance_optimism", points=1, after=measures_following_the_labels)
def is_a_mean_over_logits(student: Student, rng: Generator) -> None:
    """It follows the logits' scale and not their centre, and is a mean over the rows."""
    logits, Y = redrawn(30, 8, rng)
    once, doubled = optimism_of(student, logits, Y), optimism_of(student, 2 * logits, Y)
    happened = f"went from {once:.4f} to {doubled:.4f} when every logit was doubled"
    require(isclose(doubled, 2 * once, abs_tol=0.002), NOT_THE_LOGIT, happened)
    moved = optimism_of(student, logits + 2, Y)
    happened = f"went from {once:.4f} to {moved:.4f} when 2 was added to every logit"
    require(isclose(moved, once, abs_tol=0.002), NOT_THE_LOGIT, happened)
    twice = optimism_of(student, np.tile(logits, 2), np.tile(Y, 2))
    happened = f"went from {once:.4f} to {twice:.4f} when every row was listed twice"
    mistake = mistakes.SUM_FOR_MEAN if isclose(twice, 2 * once, abs_tol=0.002) else WRONG_FORMULA
    require(isclose(twice, once, abs_tol=0.002), mistake, happened)


def se_of(student: Student, differences: Floats, n_train: int, n_valid: int) -> float:
    size = f"{len(differences)} differences"
    return _number(student, size, differences=differences, n_train=n_train, n_valid=n_valid)


@check("corrected_se")
def gives_a_standard_error(student: Student, rng: Generator) -> None:
    """It returns one number."""
    se_of(student, rng.normal(size=10), 80, 20)


@check("corrected_se", points=0.5, after=gives_a_standard_error)
def measures_spread(student: Student, rng: Generator) -> None:
    """It doubles when the differences do, and ignores where they are centred."""
    differences = rng.normal(size=10)
    once, doubled, moved = (
        se_of(student, d, 80, 20) for d in (differences, 2 * differences, differences + 3)
    )
    happened = f"went from {once:.4f} to {doubled:.4f} when the differences were doubled"
    require(once > 0 and isclose(doubled, 2 * once, abs_tol=0.002), WRONG_POWER, happened)
    happened = f"went from {once:.4f} to {moved:.4f} when 3 was added to every difference"
    require(isclose(moved, once, abs_tol=0.002), WRONG_FORMULA, happened)


@check("corrected_se", points=0.5, after=gives_a_standard_error)
def depends_on_the_split(student: Student, rng: Generator) -> None:
    """It is larger when a larger share of the rows is held out."""
    differences = rng.normal(size=10)
    small, large = se_of(student, differences, 90, 10), se_of(student, differences, 60, 40)
    happened = f"returned {large:.4f}, and {small:.4f} with `n_train=90, n_valid=10`"
    require(large > small, NO_CORRECTION if large == small else RATIO_INVERTED, happened)


def rate_of(student: Student, errors: Floats, risks: Floats, z: float) -> float:
    size = f"{len(errors)} datasets of {errors.shape[1]} folds"
    rate = _number(student, size, errors=errors, risks=risks, z=z)
    require(0 <= rate <= 1, NOT_A_SHARE, f"returned {rate:.4g}")
    return rate


@check("miss_rate")
def gives_a_share(student: Student, rng: Generator) -> None:
    """It returns one number from 0 to 1."""
    rate_of(student, rng.uniform(0.4, 0.6, (20, 5)), rng.uniform(0.4, 0.6, 20), 1.645)


@check("miss_rate", points=1, after=gives_a_share)
def counts_plain_misses(student: Student, rng: Generator) -> None:
    """It counts risks far above and far below their own intervals, and none at the centre."""
    errors = rng.uniform(1, 2, (20, 1)) + rng.normal(0, 0.002, (20, 5))
    offsets = rng.permutation(np.repeat([0.1, -0.1, 0], [2, 5, 13]))
    rate, missed = rate_of(student, errors, errors.mean(axis=1) + offsets, 1.645), offsets != 0
    if not isclose(rate, missed.mean(), abs_tol=1e-6):
        sides = [(offsets > 0).mean(), (offsets < 0).mean()]
        mistake = ONE_SIDED if np.isclose(rate, sides).any() else WRONG_INTERVAL
        happened = f"returned {rate:.3f} where {missed.sum()} of 20 intervals miss by far"
        raise Failure(COUNTS_HITS if isclose(rate, 1 - missed.mean()) else mistake, happened)
