"""A check's handle on one answer, wherever its code runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.analysis import Analysis, Data
from foldlab.checks.observation import CPU_SECONDS, Arguments, Observation, Use, request_to
from foldlab.checks.run import Run
from foldlab.checks.solution import Solution
from foldlab.checks.verdict import Failure
from foldlab.lab import Lab
from foldlab.leaks import Review
from foldlab.results import Mistake
from foldlab.sandbox.evidence import (
    Answers,
    Plain,
    Problem,
    Reply,
    Request,
    RunsTrusted,
    SandboxError,
)
from foldlab.sandbox.observing import error_types
from foldlab.sandbox.recorder import Recording


class NoValue(Exception):
    """The student's code raised, hung or crashed."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem

    @property
    def happened(self) -> str:
        problem = self.problem
        detail = f" ({problem.message})" if problem.message else ""
        what = {
            "missing": f"is not defined{detail}",
            "unfinished": "reached starter code",
            "error": f"raised `{problem.message.replace('`', chr(39))}`",
            "timeout": "ran out of time",
            "memory": "ran out of memory",
            "crash": f"stopped Python{detail}",
            "oversized": f"gave more than the grader accepts{detail}",
        }[problem.kind]
        return f"{what} at {problem.place}" if problem.place else what


class Student:
    def __init__(
        self,
        answers: Answers,
        lab: Lab,
        question: str,
        solution: Solution | None = None,
        analysis: Analysis | None = None,
    ) -> None:
        self._analysis = analysis
        self.solution = solution or Solution(lab.folder)
        self.answers = answers
        self.lab = lab
        self.question = question
        self.last_call = f"`{question}`"  # feedback starts with it
        self.last_run: Run | None = None
        self.asked = question

    def call(self, **arguments: object) -> Run:
        """Call the question's function. Give the arguments in the order of its signature."""
        return self.call_with(arguments)

    def call_with(self, arguments: Mapping[str, object], *, pinned: bool = False) -> Run:
        """If `pinned`, code that ignores its seed makes the same draws in every such call."""
        self.last_call = _describe(self.question, arguments)
        request = Request(self.question, dict(arguments), CPU_SECONDS, pinned=pinned)
        self.last_run = self._run(request)
        return self.last_run

    def call_each(self, calls: Sequence[Mapping[str, object]]) -> list[Run]:
        """Calls that are sent together, for a study. Their values come back, but not their fits."""
        self.last_call = f"`{self.question}` on one of {len(calls)} datasets"
        values: list[Plain] = []
        while len(values) < len(calls):
            first, *later = map(dict, calls[len(values) :])
            reply = self._ask(Request(self.question, first, CPU_SECONDS, later=later))
            values += [reply.value, *reply.later[: len(later)]]
        return [Run(value, []) for value in values]

    def value(self, name: str | None = None) -> Plain:
        """Read the question's variable, or another one."""
        name = name or self.question
        self.last_call = f"`{name}`"
        return self._ask(Request(name, None, CPU_SECONDS)).value

    def output(self, use: Use | None = None, /, **arguments: object) -> Any:
        """What the call gives, or `use(answer, **arguments)`. pandas objects keep their labels."""
        return self.observe(use, arguments).value

    def observe(
        self, use: Use | None, arguments: Arguments | None, watched: Sequence[str] = ()
    ) -> Observation:
        self.last_call = _describe_use(self.question, use, arguments)
        return Observation.of(self._ask(request_to(self.question, use, arguments, watched)).value)

    def error_types(self, use: Use | None, arguments: Arguments) -> list[str]:
        """The class of the exception that the call raises, and its bases."""
        self.last_call = _describe_use(self.question, use, arguments)
        request = replace(request_to(self.question, use, arguments), through=error_types)
        names = self._ask(request).value
        return [str(name)[:80] for name in names] if isinstance(names, list) else []

    def names_used(self) -> set[str]:
        """For hidden checks: the notebook's global names that the answer may rest on."""
        return self._code.names_used(self.question)

    def run_trusted(
        self, function: Callable[..., object], *args: object, cpu_seconds: float
    ) -> Plain:
        """For hidden checks: call a function of `simulator` in a confined process of its own."""
        if not isinstance(self.answers, RunsTrusted):
            raise SandboxError("there is no sandbox here")
        reply = self.answers.run_trusted(function, *args, cpu_seconds=cpu_seconds)
        if reply.problem:
            raise NoValue(reply.problem)
        return reply.value

    @contextmanager
    def rerun(self, data: Data, *, cpu_seconds: float) -> Iterator[Callable[[str], "Student"]]:
        """For hidden checks: run the answers' code on other data. Gives each answer by name."""
        with self._code.rerun(data, cpu_seconds) as answers:
            yield lambda name: Student(answers, self.lab, name)

    def review(self, data: Data, *, cpu_seconds: float, about: float = np.nan) -> Review:
        """For hidden checks: look for leaks in that code, or only behind its score `about`."""
        return self._code.review(data, cpu_seconds, about)

    @property
    def shared(self) -> dict[str, Any]:
        """Where hidden checks keep what is costly to find, for other checks of the same code."""
        return self._code.shared

    @property
    def _code(self) -> Analysis:
        if self._analysis is None:
            raise SandboxError("only the grader can run the notebook again")
        return self._analysis

    def _run(self, request: Request) -> Run:
        recorders = {model.name: model for model in _recorders(request.arguments or {})}
        run = Run.of(self._ask(request), recorders)
        return replace(run, again=lambda **changes: self._run(replace(request, **changes)))

    def _ask(self, request: Request) -> Reply:
        self.asked = request.name
        reply = self.answers.ask(request)
        if reply.problem:
            raise NoValue(reply.problem)
        return reply


@contextmanager
def errors_mean(mistake: Mistake, circumstance: str) -> Iterator[None]:
    """Name the mistake behind an exception or a NaN, in a call that was built to expose it."""
    try:
        yield
    except NoValue as stop:
        if stop.problem.kind != "error":
            raise
        happened = f"{circumstance} {stop.happened}".strip()
        raise Failure(mistake, happened, function=stop.problem.function) from stop
    except Failure as failure:
        if failure.mistake != mistakes.NOT_FINITE:
            raise
        raise Failure(mistake, f"{circumstance} {failure.happened}".strip()) from failure


@contextmanager
def may_fail() -> Iterator[None]:
    """For a call that the question does not promise to work: only a wrong number counts."""
    try:
        yield
    except NoValue as stop:
        if stop.problem.kind != "error":
            raise
    except Failure as failure:
        if failure.mistake != mistakes.NOT_FINITE:
            raise


def _recorders(arguments: Mapping[str, object]) -> Iterator[Recording]:
    for argument in arguments.values():
        for item in argument if isinstance(argument, list | tuple) else [argument]:
            if isinstance(item, Recording):
                yield item


def _describe_use(name: str, use: Use | None, arguments: Arguments | None) -> str:
    """For a `use`, arrays go unnamed, as the names are its own: `KNN`, used with `k=3`,"""
    if use is None:
        return f"`{name}`" if arguments is None else _describe(name, arguments)
    values = [shown for each, value in (arguments or {}).items() if (shown := _shown(each, value))]
    how = f" with `{', '.join(values)}`" * bool(values) + _size(arguments or {})
    return f"`{name}`, used{how}," if how else f"`{name}`"


def _short(number: object) -> object:
    return float(f"{number:.6g}") if isinstance(number, float) else number


def _describe(function: str, arguments: Mapping[str, object]) -> str:
    """`cv_error(model, X, y, k=4, seed=0)` on 23 rows"""
    shown = (_shown(name, value) or name for name, value in arguments.items())
    return f"`{function}({', '.join(shown)})`{_size(arguments)}"


def _shown(name: str, value: object) -> str:
    """`k=4`, or nothing for a value that is too long to show."""
    if isinstance(value, int | float | np.number):
        return f"{name}={_short(value)}"
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.size <= 4:
        return f"{name}={[_short(each) for each in value.tolist()]}"
    return ""


def _size(arguments: Mapping[str, object]) -> str:
    for name, value in arguments.items():
        if getattr(value, "ndim", 0) and isinstance(value, Sized) and not _shown(name, value):
            return f" on {len(value)} rows"
    return ""
