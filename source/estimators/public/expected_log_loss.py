"""Public checks of `expected_log_loss`."""

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    Failure,
    Mistake,
    Student,
    check,
    mistakes,
    require,
)
from foldlab.checks.formulas import agrees, wrong_values
from simulator.risk import Floats

HALF_THE_LOSS = Mistake(
    "half_the_loss", "One label's term is missing", "What does a row cost when its label is 0?"
)
ROUNDED_TRUTH = Mistake(
    "rounded_truth", "p treated as a label", "If p is 0.3, how often is the label 1?"
)


def judge_loss(student: Student, p: Floats, q: Floats) -> None:
    value = student.call(p=p, q=q).number()
    wanted = float(LOG_LOSS.of_rows(p, q).mean())
    if agrees(value, wanted):
        return
    happened = f"returned {value:.4f}, not {wanted:.4f}"
    slips = {
        HALF_THE_LOSS: p * LOG_LOSS.of_rows(np.ones_like(p), q),
        ROUNDED_TRUTH: LOG_LOSS.of_rows(p.round(), q),
    }
    for mistake, losses in slips.items():
        require(not agrees(value, losses.mean()), mistake, happened)
    for wrong, fault in wrong_values([(p, q)], LOG_LOSS):
        require(not agrees(value, wrong), fault.mistake, f"{happened}: that is {fault.description}")
    raise Failure(mistakes.WRONG_VALUE, happened)


@check("expected_log_loss")
def gives_a_number(student: Student, rng: Generator) -> None:
    """It returns one number."""
    student.call(p=np.array([0.2, 0.9]), q=np.array([0.4, 0.7])).number()


@check("expected_log_loss", points=1, after=gives_a_number)
def is_the_expected_loss(student: Student, rng: Generator) -> None:
    """It is the mean expected loss of three predictions."""
    judge_loss(student, np.array([0.2, 0.9, 0.6]), np.array([0.4, 0.7, 0.15]))


@check("expected_log_loss", points=0.5, after=gives_a_number)
def stays_finite(student: Student, rng: Generator) -> None:
    """It is finite where q is 0 or 1."""
    student.call(p=np.array([0.0, 0.5, 0.5, 1.0]), q=np.array([0.0, 0.0, 1.0, 1.0])).number()
