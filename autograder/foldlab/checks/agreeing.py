"""Makes the checks of a question whose answer must agree with the lesson's own solution."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from foldlab.checks import mistakes
from foldlab.checks.definition import Check, Declaration, Judge
from foldlab.checks.differences import Comparison, family
from foldlab.checks.observation import Arguments, Observation, Use, request_to
from foldlab.checks.rows import rng_for
from foldlab.checks.student import Student, may_fail
from foldlab.checks.verdict import Difference, Failure
from foldlab.sandbox.library_calls import matcher
from foldlab.sandbox.observing import digest

# Shares of the points. The right values on the public inputs have the rest.
FORM, ERRORS, HIDDEN = 0.15, 0.10, 0.25
PUBLIC_INPUTS, HIDDEN_INPUTS = 3, 8
# One check holds both, and a failure has the title of the one that failed.
KEEPS_ARGUMENTS = "It leaves its arguments as they were."
HAS_THE_FORM = "Its result has the expected shape and labels."
Inputs = Callable[[Generator], Arguments]


class Raises:
    """With these arguments changed, the answer must raise this exception or a subclass of it."""

    def __init__(self, error: type[Exception], /, **changes: object) -> None:
        self.error, self.changes = error, changes


@dataclass(frozen=True, eq=False)
class SolutionQuestion(Declaration):
    name: str
    points: float
    inputs: Inputs | None
    use: Use | None
    without: tuple[str, ...]
    raises: tuple[Raises, ...]
    comparison: Comparison
    normalise: Callable[[Any], object] | None
    cases: Callable[[Generator], Iterable[Arguments]] | None = None

    def with_hidden(self, cases: Callable[[Generator], Iterable[Arguments]]) -> "SolutionQuestion":
        """For a hidden file: more inputs, such as edge cases that the question mentions."""
        return replace(self, cases=cases)

    def checks(self) -> list[Check]:
        checks: list[Check] = []

        def add(judge: Judge, share: float, *, after: int | None = None, **traits: Any) -> None:
            name, title = judge.__name__.lstrip("_"), judge.__doc__ or ""
            points, needs = round(self.points * share, 6), () if after is None else (checks[after],)
            check = Check(name, title, (self.name,), points, judge, needs, None, **traits)
            checks.append(replace(check, uses_solution=True))

        if self.inputs is None:  # its one value is the answer, so students cannot be given it
            add(self._kind, 0)
            add(self._value, 1 - FORM, after=0, hidden=True)
            add(self._value_form, FORM, after=1, hidden=True)
            return checks
        add(self._runs, 0)
        if self.without:
            add(self._own_work, 0, after=0)
        lesson = 1 - FORM - HIDDEN - ERRORS * bool(self.raises)
        add(self._values, lesson, after=len(checks) - 1, teaches=True)
        values = len(checks) - 1
        add(self._form, FORM, after=values)
        if self.raises:
            add(self._errors, ERRORS, after=values)
        add(self._other_inputs, HIDDEN, after=values, hidden=True)
        return checks

    def _kind(self, student: Student, rng: Generator) -> None:
        """It is the right kind of value. Only the grader knows whether it is the right one."""
        key = f"{self.name}/kind"
        kind = student.solution.published(key, lambda: family(self._expected(student)[0].value))
        given = student.observe(self.use, None).value
        is_single = [each in ("a number", "text") for each in (kind, family(given))]
        is_boxed = isinstance(given, list | np.ndarray) and len(given) == 1
        if given is None or (is_single[0] and kind != family(given) and not is_boxed):
            raise Failure(mistakes.WRONG_TYPE, f"is {family(given)}, not {kind}")
        if is_single[1] and not is_single[0] and kind != family(True):
            raise Failure(mistakes.WRONG_TYPE, f"is {family(given)}, not {kind}")

    def _value(self, student: Student, rng: Generator) -> None:
        """It has the right value."""
        _fail(student, self._compare(student, [None], self._expected(student)), slips=False)

    def _value_form(self, student: Student, rng: Generator) -> None:
        """It has the expected shape and labels."""
        _fail(student, self._compare(student, [None], self._expected(student)), slips=True)

    def _runs(self, student: Student, rng: Generator) -> None:
        """It runs."""
        inputs, _ = self._examples(student)  # inputs that the solution fails are the staff's fault
        for arguments in inputs:
            student.observe(self.use, arguments)

    def _own_work(self, student: Student, rng: Generator) -> None:
        """It does not call what the question rules out."""
        for arguments in self._draw("", PUBLIC_INPUTS):
            for name, line in student.observe(self.use, arguments, self.without).called:
                place = f", at `{line}`" if line else ""
                raise Failure(mistakes.LIBRARY_USED, f"uses `{name}`{place}")

    def _values(self, student: Student, rng: Generator) -> None:
        """It gives the right values on three example inputs."""
        _fail(student, self._on_the_examples(student), slips=False)
        if student.solution.can_run:  # the examples' values are in the student's folder
            others = self._draw(student.lab.key, HIDDEN_INPUTS)
            pairs = zip(others, self._expected(student, others, "hidden"), strict=True)
            if not any(self._agrees(student, *pair) for pair in pairs):
                student.last_call = f"`{self.name}`"
                happened = f"is right on the examples, and on none of {len(others)} other inputs"
                raise Failure(mistakes.ONLY_THE_EXAMPLES, happened)

    def _form(self, student: Student, rng: Generator) -> None:
        """Its result has the expected shape and labels, and its arguments stay as they were."""
        try:
            _fail(student, self._on_the_examples(student), slips=True)
        except Failure as failure:
            is_change = failure.mistake == mistakes.ARGUMENT_CHANGED
            failure.title = KEEPS_ARGUMENTS if is_change else HAS_THE_FORM
            raise

    def _errors(self, student: Student, rng: Generator) -> None:
        """It raises the exceptions that the question asks for."""
        for required in self.raises:
            arguments = {**self._draw("", 1)[0], **required.changes}
            raised, wanted = student.error_types(self.use, arguments), required.error.__name__
            if not raised:
                raise Failure(mistakes.NO_EXCEPTION, f"did not raise `{wanted}`")
            if wanted not in raised:
                raise Failure(mistakes.WRONG_EXCEPTION, f"raised `{raised[0]}`, not `{wanted}`")

    def _other_inputs(self, student: Student, rng: Generator) -> None:
        """It gives the right values on other inputs."""
        others = self._draw(student.lab.key, HIDDEN_INPUTS)
        others += self.cases(rng) if self.cases else []
        found = list(self._compare(student, others, self._expected(student, others, "hidden")))
        _fail(student, found, slips=False)
        _fail(student, found, slips=True)

    def _draw(self, key: str, count: int) -> list[Arguments]:
        assert self.inputs
        rng = rng_for(key, self.name)
        drawn = [self.inputs(rng) for _ in range(count)]
        if not isinstance(drawn[0], Mapping):
            raise TypeError(f"the inputs of {self.name} must be a dict, from names to arguments")
        return drawn

    def _expected(
        self, student: Student, inputs: Sequence[Arguments | None] = (None,), part: str = ""
    ) -> list[Observation]:
        return [Observation.of(value) for value in self._solve(student, inputs, part)]

    def _solve(self, student: Student, inputs: Sequence[Arguments | None], part: str) -> Any:
        requests = (request_to(self.name, self.use, arguments) for arguments in inputs)
        keyed = {f"{self.name}/{part}/{place}": each for place, each in enumerate(requests)}
        return student.solution.values(keyed)

    def _on_the_examples(self, student: Student) -> Iterator[tuple[str, Difference]]:
        """Students hold the solution's values for these, so feedback may say what is missing."""
        for call, found in self._compare(student, *self._examples(student)):
            yield call, replace(found, happened=found.happened + found.wanted)

    def _examples(self, student: Student) -> tuple[list[Arguments], list[Observation]]:
        inputs = self._draw("", PUBLIC_INPUTS)

        def solve() -> Any:
            values = self._solve(student, inputs, "public")
            others = self._solve(student, self._draw(student.lab.key, HIDDEN_INPUTS), "hidden")
            for right in map(Observation.of, values):  # raises if it is an object, and not data
                self._differences(right.value, right.value)
            if len({digest(value) for value in (*values, *others)}) == 1:
                cause = "the solution gives one value on all inputs, which students would be handed"
                raise ValueError(f"{self.name}: {cause}; draw the inputs with `rng`")
            return values

        values: Any = student.solution.published(f"{self.name}/{digest(inputs)}", solve)
        return inputs, [Observation.of(value) for value in values]

    def _agrees(self, student: Student, arguments: Arguments, expected: Observation) -> bool:
        with may_fail():
            return all(d.is_slip for _, d in self._compare(student, [arguments], [expected]))
        return False

    def _compare(
        self, student: Student, inputs: Sequence[Arguments | None], expected: Sequence[Observation]
    ) -> Iterator[tuple[str, Difference]]:
        """Each difference, after the words for the call that showed it."""
        found, values = [], []
        for arguments, right in zip(inputs, expected, strict=True):
            given = student.observe(self.use, arguments)
            values.append(given.value)
            differences = self._differences(given.value, right.value)
            said = [d.said(is_result=arguments is not None) for d in differences]
            said += [
                Difference(mistakes.ARGUMENT_CHANGED, f"changed its argument `{name}`", True)
                for name in given.changed
                if name not in right.changed and name in (arguments or ())
            ]
            found += [(student.last_call, difference) for difference in said]
        # One wrong number shows no pattern. Several, from different inputs, may.
        wanted = [right.value for right in expected]
        if found and all(type(value) in (int, float) for value in (*values, *wanted)):
            for pattern in self.comparison.differences(values, wanted):
                if pattern.mistake in (mistakes.WRONG_SCALE, mistakes.WRONG_OFFSET):
                    happened = f"gave numbers that are all {pattern.happened.removeprefix('is ')}"
                    yield f"`{self.name}`", replace(pattern, happened=happened)
        yield from found

    def _differences(self, value: Any, expected: Any) -> list[Difference]:
        if self.normalise is None:
            return self.comparison.differences(value, expected)
        right = Observation.plain(self.normalise(expected))
        try:
            normal = Observation.plain(self.normalise(value))
        except Exception:  # it was written for values like the solution's
            return self.comparison.differences(value, expected)
        return self.comparison.differences(normal, right)


def same_as_solution(
    name: str,
    *,
    points: float,
    inputs: Inputs | None = None,
    use: Use | None = None,
    without: str | Sequence[str] = (),
    raises: Raises | Sequence[Raises] = (),
    within: float | None = None,
    ordered: bool = False,
    normalise: Callable[[Any], object] | None = None,
) -> SolutionQuestion:
    """`inputs(rng)` draws the arguments of one call, by name. Without it, `name` is a variable.

    `use(answer, **arguments)` takes the place of that call, such as for a class and its methods.
    """
    ruled_out = (without,) if isinstance(without, str) else tuple(without)
    required = (raises,) if isinstance(raises, Raises) else tuple(raises)
    for each in ruled_out:
        matcher(each)
    if inputs is None and (ruled_out or required):
        raise ValueError(f"{name}: `without` and `raises` judge a call, so they need `inputs`")
    if inputs is not None and not callable(inputs):
        raise ValueError(f"{name}: `inputs` takes a function, such as `lambda rng: dict(x=...)`")
    if not all(isinstance(each, Raises) for each in required):
        raise ValueError(f"{name}: write `raises=Raises(ValueError, k=0)`")
    comparison = Comparison(within, ordered)
    return SolutionQuestion(name, points, inputs, use, ruled_out, required, comparison, normalise)


def _fail(student: Student, found: Iterable[tuple[str, Difference]], *, slips: bool) -> None:
    for call, difference in found:
        if difference.is_slip == slips:
            student.last_call = call
            raise Failure(difference.mistake, difference.happened)
