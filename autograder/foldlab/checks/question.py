"""Makes the checks of a question that asks for a cross-validated loss."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from numpy.random import Generator

from foldlab.checks import mistakes, rules
from foldlab.checks.case import Case, Rule, Trial
from foldlab.checks.definition import Check, Declaration, Judge
from foldlab.checks.locating import point_to_the_code
from foldlab.checks.student import Student, errors_mean, may_fail
from foldlab.checks.truth import Truth
from foldlab.checks.verdict import Credit, Failure
from foldlab.results import Mistake

# Shares of the points. The lesson also takes the share of a public check that is left out.
FOLDS, VALUE, HIDDEN = 0.10, 0.15, 0.25
SEED, TRUTH = 0.10, 0.05  # of HIDDEN; the other cases have the rest
TRIES = 8

MakeCase = Callable[[int, int, Generator], Case | Iterable[Case]]  # rows, folds, rng
MakeCases = Callable[[Generator], Iterable[Case]]
Rules = Rule | Sequence[Rule]


@dataclass(frozen=True, eq=False)
class CVQuestion(Declaration):
    name: str
    points: float
    case: MakeCase
    teaches: tuple[Rule, ...]
    also: tuple[Rule, ...]
    value: tuple[Rule, ...]
    seeded: tuple[Rule, ...]
    rows: int
    unrepaired: tuple[Mistake, ...] = ()
    cases: MakeCases | None = None
    truth: Truth | None = None

    def with_hidden(
        self, cases: MakeCases | None = None, truth: Truth | None = None
    ) -> "CVQuestion":
        """For a hidden file: more cases on which every rule must hold, and a truth study."""
        return replace(self, cases=cases, truth=truth)

    def checks(self) -> list[Check]:
        checks: list[Check] = []

        def add(name: str, title: str, share: float, judge: Judge, **traits: Any) -> None:
            points, after = round(self.points * share, 6), tuple(checks[:1])
            made = Check(name, title, (self.name,), points, judge, after)
            checks.append(replace(made, unrepaired=self.unrepaired, **traits))

        add("runs", "It runs, and uses the given model.", 0, self._runs)
        lesson = 1 - HIDDEN - FOLDS * bool(self.also) - VALUE * bool(self.value)
        add("lesson", _title(self.teaches), lesson, self._lesson, teaches=True)
        if self.also:
            add("folds", _title(self.also), FOLDS, self._folds)
        if self.value:
            add("value", _title(self.value), VALUE, self._value)
        if self.seeded:
            add("seed", _title(self.seeded), SEED, self._seed, hidden=True)
        rest = HIDDEN - SEED * bool(self.seeded) - TRUTH * bool(self.truth)
        title = "It passes the public checks on data of other sizes and kinds too."
        add("cases", title, rest, self._other_cases, hidden=True)
        if self.truth:
            add("truth", self.truth.title, TRUTH, self.truth.judge, hidden=True, confirms=True)
        return checks

    def _runs(self, student: Student, rng: Generator) -> None:
        next(self._make(self.rows, 2, rng)).trial(student, rng)

    def _lesson(self, student: Student, rng: Generator) -> Credit:
        # These rows divide evenly, so that a slip with the leftover ones is no missed lesson.
        first, *others = self._make(self.rows, 3, rng)
        trial = first.trial(student, rng)
        credits = [shown for shown in _apply(self.teaches, trial) if isinstance(shown, Credit)]
        for case in others:
            _obey(self.teaches, case, student, rng)
        return credits[0] if credits else Credit(figures=(trial.diagram(),))

    def _folds(self, student: Student, rng: Generator) -> None:
        _obey(self.also, next(self._make(self.rows - 1, 4, rng)), student, rng)

    def _value(self, student: Student, rng: Generator) -> None:
        _apply(self.value, self._clear_trial(self.rows + 24, 4, student, rng))

    def _seed(self, student: Student, rng: Generator) -> None:
        _obey(self.seeded, next(self._make(self.rows + 12, 2, rng)), student, rng)

    def _other_cases(self, student: Student, rng: Generator) -> None:
        every_rule = (*self.teaches, *self.also, *self.value)
        try:
            _apply(every_rule, self._clear_trial(2 * self.rows + 13, 5, student, rng))
            for case in self.cases(rng) if self.cases else ():
                _obey(every_rule, case, student, rng)
        except Failure as failure:
            failure.title = ""  # the rule's title may already stand above, as passed
            raise

    def _clear_trial(self, n: int, k: int, student: Student, rng: Generator) -> Trial:
        """The last fold may happen to be the best one too. Other rows will show which was meant."""
        for _ in range(TRIES):
            trial = next(self._make(n, k, rng)).trial(student, rng)
            if not (trial.fault and trial.fault.in_doubt):
                break
        return trial

    def _make(self, n: int, k: int, rng: Generator) -> Iterator[Case]:
        made = self.case(n, k, rng)
        return iter([made] if isinstance(made, Case) else made)


def cv_question(
    name: str,
    *,
    points: float,
    case: MakeCase,
    teaches: Rules,
    also: Rules = rules.k_fold,
    value: Rules | None = rules.returns_the_loss,
    seeded: Rules | None = rules.seeded,
    rows: int = 60,
    unrepaired: Sequence[Mistake] = (),
) -> CVQuestion:
    """`case(n, k, rng)` makes a call of about n rows and k folds. `rows` is the usual n.

    If it makes several, the lesson is judged on each of them, and the rest on the first.
    `unrepaired` are the mistakes of an answer that adds nothing to the starter, or to the plain CV
    that the lab supplies: it earns nothing.
    """
    groups = [(r,) if callable(r) else tuple(r or ()) for r in (teaches, also, value, seeded)]
    untitled = [rule for group in groups for rule in group if not rule.__doc__]
    if untitled:
        raise ValueError(f"the rule {untitled[0].__name__} needs a docstring as its title")
    if not groups[0]:
        raise ValueError(f"{name}: `teaches` needs a rule")
    question = CVQuestion(name, points, case, groups[0], groups[1], groups[2], groups[3], rows)
    return replace(question, unrepaired=tuple(unrepaired))


def _title(group: Sequence[Rule]) -> str:
    return " ".join((rule.__doc__ or "").strip().splitlines()[0] for rule in group)


def _obey(group: Sequence[Rule], case: Case, student: Student, rng: Generator) -> None:
    with may_fail() if case.may_fail else nullcontext():
        with errors_mean(case.mistake, "") if case.mistake else nullcontext():
            trial = case.trial(student, rng)
        if case.may_fail and trial.fault and trial.fault.mistake == mistakes.NOT_FINITE:
            return
        _apply(group, trial)


def _apply(group: Sequence[Rule], trial: Trial) -> list[object]:
    call, shown = trial.student.last_call, []
    for rule in group:
        trial.student.last_call = call  # the rule before may have made calls of its own
        try:
            shown.append(rule(trial))
        except Failure as failure:
            point_to_the_code(failure, trial)
            failure.mistake = trial.case.mistake or failure.mistake
            failure.title = _title([rule])
            raise
    return shown
