"""The three formulas' exact values, and the slips that explain other ones."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from foldlab.checks import Failure, Mistake, Student, check, mistakes
from foldlab.checks.formulas import agrees
from simulator.risk import Floats, Ints

from ..public import statistics

FACTOR_OF_TWO = Mistake(
    "factor_of_two", "The factor for squared error", "Which loss has a 2 in its optimism?"
)
WRONG_DIVISOR = Mistake(
    "wrong_divisor", "Not the sample variance", "What does numpy divide by, unless you tell it?"
)
WRONG_RATIO = Mistake(
    "wrong_ratio", "Another ratio", "The validation rows are divided by which number of rows?"
)
WRONG_WIDTH = Mistake(
    "wrong_width",
    "Wrong width",
    "From z, s and the number of folds, how far does the interval reach to either side?",
)
Slips = Sequence[tuple[float, Mistake]]


def _is_one_of(value: float, right: Sequence[float], slips: Slips, otherwise: Mistake) -> None:
    if not any(agrees(value, wanted) for wanted in right):
        mistake = next((mistake for wrong, mistake in slips if agrees(value, wrong)), otherwise)
        raise Failure(mistake, f"returned {value:.4f}, where the formula gives {right[0]:.4f}")


def mean_covariance(logits: Floats, Y: Ints) -> float:
    return float(np.mean(logits * (Y - Y.mean(axis=0))))


@check("covariance_optimism", points=1.5, after=statistics.is_a_mean_over_logits)
def is_the_mean_covariance(student: Student, rng: Generator) -> None:
    """It is the formula's value, with more draws than rows or fewer, and for bold predictions."""
    for draws, n, boldness in ((40, 7, 1), (12, 50, 1), (25, 25, 2.5), (9, 6, -1)):
        logits, Y = statistics.redrawn(draws, n, rng)
        logits[:, ::4] *= -1  # an estimated covariance can be negative, and counts as it is
        logits = np.clip(boldness * logits, -8, 8)
        plain = mean_covariance(logits, Y)
        right = [plain, plain * draws / (draws - 1)]
        slips = [(2 * value, FACTOR_OF_TWO) for value in right]
        slips += [(v / np.log(base), mistakes.WRONG_LOG_BASE) for v in right for base in (2, 10)]
        value = statistics.optimism_of(student, logits, Y)
        _is_one_of(value, right, slips, statistics.WRONG_FORMULA)


@check(
    "corrected_se", points=2, after=(statistics.measures_spread, statistics.depends_on_the_split)
)
def is_the_corrected_error(student: Student, rng: Generator) -> None:
    """It is the formula's value, for few differences or many and for any split."""
    for count, n_train, n_valid in ((5, 80, 20), (30, 131, 19), (2, 40, 65)):
        differences = rng.normal(0.5, 2, count)
        differences[0] = 0  # a tie is a difference too
        variance, ratio = float(differences.var(ddof=1)), n_valid / n_train
        right = np.sqrt((1 / count + ratio) * variance)
        slips = [
            (right * np.sqrt(1 - 1 / count), WRONG_DIVISOR),
            (np.sqrt((1 / count + n_valid / (n_train + n_valid)) * variance), WRONG_RATIO),
        ]
        value = statistics.se_of(student, differences, n_train, n_valid)
        _is_one_of(value, [right], slips, statistics.WRONG_FORMULA)


@check("miss_rate", points=2, after=statistics.counts_plain_misses)
def counts_near_misses(student: Student, rng: Generator) -> None:
    """It tells near misses from near hits, for any z and any number of folds."""
    shapes = (400, 4, 1.645), (250, 10, 1.0), (200, 3, 2.576), (32, 80, 1.833), (40, 40, 1.96)
    for datasets, k, z in shapes:
        errors = rng.normal(1, 0.1, (datasets, 1)) + rng.normal(0, 0.05, (datasets, k))
        # Each risk lies a known number of half-widths from its centre, and none on an edge.
        distances = rng.choice([0.3, 0.7, 0.9, 0.99, 1.01, 1.1, 1.5, 2.5], datasets)
        distances[:2] = 0.99, 2.5
        errors[1] = 1.0  # an interval of no width, which misses
        reach = z * errors.std(axis=1, ddof=1) / np.sqrt(k)
        risks = errors.mean(axis=1) + rng.choice([-1, 1], datasets) * distances * reach
        risks[1] = 1.5
        factors = [(np.sqrt(1 - 1 / k), WRONG_DIVISOR)]
        factors += [(factor, WRONG_WIDTH) for factor in (np.sqrt(k), 1.645 / z, 1.96 / z, 1 / z)]
        slips = [(float(np.mean(distances > factor)), mistake) for factor, mistake in factors]
        right = float(np.mean(distances > 1))
        slips.append((round(right, 2), mistakes.ROUNDED))
        _is_one_of(statistics.rate_of(student, errors, risks, z), [right], slips, WRONG_WIDTH)
