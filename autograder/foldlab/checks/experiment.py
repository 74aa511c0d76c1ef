"""Makes the checks of a student's own simulation, which draws one dataset for each given seed.

The answer is `name(..., seeds)`, and returns the mean of one number per dataset, with its standard
error. The seeds fix the datasets, so the simulator gives the exact result. The code that finds it
would be an answer, so it is hidden, and students get only its numbers for the example seeds.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import joblib
import numpy as np
from numpy.random import Generator

from foldlab.checks import mistakes
from foldlab.checks.definition import Check
from foldlab.checks.rows import rng_for
from foldlab.checks.run import Run
from foldlab.checks.student import Student
from foldlab.checks.values import agrees
from foldlab.checks.verdict import Credit, Failure, require
from foldlab.results import Mistake
from foldlab.sandbox.evidence import SandboxError
from simulator.risk import Floats

LESSON, MEAN, ERROR, HIDDEN = 0.6, 0.1, 0.1, 0.2  # shares of the points
NAMED_MISTAKE = 0.4  # of LESSON: the simulation works, but measures something else
DATASETS = 6

ONE_DATASET = Mistake(
    "one_dataset", "One dataset only", "What does your loop keep from each seed but one?"
)
OTHER_SEEDS = Mistake(
    "other_seeds", "Other datasets", "Which seeds does your loop use, if `seeds` is [17, 4, 250]?"
)
OTHER_SIGN = Mistake("sign_flipped", "The wrong sign", "Which number is taken from which?")
SPREAD_FOR_ERROR = Mistake(
    "spread_for_error",
    "The spread, not the standard error",
    "Should the uncertainty of a mean stay the same when you add datasets?",
)
WRONG_ERROR = Mistake(
    "wrong_standard_error",
    "A wrong standard error",
    "How does the standard error of a mean follow from the values that were averaged?",
)
OTHER_QUANTITY = Mistake(
    "other_quantity",
    "Another quantity",
    "Take one seed. Is each step of the question done, on that seed's dataset and with the given "
    "arguments?",
)

Arguments = Callable[[Generator], dict[str, Any]]  # all but `seeds`, in the signature's order
Demand = Callable[["_Result"], None]  # raises a Failure if it is not met


@dataclass(frozen=True)
class Measured:
    """One dataset's number by each right route, and by each route of each mistake."""

    right: Sequence[float]
    mistaken: Mapping[Mistake, float | Sequence[float]] = field(default_factory=dict)

    def as_plain(self) -> Any:
        mistaken = [[*astuple(m), np.ravel(value).tolist()] for m, value in self.mistaken.items()]
        return [np.ravel(self.right).tolist(), mistaken]

    @classmethod
    def from_plain(cls, plain: Any) -> "Measured":
        right, mistaken = plain
        return cls(right, {Mistake(*fields): values for *fields, values in mistaken})


class Experiment:
    """`title` is that of the check that the right thing is measured."""

    def __init__(self, name: str, points: float, title: str) -> None:
        self.name, self.points, self.title = name, points, title
        self._measure: Callable[..., Measured] | None = None  # students' copies have none
        # A whole class meets the same arguments and seeds, so each dataset is measured once.
        self._remembered: dict[str, Callable[..., Measured]] = {}
        # The public checks judge the same calls, so each answer makes them once.
        self._results: WeakKeyDictionary[Student, dict[str, _Result]] = WeakKeyDictionary()

    def public(self, arguments: Arguments) -> list[Check]:
        def made(name: str, title: str, share: float, judge: Any, *after: Check) -> Check:
            points, judge = round(self.points * share, 6), partial(judge, arguments)
            traits: dict[str, Any] = {"teaches": name == "lesson", "uses_solution": True}
            return Check(name, title, (self.name,), points, judge, after, **traits)

        def asking(demand: Demand) -> Any:
            return partial(self._ask, demand)

        runs = made("runs", "It runs, and returns a result.", 0, self._runs)
        title = "The simulator can tell what it measures."
        known = made("known", title, 0, asking(_Result.require_known), runs)
        lesson = made("lesson", self.title, LESSON, self._lesson, known)
        title = "The first number is the mean of what it measures."
        mean = made("mean", title, MEAN, asking(_Result.require_mean), known)
        title = "The second is its standard error."
        error = made("error", title, ERROR, asking(_Result.require_error), known)
        return [runs, known, lesson, mean, error]

    def hidden(
        self, public: Sequence[Check], arguments: Arguments, measure: Callable[..., Measured]
    ) -> Check:
        """`measure` takes the arguments by name, and one `seed`. The public checks use it too."""
        self._measure = measure

        def judge(student: Student, rng: Generator) -> None:
            result = self._result(arguments, student, rng, DATASETS + 3)
            result.require_right()
            result.require_mean()
            result.require_error()

        title = "It passes the public checks with other arguments too."
        points = round(self.points * HIDDEN, 6)
        after = tuple(check for check in public if check.teaches)
        return Check("cases", title, (self.name,), points, judge, after)

    def _runs(self, arguments: Arguments, student: Student, rng: Generator) -> None:
        _numbers(student.call(**arguments(rng), seeds=[17, 4, 250]))

    def _lesson(self, arguments: Arguments, student: Student, rng: Generator) -> Credit | None:
        try:
            # One mean of another quantity may agree by chance.
            self._example(arguments, student, rng).require_right()
            self._ask(_Result.require_right, arguments, student, rng)
        except Failure as failure:
            if failure.mistake == OTHER_QUANTITY:
                raise
            message = f"{student.last_call} {failure.happened}."
            return Credit(NAMED_MISTAKE, message, mistake=failure.mistake)
        return None

    def _ask(self, demand: Demand, arguments: Arguments, student: Student, rng: Generator) -> None:
        """Students hold the examples' numbers, so the grader also tries seeds from the key."""
        results = self._results.setdefault(student, {})

        def shared(name: str, make: Callable[[], _Result]) -> _Result:
            results[name] = results.get(name) or make()
            student.last_call = results[name].call
            return results[name]

        demand(shared("example", lambda: self._example(arguments, student, rng)))
        if self._measure:
            secret = rng_for(student.lab.key, self.name)
            try:
                demand(
                    shared("key", lambda: self._result(arguments, student, secret, DATASETS + 1))
                )
            except Failure as failure:  # its figures could be typed into the next submission
                happened = "passes on the example seeds, but not on others"
                raise Failure(failure.mistake, happened) from failure

    def _example(self, arguments: Arguments, student: Student, rng: Generator) -> "_Result":
        result = self._result(arguments, student, rng, DATASETS)
        if self._measure and not student.solution.can_run:
            return result
        seeds = [*result.seeds, *range(DATASETS)]
        stored: Any = student.solution.published(
            f"{self.name}/{result.seeds}",
            lambda: [result.measure(seed=seed).as_plain() for seed in seeds],
        )
        by_seed = dict(zip(seeds, map(Measured.from_plain, stored), strict=True))
        return replace(result, measure=lambda seed: by_seed[seed])

    def _result(
        self, arguments: Arguments, student: Student, rng: Generator, datasets: int
    ) -> "_Result":
        given, seeds = arguments(rng), rng.choice(np.arange(20, 1000), datasets, False).tolist()

        def measure(seed: int) -> Measured:
            if self._measure is None:
                raise SandboxError(f"no hidden check says how {self.name} is measured")
            return self._measure(**given, seed=seed)

        remembered = self._remembered.setdefault(joblib.hash(given), cache(measure))
        mean, error = _numbers(student.call(**given, seeds=seeds))
        return _Result(mean, error, seeds, remembered, student.last_call)


@dataclass(frozen=True)
class _Result:
    mean: float
    error: float | None
    seeds: list[int]
    measure: Callable[..., Measured]
    call: str  # as feedback words it

    def require_known(self) -> None:
        self._summed_up()

    def require_right(self) -> None:
        if mistake := self._summed_up()[0]:
            raise Failure(mistake, self._against_the_simulator())

    def require_mean(self) -> None:
        means = [float(values.mean()) for values in self._averaged()]
        mistake = OTHER_SIGN if agrees(-self.mean, means[0]) else mistakes.SUM_FOR_MEAN
        happened = f"gave {self.mean:.4f}, where the mean is {means[0]:.4f}"
        require(any(agrees(self.mean, mean) for mean in means), mistake, happened)

    def require_error(self) -> None:
        if self.error is None:
            raise Failure(mistakes.WRONG_TYPE, "returned one number, and no standard error")
        spreads = [float(values.std(ddof=ddof)) for values in self._averaged() for ddof in (1, 0)]
        root = np.sqrt(len(self.seeds))
        if not any(agrees(self.error, spread / root) for spread in spreads):
            is_spread = any(agrees(self.error, spread) for spread in spreads)
            happened = f"gave the standard error {self.error:.4f}, not {spreads[0] / root:.4f}"
            raise Failure(SPREAD_FOR_ERROR if is_spread else WRONG_ERROR, happened)

    def _averaged(self) -> list[Floats]:
        mistake, routes = self._summed_up()
        require(mistake != ONE_DATASET, ONE_DATASET, "gave the number of one dataset")
        return routes

    def _summed_up(self) -> tuple[Mistake | None, list[Floats]]:
        """The numbers that the answer may have summed up, even with a wrong sign or divisor."""
        for mistake, routes in self._suspects():
            if matching := [values for values in routes if self._sums_up(values)]:
                return mistake, matching
        raise Failure(OTHER_QUANTITY, self._against_the_simulator())

    def _sums_up(self, values: Floats) -> bool:
        return any(agrees(abs(self.mean), abs(total)) for total in (values.mean(), values.sum()))

    def _suspects(self) -> Iterator[tuple[Mistake | None, Floats]]:
        """Each with a row for each of its routes, and a column for each dataset."""
        measured = [self.measure(seed=seed) for seed in self.seeds]
        right = np.column_stack([each.right for each in measured])
        yield None, right
        for mistake in measured[0].mistaken:
            yield mistake, np.column_stack([np.ravel(each.mistaken[mistake]) for each in measured])
        yield ONE_DATASET, right[0, [0, -1], None]
        counted = [self.measure(seed=seed).right for seed in range(len(self.seeds))]
        yield OTHER_SEEDS, np.column_stack(counted)

    def _against_the_simulator(self) -> str:
        wanted = np.mean([self.measure(seed=seed).right[0] for seed in self.seeds])
        return f"gave {self.mean:.4f}, where the simulator gives {wanted:.4f}"


def _numbers(run: Run) -> tuple[float, float | None]:
    """The mean, and the standard error if there is one."""
    if not isinstance(run.value, list) and not getattr(run.value, "ndim", 0):
        return run.number(), None
    run.sequence("a mean and a standard error", 2)
    return run.item(0).number(), run.item(1).number()
