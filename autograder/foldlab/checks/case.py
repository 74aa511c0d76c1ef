"""One set of arguments for an answer, and what the answer did with them."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from numpy.random import Generator

from foldlab.checks import mistakes
from foldlab.checks.folds import Identify
from foldlab.checks.following import follow_rows
from foldlab.checks.losses import LOG_LOSS, Loss
from foldlab.checks.rows import Rows
from foldlab.checks.run import Run
from foldlab.checks.student import NoValue, Student
from foldlab.checks.tracing import Trace, trace_any
from foldlab.checks.verdict import Failure
from foldlab.results import Mistake
from foldlab.sandbox.recorder import Recorder, Recording, RegressionRecorder
from simulator.risk import Floats, Ints

# The data, a table that reached a model, the table that it was fitted to -> each row's place.
FollowRows = Callable[[Rows, Floats, Floats], Ints]


class Case:
    """The call `answer(model, X, y, **others)`. Give `others` in the order of its signature."""

    def __init__(
        self,
        data: Rows,
        /,
        *,
        loss: Loss = LOG_LOSS,
        model: object = None,  # a learner or a recorder, or a list of them as the `candidates`
        identify: FollowRows | None = None,  # for rows that a step changes, see `follow_rows`
        note: str = "",  # what is special here, for feedback: "with group ids that are text"
        mistake: Mistake | None = None,  # what any failure on this case is called
        may_fail: bool = False,  # the question does not promise that this call works
        weights_as_counts: bool = False,  # a row with a `sample_weight` of 0 is not trained on
        **others: Any,
    ) -> None:
        self.data, self.loss, self.identify, self.others = data, loss, identify, others
        self.model = _recorded(model, data)
        self.note, self.mistake, self.may_fail = note, mistake, may_fail
        self.weights_as_counts = weights_as_counts
        self.pinned = True  # so that an answer that ignores its seed can be measured too

    def __getitem__(self, name: str) -> Any:
        return self.others[name]

    def but(self, **changes: Any) -> Self:
        """A copy with other arguments or attributes: `case.but(seed=1, data=other_rows)`."""
        changed = copy.copy(self)
        changed.others = dict(self.others)
        for name, value in changes.items():
            if name in self.others:
                changed.others[name] = value
            elif hasattr(self, name):
                setattr(changed, name, _recorded(value, self.data) if name == "model" else value)
            else:
                raise TypeError(f"this case has no {name}")
        return changed

    @property
    def models(self) -> Sequence[Recording]:
        return [self.model] if isinstance(self.model, Recording) else self.model

    @property
    def arguments(self) -> dict[str, object]:
        first = "model" if isinstance(self.model, Recording) else "candidates"
        return {first: self.model, "X": self.data.X, "y": self.data.y, **self.others}

    def call(self, student: Student) -> Run:
        try:
            run = student.call_with(self.arguments, pinned=self.pinned)
        finally:
            student.last_call = f"{student.last_call} {self.note}".strip()
        if self.weights_as_counts:
            return replace(run, fits=[fit.with_weights_as_counts() for fit in run.fits])
        return run

    @property
    def find(self) -> Identify | None:
        follow = self.identify
        return (lambda fit, X: follow(self.data, X, fit.X)) if follow else None

    def read(self, run: Run) -> Trace:
        single = "k" not in self.others
        try:
            return trace_any(run, self.data, self.loss, single=single, identify=self.find)
        except Failure as failure:
            if failure.mistake == mistakes.OTHER_DATA and self.identify is follow_rows:
                happened = "gave the model numbers that we could not match with the rows of `X`"
                raise Failure(mistakes.WRONG_STEP, happened) from failure
            raise

    def trial(self, student: Student, rng: Generator) -> "Trial":
        run = self.call(student)
        return Trial(**vars(self.read(run)), case=self, run=run, student=student, rng=rng)


@dataclass(frozen=True, eq=False)
class Trial(Trace):
    """An answer's call on one case. Its folds are known even if its value is wrong."""

    case: Case
    run: Run
    student: Student
    rng: Generator

    def again(self, **changes: Any) -> "Trial":
        return self.case.but(**changes).trial(self.student, self.rng)

    def never_uses(self, name: str) -> bool:
        """Whether the answer still runs, and returns the same, when this array is empty."""
        student = self.student
        last = student.last_call, student.last_run
        try:
            emptied = self.case.but(**{name: self.case[name][:0]}).call(student)
        except NoValue:
            return False
        finally:
            student.last_call, student.last_run = last
        return repr(emptied.value) == repr(self.run.value)


# Raises a Failure unless the trial obeys it. Its docstring's first line is shown as a title.
Rule = Callable[[Trial], object]


def _recorded(model: object, data: Rows) -> Recording | list[Recording]:
    """Feedback names the candidates by their places."""
    if isinstance(model, list | tuple):
        return [_recorder(each, data, f"candidates[{place}]") for place, each in enumerate(model)]
    return _recorder(model, data, "model")


def _recorder(learner: object, data: Rows, name: str) -> Recording:
    if isinstance(learner, Recording):
        return learner
    if data.y.dtype.kind == "f":
        return RegressionRecorder(learner, name)
    return Recorder(learner, name, classes=max(2, int(data.y.max()) + 1))
