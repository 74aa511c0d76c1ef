"""Public checks of `choose_model`."""

from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    Credit,
    Fingerprint,
    Mistake,
    Recorder,
    Rows,
    Student,
    check,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from foldlab.checks.splits import Splits
from foldlab.checks.trace import rounds_of
from simulator.risk import Floats

CANDIDATE_SKIPPED = Mistake(
    "candidate_skipped", "A candidate was not tried", "Does your loop reach every candidate?"
)
CHOSE_THE_WORST = Mistake(
    "chose_the_worst", "Chose the highest error", "Is a higher number better here, or worse?"
)
WRONG_INDEX = Mistake(
    "wrong_index", "Not the winner's index", "How do you keep track of the best one so far?"
)


Round = tuple[list[Splits], Floats]  # each candidate's splits and CV error


def hold_contest(
    student: Student, data: Rows, salts: list[int], k: int, seed: int, **traits: float
) -> tuple[int, list[Splits], Floats]:
    """The index chosen, and the splits and CV errors that it was chosen by."""
    index, rounds = _call(student, data, salts, k, seed, **traits)
    deciding = _deciding_round(student, k) if len(rounds) > 1 else 0
    return index, *rounds[deciding % len(rounds)]


@lru_cache(maxsize=4)
def _deciding_round(student: Student, k: int) -> int:
    """An answer may run another CV only to print it. Its choices show which one counts."""
    data, call = traceable_rows(72, np.random.default_rng(0)), student.last_call
    agreements: Counter[int] = Counter()
    for salts in np.arange(60).reshape(-1, 6).tolist():
        chosen, rounds = _call(student, data, salts, k, seed=7919)
        agreements.update({n: int(e.argmin() == chosen) for n, (_, e) in enumerate(rounds)})
        if sum(count == max(agreements.values()) for count in agreements.values()) == 1:
            break
    student.last_call = call
    return agreements.most_common(1)[0][0]


def _call(
    student: Student, data: Rows, salts: list[int], k: int, seed: int, **traits: float
) -> tuple[int, list[Round]]:
    candidates = [Recorder(Fingerprint(salt, **traits), f"candidate {salt}") for salt in salts]
    run = student.call(candidates=candidates, X=data.X, y=data.y, k=k, seed=seed)
    index = run.number()
    happened = f"returned {index:.4g}, which is no index into {len(salts)} candidates"
    require(index.is_integer(), mistakes.WRONG_TYPE, happened)
    require(0 <= index < len(salts), WRONG_INDEX, happened)
    require(run.fits, mistakes.MODEL_UNUSED, "never fitted any of the candidates")
    found = []
    for place, candidate in enumerate(candidates):
        own = run.of_model(candidate.name)
        require(own.fits, CANDIDATE_SKIPPED, f"never fitted `candidates[{place}]`")
        found.append(rounds_of(own, data))
    return int(index), [
        (
            [Splits(len(data), folds) for folds in one],
            np.array([np.mean([fold.losses.mean() for fold in folds]) for folds in one]),
        )
        for one in zip(*found, strict=False)
    ]


@check("choose_model")
def gives_an_index(student: Student, rng: Generator) -> None:
    """It tries every candidate, and returns an index."""
    hold_contest(student, traceable_rows(60, rng), [1, 2], k=2, seed=0)


@check("choose_model", points=1, after=gives_an_index)
def cross_validates_each(student: Student, rng: Generator) -> Credit:
    """Every candidate is scored by k-fold cross-validation."""
    _, splits, _ = hold_contest(student, traceable_rows(60, rng), [1, 2], k=3, seed=0)
    for own in splits:
        rules.is_k_fold(own, 3)
    return Credit(figures=(splits[0].diagram(caption="The fits of the first candidate."),))


@check("choose_model", points=1, after=cross_validates_each)
def finds_the_winner_anywhere(student: Student, rng: Generator) -> None:
    """A candidate that is best on every fold wins, wherever it stands in the list."""
    data = traceable_rows(60, rng)
    salts = _clearly_ranked(data, hold_contest(student, data, [1, 2], k=2, seed=0)[1][0])
    orders = ([0, 1, 2], [2, 0, 1], [1, 2, 0], [0, 2, 1])
    contests = [hold_contest(student, data, [salts[i] for i in order], 2, 0) for order in orders]
    always_worst = all(index == errors.argmax() for index, _, errors in contests)
    for index, _, errors in contests:
        happened = f"returned {index}, where its CV errors were {errors.round(3).tolist()}"
        require(
            index == errors.argmin(), CHOSE_THE_WORST if always_worst else WRONG_INDEX, happened
        )


def outcomes(data: Rows, splits: Splits, salt: int, **traits: float) -> list[tuple[Floats, Floats]]:
    """The labels and predictions that a candidate would have on these splits."""
    return [
        (
            data.y[fold.scored],
            Fingerprint(salt, **traits)
            .fit(data.X[fold.trained], data.y[fold.trained])
            .predict(data.X[fold.scored]),
        )
        for fold in splits.folds
    ]


def _clearly_ranked(data: Rows, splits: Splits) -> list[int]:
    """Three salts, best first, whose order is the same on each fold."""
    losses = np.array(
        [[LOG_LOSS.of_rows(*f).mean() for f in outcomes(data, splits, s)] for s in range(30)]
    )
    best, worst = losses.max(axis=1).argmin(), losses.min(axis=1).argmax()
    middle = np.abs(losses - (losses[best] + losses[worst]) / 2).max(axis=1).argmin()
    return [int(best), int(middle), int(worst)]
