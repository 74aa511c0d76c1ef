"""The three estimates on other data, and against the practice world's true risk."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Case,
    Fingerprint,
    Mistake,
    Rows,
    Run,
    Trace,
    Truth,
    draw_seed,
    mistakes,
    traceable_rows,
)
from simulator import simulate, true_risk
from simulator.learners import QuadraticOdds

from ..public import estimates
from .helpers import COARSE_CLIP

FAILS_LEAVE_ONE_OUT = Mistake(
    "fails_leave_one_out",
    "Fails for a large k",
    "Can your way of splitting make folds of only one or two rows?",
)
ROWS = 120  # few enough that training error is far too low, and a smaller training set shows
K = 4  # and the holdout is one fold's size, so that both estimate the same risk


class Confident(Case):
    """For an answer that is right for a timid model. It has the room that the loss itself has."""

    def __init__(self, rng: Generator, **others: Any) -> None:
        note = "with a model whose probabilities run from 0.001 to 0.999"
        data, model = traceable_rows(601, rng), Fingerprint(reach=0.499)
        super().__init__(data, model=model, note=note, mistake=COARSE_CLIP, **others)

    def read(self, run: Run) -> Trace:
        traced = super().read(run)
        is_close = abs(traced.value / traced.right_value - 1) < 0.02
        return replace(traced, fault=None) if is_close else traced


def holdouts(rng: Generator) -> Iterator[Case]:
    for n, fraction in ((613, 0.125), (47, 0.75), (200, 0.45)):
        yield Case(traceable_rows(n, rng, 7), valid_fraction=fraction, seed=draw_seed(rng))
    # So few rows may all have one label.
    yield Case(traceable_rows(60, rng), valid_fraction=0.1, seed=draw_seed(rng), may_fail=True)
    yield Confident(rng, valid_fraction=0.7, seed=draw_seed(rng))


def foldings(rng: Generator) -> Iterator[Case]:
    seed = draw_seed(rng)
    yield Case(traceable_rows(613, rng, columns=13), k=7, seed=seed)
    yield Confident(rng, k=2, seed=seed)
    rare = Rows(traceable_rows(20, rng).X, rng.permutation(np.arange(20) < 3).astype(int))
    note = "with only 3 labels of class 1"
    yield Case(rare, k=5, seed=seed, note=note, mistake=mistakes.ONE_CLASS_FOLD)
    for n, k in ((22, 22), (8, 6)):
        yield Case(traceable_rows(n, rng), k=k, seed=seed, mistake=FAILS_LEAVE_ONE_OUT)


def fresh(rng: Generator, **others: Any) -> Case:
    return Case(Rows(*simulate(ROWS, rng)), model=QuadraticOdds(), **others)


EVERY_ROW = np.arange(ROWS)
training = estimates.training.with_hidden(
    cases=lambda rng: [Case(traceable_rows(1217, rng, columns=13)), Confident(rng)],
    truth=Truth(
        fresh,
        true_risk,
        splits=lambda case: [(EVERY_ROW, EVERY_ROW)],
        biased=True,
        datasets=12,
        title="Over fresh datasets it is as far below the true risk as training error should be.",
    ),
)
validation = estimates.validation.with_hidden(
    cases=holdouts,
    truth=Truth(
        lambda rng: fresh(rng, valid_fraction=1 / K, seed=draw_seed(rng)),
        true_risk,
        splits=lambda case: [(EVERY_ROW[ROWS // K :], EVERY_ROW[: ROWS // K])],
        datasets=40,
    ),
)
cv = estimates.cv.with_hidden(
    cases=foldings,
    truth=Truth(lambda rng: fresh(rng, k=K, seed=draw_seed(rng)), true_risk, datasets=16),
)
