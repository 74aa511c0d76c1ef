"""Finds the predictions that reached a call's value, by changing them and calling again.

A prediction that is scored moves the value both when it is made better and when it is made worse.
One that only helps to choose a model moves it one way at most, and one that is printed not at all.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from foldlab.checks.folds import Fold
from foldlab.checks.losses import certain_of
from foldlab.checks.run import Run
from foldlab.checks.student import may_fail
from foldlab.checks.values import agrees
from foldlab.checks.verdict import Failure
from foldlab.sandbox.evidence import Nudges
from foldlab.sandbox.recorder import RegressionRecorder
from simulator.risk import Floats

MAX_CALLS = 200  # for one trace; predictions that are undecided by then count as scored
FEW = 4  # so few parts are tried one by one, and more are halved


class Nudger:
    """Measures one call. If its value is a `choice`, a move in either direction counts."""

    def __init__(self, run: Run, *, choice: bool = False) -> None:
        self._run, self._value, self._choice = run, run.number(), choice
        self._calls = 0

    def can_measure(self) -> bool:
        """Not if the value moves by itself, as it does in code that ignores its seed."""
        return self._run.again is not None and not self._moves_with({})

    def that_count(self, parts: Sequence[Fold]) -> list[Fold]:
        """The parts that reach the value."""
        if len(parts) <= FEW:
            return [part for part in parts if self._count([part])]
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        return [part for half in halves if self._count(half) for part in self.that_count(half)]

    def _count(self, parts: Sequence[Fold]) -> bool:
        if self._calls >= MAX_CALLS:
            return True
        moved = False
        for better in (False, True):
            nudged = [replace(part, output=_nudged(part, better)) for part in parts]
            if self._moves_with(_as_nudges(nudged)):
                if self._choice:
                    return True
                moved = True
            # An accuracy of 1 cannot get better, so that it stays put proves nothing.
            elif not self._choice and not any(map(_same_loss, parts, nudged)):
                return False
        return moved

    def _moves_with(self, nudges: Nudges) -> bool:
        assert self._run.again
        self._calls += 1
        with suppress(Failure), may_fail():
            return not agrees(self._run.again(nudges=nudges).number(), self._value, exactly=True)
        return True


def _nudged(part: Fold, better: bool) -> Floats:
    """Halfway to the right answer or to a wrong one: enough to change a predicted class."""
    y, output = part.outcome[:2]
    if isinstance(part.fit.recorder, RegressionRecorder):
        return np.asarray(y + (output - y) * (0.5 if better else 1.5))
    classes = 2 if output.ndim == 1 else output.shape[1]
    return (output + certain_of(y if better else (y + 1) % classes, output)) / 2


def _same_loss(part: Fold, nudged: Fold) -> bool:
    return part.loss.mean(part.outcome) == part.loss.mean(nudged.outcome)


def _as_nudges(parts: Sequence[Fold]) -> Nudges:
    nudges: Nudges = {}
    for part in parts:
        outputs = zip(map(np.ndarray.tobytes, part.X), part.output, strict=True)
        nudges.setdefault(part.fit.key, {}).update(outputs)
    return nudges
