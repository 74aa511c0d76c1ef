"""Holds estimates from many fresh datasets against the true risk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from foldlab.checks import mistakes
from foldlab.checks.definition import Credit
from foldlab.results import EstimatePlot, Series

# A normal mean strays this many standard errors once in 1.7 million. The target is once in
# 10,000; the difference is room for skewed losses and for a spread that is itself estimated.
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
            spread=float(estimates.std(ddof=1)),
            bias=float(centre.mean() - risks.mean()),
            error=float(centre.std(ddof=1) / np.sqrt(len(centre))),
        )

    def band(self, datasets: int) -> tuple[float, float]:
        """Where a right estimator's mean over that many datasets falls."""
        reach = STANDARD_ERRORS * float(np.hypot(self.spread / np.sqrt(datasets), self.error))
        return self.truth + self.bias - reach, self.truth + self.bias + reach


def against_truth(
    estimates: Sequence[float],
    target: Target,
    *,
    beside: Sequence[Series] = (),
    axis: str = "log loss",
) -> Credit:
    """Full credit if the mean is in the target's band, else none; either way with the plot.

    `beside` adds other estimators to the plot, such as the broken one that was handed out.
    """
    values = np.clip(estimates, -HUGE, HUGE)
    mean, (low, high) = float(values.mean()), target.band(len(values))
    series = (*beside, Series("yours", tuple(values.tolist())))
    plot = EstimatePlot(series, target.truth, (low, high), axis, "Each dot is one fresh dataset.")
    message = (
        f"Over {len(values)} fresh datasets your estimates averaged {mean:.3f}. "
        f"The true risk is {target.truth:.3f}, and a right answer averages {low:.3f} to {high:.3f}."
    )
    if np.ptp(values) == 0:
        message = f"Your estimate was {mean:.3f} on each of {len(values)} different datasets."
        return Credit(0.0, message, (plot,), mistake=mistakes.CONSTANT)
    if low <= mean <= high:
        return Credit(1.0, message, (plot,))
    mistake = mistakes.TOO_OPTIMISTIC if mean < low else mistakes.TOO_PESSIMISTIC
    return Credit(0.0, message, (plot,), mistake=mistake)
