"""Holds estimates from many fresh datasets against the true risk."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from foldlab.checks import mistakes
from foldlab.checks.case import Case
from foldlab.checks.losses import Outcome
from foldlab.checks.rows import draw_seed
from foldlab.checks.run import Run, kind_of
from foldlab.checks.student import Student
from foldlab.checks.values import right_values
from foldlab.checks.verdict import Credit, require
from foldlab.results import EstimatePlot, Series
from simulator.risk import Floats, Ints

# A normal mean strays this many standard errors once in 1.7 million. The target is once in
# 10,000; the difference is room for skewed losses.
STANDARD_ERRORS = 5.0
HUGE = 1e6  # estimates are drawn and averaged within this, so that no sum overflows


@dataclass(frozen=True)
class Target:
    """Where theory puts a right estimator."""

    truth: float  # the true risk that it estimates
    spread: float  # its standard deviation from dataset to dataset
    bias: float = 0.0  # its mean, less the truth
    error: float = 0.0  # the standard error of truth + bias, where they were simulated

    @classmethod
    def simulated(cls, estimates: ArrayLike, risks: ArrayLike, *, biased: bool = False) -> "Target":
        """From a right estimator's values and the matching true risks, over many datasets."""
        estimates, risks = np.asarray(estimates), np.asarray(risks)
        centre = estimates if biased else risks
        return cls(
            truth=float(risks.mean()),
            spread=_spread_at_most(estimates),
            bias=float(centre.mean() - risks.mean()),
            error=float(centre.std(ddof=1) / np.sqrt(len(centre))),
        )

    def band(self, datasets: int) -> tuple[float, float]:
        """Where a right estimator's mean over that many datasets falls."""
        reach = STANDARD_ERRORS * float(np.hypot(self.spread / np.sqrt(datasets), self.error))
        return self.truth + self.bias - reach, self.truth + self.bias + reach


def _spread_at_most(pilots: Floats) -> float:
    """Their standard deviation, raised by two of its own standard errors.

    The pilots are drawn once, so a spread that is low by chance would narrow the band for every
    class. Heavy tails make it less certain; few pilots can hide those, so none count as lighter
    than the normal's.
    """
    squares = (pilots - pilots.mean()) ** 2
    kurtosis = max(3, np.mean(squares**2) / squares.mean() ** 2) if squares.any() else 3
    error_of_log = np.sqrt((kurtosis - 1) / len(pilots)) / 2
    return float(pilots.std(ddof=1) * np.exp(2 * error_of_log))


def against_truth(
    estimates: Sequence[float],
    target: Target,
    *,
    beside: Sequence[Series] = (),
    axis: str = "log loss",
    quantity: str = "true risk",
    higher_is_better: bool = False,
) -> Credit:
    """Full credit if the mean is in the target's band, else none; either way with the plot.

    `beside` adds other estimators to the plot, such as the broken one that was handed out.
    """
    values = np.clip(estimates, -HUGE, HUGE)
    mean, (low, high) = float(values.mean()), target.band(len(values))
    series = (*beside, Series("yours", tuple(values.tolist())))
    caption = "Each dot is one fresh dataset."
    plot = EstimatePlot(series, target.truth, (low, high), axis, caption, quantity=quantity)
    message = (
        f"Over {len(values)} fresh datasets your estimates averaged {mean:.3f}. "
        f"The {quantity} is {target.truth:.3f}, "
        f"and a right answer averages {low:.3f} to {high:.3f}."
    )
    if np.ptp(values) == 0:
        message = f"Your estimate was {mean:.3f} on each of {len(values)} different datasets."
        return Credit(0.0, message, (plot,), mistake=mistakes.CONSTANT)
    if low <= mean <= high:
        return Credit(1.0, message, (plot,))
    flatters = (mean > high) if higher_is_better else (mean < low)
    mistake = mistakes.TOO_OPTIMISTIC if flatters else mistakes.TOO_PESSIMISTIC
    return Credit(0.0, message, (plot,), mistake=mistake)


def dealt_folds(case: Case) -> list[tuple[Ints, Ints]]:
    """k pairs of training and validation rows. Fresh rows are in random order already."""
    rows, k = np.arange(len(case.data)), case["k"]
    return [(rows[rows % k != fold], rows[fold::k]) for fold in range(k)]


def cross_validate(case: Case, splits: Iterable[tuple[Ints, Ints]]) -> tuple[float, Any]:
    """The staff's estimate on these splits, and the model that was fitted last."""
    (recorder,), (X, y), weights = case.models, (case.data.X, case.data.y), case.loss.weights
    outcomes = []
    for train, valid in splits:
        model = recorder.train(X[train], y[train], {})
        output = recorder.output(model, X[valid])
        outcomes.append(Outcome(y[valid], output, None if weights is None else weights[valid]))
    return right_values(outcomes, case.loss)[0], model


@dataclass(frozen=True, eq=False)
class Truth:
    """A study of an answer's estimates on fresh datasets, from a world whose true risk is known."""

    draw: Callable[[Generator], Case]  # with a real learner: `model=LinearOdds()`
    risk: Callable[[Any], float] | None = None  # of a fitted learner
    splits: Callable[[Case], Iterable[tuple[Ints, Ints]]] = dealt_folds  # those of a right answer
    # In place of those two: a right answer's estimate, and the true risk that it estimates.
    right: Callable[[Case], tuple[float, float]] | None = None
    naive: Callable[[Case], float] | None = None  # an estimate to draw beside the student's
    naive_label: str = "plain shuffled CV"
    item: int | None = None  # the estimate's place, if the answer returns a list
    biased: bool = False  # a right answer is not expected to land on the true risk
    datasets: int = 6
    pilots: int = 100  # other datasets, which show where a right answer lands
    title: str = "Over fresh datasets it averages the true risk of the models that it tested."

    def __post_init__(self) -> None:
        if not (self.risk or self.right):
            raise ValueError("Truth needs `risk` or `right`")

    def right_estimate(self, case: Case) -> tuple[float, float]:
        if self.right:
            return self.right(case)
        assert self.risk
        estimate, model = cross_validate(case, self.splits(case))
        return estimate, self.risk(model)

    @cached_property
    def target(self) -> Target:
        """Simulated once for a whole class."""
        rng = np.random.default_rng(154)
        pilots = [self.right_estimate(self.draw(rng)) for _ in range(self.pilots)]
        estimates, risks = np.transpose(pilots)
        return Target.simulated(estimates, risks, biased=self.biased)

    def _estimate_in(self, run: Run) -> float:
        if self.item is None or run.value is None:
            return run.number()
        happened = f"returned {kind_of(run.value)}, not a list of numbers"
        require(run.item(self.item).value is not None, mistakes.WRONG_TYPE, happened)
        return run.item(self.item).number()

    def judge(self, student: Student, rng: Generator) -> Credit:
        cases, naive = _datasets(self, draw_seed(rng))
        runs = student.call_each([case.arguments for case in cases])
        yours = [self._estimate_in(run) for run in runs]
        beside = [Series(self.naive_label, naive)] if naive else []
        loss = cases[0].loss
        return against_truth(
            yours,
            self.target,
            beside=beside,
            axis=loss.name,
            quantity=f"true {loss.name}" if loss.higher_is_better else "true risk",
            higher_is_better=loss.higher_is_better,
        )


@lru_cache(maxsize=16)
def _datasets(study: Truth, seed: int) -> tuple[list[Case], tuple[float, ...]]:
    """With their naive estimates. A whole class meets the same ones, so they are drawn once."""
    rng = np.random.default_rng(seed)
    cases = [study.draw(rng) for _ in range(study.datasets)]
    return cases, tuple(map(study.naive, cases)) if study.naive else ()
