"""The three questions whose step keeps some of the columns, or standardises them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    MISCLASSIFICATION,
    RMSE,
    Case,
    Rows,
    Trial,
    cv_question,
    draw_seed,
    follow_rows,
    mistakes,
    prepares_like,
    require,
    rules,
    step_inside_folds,
    unless_it_leaks,
)
from simulator.risk import Floats

TIE = 1e-4  # correlations this close may be ranked either way, as float32 would


def features_for(y: Floats, columns: int, rng: Generator) -> Floats:
    """Given more columns than rows, each row spoils one otherwise excellent column.

    Those columns are useless over all rows and the best once that row is held out. So no two
    folds should choose alike, and even a generous shortlist from all rows loses them.
    """
    n, signal = len(y), (y - y.mean()) / y.std()
    # Noise that varies with y sets the F statistic apart from its near relatives.
    X = np.exp(np.outer(signal, rng.uniform(-0.4, 0.4, columns))) * rng.normal(size=(n, columns))
    if columns > n:
        spoiled = rng.permutation(columns)[:n]
        X[:, spoiled] += 1.5 * signal[:, None]
        X[np.arange(n), spoiled] -= signal @ X[:, spoiled] / signal
    spreads = rng.choice([-1, 1], columns) * np.exp(rng.uniform(-1.5, 1.5, columns))
    return np.asarray(spreads * (X + rng.uniform(-3, 3, columns)))


def labelled(n: int, k: int, rng: Generator, columns: int = 0, keep: int = 6) -> Case:
    y = rng.permutation(np.arange(n) % 5 < 2).astype(int)
    data, seed = Rows(features_for(y, columns or n + 10, rng), y), draw_seed(rng)
    return Case(data, n_features=keep, k=k, seed=seed, loss=MISCLASSIFICATION, identify=follow_rows)


def measured(n: int, k: int, rng: Generator, columns: int = 0, keep: int = 6) -> Case:
    # No response is near the mean, where no value of a column could spoil a correlation.
    y = 4 + rng.permutation(np.arange(n) % 2 * 2 - 1) * rng.uniform(1, 3, n)
    data, seed = Rows(features_for(y, columns or n + 10, rng), y), draw_seed(rng)
    return Case(data, n_features=keep, k=k, seed=seed, loss=RMSE, identify=follow_rows)


def also_wide(case: Callable[..., Case], n: int, k: int, rng: Generator) -> Iterator[Case]:
    """Only a wide table shows a shortlist that was made from all rows."""
    yield case(n, k, rng)
    yield case(46, 2, rng, columns=1050, keep=3).but(note="and 1,050 columns")


def strengths(X: Floats, y: Floats) -> Floats:
    """Absolute correlations. With two labels, the F statistic ranks the columns just as they do."""
    X, y = X - X.mean(axis=0), y - y.mean()
    return np.asarray(np.abs(y @ X) / np.sqrt(np.einsum("ij,ij->j", X, X) * (y @ y)))


@unless_it_leaks
def keeps_the_strongest(trial: Trial) -> None:
    """Each model gets the `n_features` columns that are strongest on its training rows."""
    X, y, wanted = trial.data.X, trial.data.y, trial.case["n_features"]
    for fold in trial.folds:
        given, training = fold.fit.X, X[fold.trained]
        happened = f"gave the model {given.shape[1]} columns, not {wanted}"
        require(given.shape[1] == wanted, mistakes.WRONG_FEATURE_COUNT, happened)
        kept = np.abs(given[:3, :, None] - training[:3, None]).sum(axis=0).argmin(axis=1)
        unchanged = np.allclose(given, training[:, kept]) and len(set(kept)) == wanted
        happened = f"gave the model numbers that are not {wanted} different columns of `X`"
        require(unchanged, mistakes.WRONG_STEP, happened)
        strength = strengths(training, y[fold.trained])
        weakest = strength[kept].min()
        rank = 1 + np.count_nonzero(strength > weakest)
        happened = f"kept a column that ranks {rank} of {len(strength)} on a fold's training rows"
        require(weakest > np.delete(strength, kept).max() - TIE, mistakes.WRONG_STEP, happened)
        happened = "predicted from other columns than the model was fitted to, or in another order"
        require(np.allclose(fold.X, X[fold.scored][:, kept]), mistakes.STEP_REFITTED, happened)


SELECTION, SCREENING = (
    cv_question(
        name,
        points=5,
        case=partial(also_wide, case),
        teaches=step_inside_folds,
        also=[rules.k_fold, keeps_the_strongest],
        unrepaired=[mistakes.STEP_FITTED_ONCE, mistakes.STEP_DROPPED],
    )
    for name, case in (("selection_cv_error", labelled), ("screening_cv_rmse", measured))
)


class Standardiser:
    def __init__(self, ddof: int) -> None:
        self.ddof = ddof

    def fit(self, X: Floats, y: object = None) -> Self:
        self.mean, self.spread = X.mean(axis=0), X.std(axis=0, ddof=self.ddof)
        return self

    def transform(self, X: Floats) -> Floats:
        return np.asarray((X - self.mean) / self.spread)


def in_many_units(n: int, k: int, rng: Generator, columns: int = 24) -> Case:
    """So many columns that a row is still known by its ranks, however it was scaled."""
    spreads = np.exp(rng.uniform(-1, 4, columns))
    spreads[-1] = 0.1  # so that a constant in the divisor must be small to be harmless
    X = spreads * (rng.exponential(size=(n, columns)) + rng.uniform(-4, 4, columns))
    data = Rows(X, rng.permutation(np.arange(n) % 2))
    return Case(data, k=k, seed=draw_seed(rng), identify=follow_rows)


SCALING = cv_question(
    "scaling_cv_error",
    points=5,
    case=in_many_units,
    teaches=step_inside_folds,
    also=[rules.k_fold, prepares_like(Standardiser(ddof=0), Standardiser(ddof=1))],
    unrepaired=[mistakes.STEP_FITTED_ONCE, mistakes.STEP_DROPPED],
)
