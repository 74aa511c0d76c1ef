"""One call of a student's function: its value, and what it did with the recording models."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.verdict import Failure, require
from foldlab.sandbox.evidence import Estimator, FitRecord, Opaque, Plain, Reply
from foldlab.sandbox.recorder import Recording, fit_key
from simulator.risk import Floats


@dataclass(eq=False)
class Prediction:
    X: Floats
    options: dict[str, Plain]  # "method" is "predict" or "predict_proba"


@dataclass(eq=False)
class Fit:
    """Only inputs are taken from the sandbox. What the model made of them is worked out here."""

    recorder: Recording
    X: Floats
    y: Floats
    options: dict[str, Plain]
    predictions: list[Prediction] = field(default_factory=list)

    @cached_property
    def key(self) -> bytes:
        return fit_key(FitRecord(self.recorder.name, self.X, self.y, self.options))

    @cached_property
    def model(self) -> Any:
        try:
            return self.recorder.train(self.X, self.y, self.options)
        except Exception as error:  # a fit that cannot be repeated never took place
            raise Failure(mistakes.OTHER_DATA, "gave the model data that it cannot fit") from error

    def output(self, X: Floats) -> Floats:
        """The probability of class 1, or of each of more classes, or a regressor's prediction."""
        output: Floats = self.recorder.output(self.model, X)
        return output

    def with_weights_as_counts(self) -> "Fit":
        """If some weights are 0, the fit to the rows that they draw, each as often as drawn."""
        weights = self.options.get("sample_weight")
        if not isinstance(weights, np.ndarray) or weights.shape != self.y.shape:
            return self
        if weights.all() or not weights.any():
            return self
        used = weights != 0
        counts = np.abs(weights) / np.abs(weights[used]).min()
        are_counts = np.allclose(counts, counts.round()) and counts.max() <= len(counts)
        rows = np.arange(len(used)).repeat((counts.round() if are_counts else used).astype(int))
        drawn = replace(self, X=self.X[rows], y=self.y[rows])
        drawn.key, drawn.model = self.key, self.model  # it is still the fit that took place
        return drawn


@dataclass(frozen=True)
class Run:
    value: Plain
    fits: list[Fit]
    again: Callable[..., "Run"] | None = None  # repeats the call, with changes to its Request

    @classmethod
    def of(cls, reply: Reply, recorders: Mapping[str, Recording]) -> "Run":
        fits = {
            index: Fit(recorders[record.model], record.X, record.y, record.options)
            for index, record in enumerate(reply.fits)
            if record.model in recorders
        }
        for record in reply.predictions:
            if record.fit in fits:
                fits[record.fit].predictions.append(Prediction(record.X, record.options))
        return cls(reply.value, list(fits.values()))

    def of_model(self, name: str) -> "Run":
        """The same call, with the fits of one recorder only."""
        return replace(self, fits=[fit for fit in self.fits if fit.recorder.name == name])

    def item(self, place: int, fits: list[Fit] | None = None) -> "Run":
        """The call as if it had returned one item of its list, and made only these fits."""
        items = self.value.tolist() if isinstance(self.value, np.ndarray) else self.value
        value = items[place] if isinstance(items, list) and place < len(items) else None
        whole = self.again
        again = (lambda **changes: whole(**changes).item(place)) if whole else None
        return Run(value, self.fits if fits is None else fits, again)

    def number(self) -> float:
        """The value, which must be one finite number."""
        value = self.value
        require(value is not None, mistakes.NO_RETURN, "returned `None`")
        if isinstance(value, np.ndarray) and value.size == 1:
            value = value.item()
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise Failure(mistakes.WRONG_TYPE, f"returned {kind_of(value)}, not one number")
        require(math.isfinite(value), mistakes.NOT_FINITE, f"returned {value}")
        return float(value)

    def sequence(self, wanted: str, length: int | None = None) -> list[Any]:
        """The value, which must be a list or an array with items. `wanted` says so in feedback."""
        require(self.value is not None, mistakes.NO_RETURN, "returned `None`")
        items = self.value.tolist() if isinstance(self.value, np.ndarray) else self.value
        if not isinstance(items, list) or not items or length not in (None, len(items)):
            raise Failure(mistakes.WRONG_TYPE, f"returned {kind_of(self.value)}, not {wanted}")
        return items

    def mean(self) -> float:
        """Like `number`, but forgives an array or a list of numbers that was not yet averaged."""
        with suppress(TypeError, ValueError):
            if isinstance(self.value, list | np.ndarray) and len(self.value):
                return replace(self, value=float(np.asarray(self.value, float).mean())).number()
        return self.number()


def kind_of(value: Plain) -> str:
    """What a value is, in words for feedback."""
    match value:
        case np.ndarray():
            return f"an array of shape {value.shape}"
        case list():
            return f"a sequence of {len(value)} items"
        case dict():
            return "a dictionary"
        case Estimator():
            return "a model"
        case Opaque():
            return f"an object of type `{value.type_name}`"
        case str():
            return f"the text `{value[:40]!r}`"
        case _:
            return f"`{value}`"
