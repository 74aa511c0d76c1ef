"""Fits a student's entry somewhere safe. The held-out labels never go there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from foldlab.challenge import mistakes
from foldlab.challenge.entry import Entry, as_predictions
from foldlab.challenge.task import Task
from foldlab.checks import Failure, Student
from foldlab.checks.student import NoValue
from foldlab.sandbox.evidence import Plain, Request
from simulator.boosting import Job, fit_entry
from simulator.risk import Floats


@dataclass(frozen=True)
class ConfinedFitter:
    student: Student
    name: str  # of the variable that holds the entry
    entry: Entry
    task: Task
    seconds: float  # for each job
    confidential: bool = False  # the jobs hold held-out features

    def __call__(self, jobs: Sequence[Job], steps_on: Any = None, seed: int = 0) -> Floats:
        arguments: dict[str, Any] = {
            "jobs": jobs,
            "classes": self.task.classes,
            "params": self.entry.params,
        }
        arguments |= {"steps_on": steps_on, "seed": seed}
        seconds = self.seconds * len(jobs)
        if self.entry.is_only_parameters:
            value = self._in_a_clean_process(arguments, seconds)
        else:
            value = self._in_the_students_process(arguments, seconds)
        return as_predictions(value, sum(len(new) for _, _, new in jobs), self.task)

    def _in_a_clean_process(self, arguments: dict[str, Any], seconds: float) -> Plain:
        try:
            return self.student.run_trusted(
                partial(fit_entry, None, **arguments), cpu_seconds=seconds
            )
        except NoValue as stop:
            if stop.problem.kind != "error":
                raise
            raise Failure(mistakes.BAD_PARAMETER, "could not be fitted by LightGBM") from None

    def _in_the_students_process(self, arguments: dict[str, Any], seconds: float) -> Plain:
        request = Request(
            self.name, arguments, seconds, through=fit_entry, confidential=self.confidential
        )
        reply = self.student.answers.ask(request)
        if reply.problem and reply.problem.kind == "error" and self.confidential:
            happened = "raised an error on the held-out rows, whose text cannot be shown"
            raise Failure(mistakes.FAILS_ON_NEW_ROWS, happened)
        if reply.problem:
            raise NoValue(reply.problem)
        return reply.value
