"""Nested CV and early stopping on other data, and against the true risk."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Case,
    Fingerprint,
    Rows,
    Truth,
    cross_validate,
    dealt_folds,
    draw_seed,
    traceable_rows,
)
from simulator import simulate, true_risk
from simulator.learners import LinearOdds, QuadraticOdds, StoppedOdds
from simulator.risk import Floats, Ints

from ..public import nested, stopping

K, ROWS, STOP_FRACTION = 2, 600, 0.25
CANDIDATES = (LinearOdds(penalty=1e5), QuadraticOdds(penalty=20))


def contest(data: Rows, learners: Sequence[object], k: int, rng: Generator) -> Case:
    return Case(data, model=learners, k=k, seed=draw_seed(rng))


def contests(rng: Generator) -> Iterator[Case]:
    # Many close contests, so that a wrong rule for the winner cannot agree with all of them.
    for n, count in ((121, 6), (125, 5), (102, 1)):
        yield contest(traceable_rows(n, rng), list(map(Fingerprint, range(count))), 2, rng)
    # Timid fits of a plain signal, whose errors fall by about 0.001 from one to the next.
    X = rng.standard_normal((180, 4))
    near_ties = [LinearOdds(penalty=50_000 / step) for step in (2, 3, 1)]
    yield contest(Rows(X, (X[:, 0] > np.median(X[:, 0])).astype(int)), near_ties, 3, rng)
    # Both do far worse than a coin toss, which a search that starts from a guess may never beat.
    poor = [Fingerprint(reach=0.001, centre=centre) for centre in (0.003, 0.02)]
    yield contest(traceable_rows(140, rng), poor, 2, rng)
    # Where 1s are rare, the first has the better accuracy and squared error, and the worse loss.
    rare = Rows(rng.standard_normal((400, 4)), rng.permutation(np.arange(400) < 76).astype(int))
    yield contest(rare, [poor[0], Fingerprint(reach=0.05)], 2, rng)


def stop_shares(rng: Generator) -> Iterator[Case]:
    for n, share, k in ((153, 0.6, 5), (301, 0.1, 2)):
        yield Case(traceable_rows(n, rng, columns=3), stop_fraction=share, k=k, seed=draw_seed(rng))
    # So few stop rows may all have one label.
    yield Case(traceable_rows(80, rng), stop_fraction=0.15, k=2, seed=draw_seed(rng), may_fail=True)


class Searched:
    """The recipe that nested CV scores."""

    def fit(self, X: Floats, y: Ints) -> Any:
        cases = [Case(Rows(X, y), model=model, k=K) for model in CANDIDATES]
        best = min(cases, key=lambda case: cross_validate(case, dealt_folds(case))[0])
        return best.models[0].train(X, y, {})


class Stopped:
    def fit(self, X: Floats, y: Ints) -> Any:
        cut = round(STOP_FRACTION * len(y))
        return StoppedOdds().fit(X[cut:], y[cut:], X_stop=X[:cut], y_stop=y[:cut])


def scored_by_cv(recipe: object, case: Case) -> tuple[float, float]:
    estimate, model = cross_validate(case.but(model=recipe), dealt_folds(case))
    return estimate, true_risk(model)


def fresh_for_stopping(rng: Generator) -> Case:
    data, model = Rows(*simulate(ROWS, rng)), StoppedOdds()
    return Case(data, model=model, stop_fraction=STOP_FRACTION, k=K, seed=draw_seed(rng))


searched = nested.question.with_hidden(
    cases=contests,
    truth=Truth(
        lambda rng: contest(Rows(*simulate(ROWS, rng)), CANDIDATES, K, rng),
        right=lambda case: scored_by_cv(Searched(), case),
        title="Over fresh datasets it averages the true risk of the models that the search picks.",
    ),
)
stopped = stopping.question.with_hidden(
    cases=stop_shares,
    truth=Truth(fresh_for_stopping, right=lambda case: scored_by_cv(Stopped(), case)),
)
