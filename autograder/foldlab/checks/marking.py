"""Runs a lab's checks against a notebook's answers: evidence in, results out."""

import traceback
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from foldlab.checks import definition, mistakes
from foldlab.checks.analysis import Analysis
from foldlab.checks.choices import is_one_letter
from foldlab.checks.definition import Check
from foldlab.checks.loading import ChecksByQuestion
from foldlab.checks.locating import point_to_the_line
from foldlab.checks.rows import rng_for
from foldlab.checks.solution import Solution
from foldlab.checks.student import NoValue, Student
from foldlab.checks.verdict import Credit, Failure, Undecided
from foldlab.lab import Lab, Question
from foldlab.results import CheckResult, QuestionResult, Status
from foldlab.sandbox.evidence import Answers, SandboxError

PROBLEM_MISTAKES = {
    "missing": mistakes.UNDEFINED,
    "unfinished": mistakes.UNFINISHED,
    "error": mistakes.ERROR,
    "timeout": mistakes.TOO_SLOW,
    "memory": mistakes.TOO_LARGE,
    "crash": mistakes.CRASH,
    "oversized": mistakes.TOO_LARGE,
}


@definition.check("every question whose checks are all hidden")
def is_defined(student: Student, rng: np.random.Generator) -> None:
    """The answer is defined."""
    try:
        student.value()
    except NoValue as stop:
        if stop.problem.kind != "oversized":  # the hidden checks may never ask for all of it
            raise


def mark(
    lab: Lab,
    checks: ChecksByQuestion,
    answers: Answers,
    attempted: Mapping[str, str],
    only: Collection[str] | None = None,
    watch: Callable[[QuestionResult], None] | None = None,
    solution: Solution | None = None,
    analysis: Analysis | None = None,
) -> tuple[QuestionResult, ...]:
    """Mark the code and choice questions. `attempted` holds the code of those that have any."""
    results = []
    for question in lab.questions:
        name = question.name
        if question.kind != "written" and (only is None or name in only):
            student = Student(answers, lab, name, solution, analysis)
            result = _mark_question(question, checks.get(name, ()), student, attempted.get(name))
            results.append(result)
            if watch:
                watch(result)
    return tuple(results)


def _mark_question(
    question: Question, checks: tuple[Check, ...], student: Student, code: str | None
) -> QuestionResult:
    if question.kind == "choice":
        checks = (is_one_letter, *checks)
    checks = checks or (is_defined,)  # with no check at all, an answer would count as blank
    withheld = 0.0 if any(check.hidden for check in checks) else question.hidden_points
    weight = sum(check.points for check in checks)
    scale = (question.points - withheld) / weight if weight else 0.0
    results: dict[str, CheckResult] = {}
    doubts: list[str] = []
    for check in checks:
        blank = CheckResult(
            check.name,
            check.title,
            check.hidden,
            Status.NOT_ATTEMPTED,
            check.points * scale,
            0.0,
            teaches=check.teaches,
        )
        earlier = [results[needed.name] for needed in check.after]
        blocker = next((result for result in earlier if result.status != Status.PASSED), None)
        if code is None:
            results[check.name] = blank
        elif blocker:
            # What a grader error blocks is withheld with it.
            earned = None if blocker.earned is None else 0.0
            message = f"Needs this first: {blocker.title}"
            blocked = replace(blank, status=Status.BLOCKED, earned=earned, message=message)
            results[check.name] = replace(blocked, undecided=blocker.undecided)
        else:
            judged = _judge(check, student, blank, doubts)
            judged = _unless_unrepaired(check, judged, results.values())
            results[check.name] = _charged_once(check, judged, list(results.values()))
    marked = QuestionResult(question.name, question.kind, question.points, tuple(results.values()))
    return replace(marked, answer=code or "", review=" ".join(dict.fromkeys(doubts)))


def _unless_unrepaired(
    check: Check, result: CheckResult, earlier: Collection[CheckResult]
) -> CheckResult:
    """What the starter or a supplied function already did right is not the student's work."""
    if result.earned and any(r.teaches and r.mistake in check.unrepaired for r in earlier):
        message = f"{result.message} This earns points once the main fault is repaired."
        return replace(result, earned=0.0, message=message.strip())
    return result


def _charged_once(check: Check, result: CheckResult, earlier: list[CheckResult]) -> CheckResult:
    """Where the lesson was learnt, a slip that fails several checks pays for the first of them."""
    if result.earned is None or result.status == Status.PASSED:
        return result
    charged = [other.mistake for other in earlier if other.mistake]
    if result.mistake not in charged and not (check.confirms and charged):
        return result
    if result.mistake not in charged:
        # Its own name for the slip could be wrong: a sum is "too pessimistic" only by its size.
        result = replace(result, mistake=charged[0])
    if {other.status for other in earlier if other.teaches} != {Status.PASSED}:
        return result
    message = f"{result.message} This costs nothing more, since an earlier check took points off."
    return replace(result, earned=result.points, message=message)


def _judge(check: Check, student: Student, blank: CheckResult, doubts: list[str]) -> CheckResult:
    """The reason of a check that is undecided is added to `doubts`."""
    # Every student meets the same data. Public checks use no key, so the notebook agrees.
    key = student.lab.key if check.hidden else ""
    ended = partial(replace, blank)
    student.last_call, student.last_run = f"`{student.question}`", None
    try:
        credit = _credit(check, student, rng_for(key, student.question, check.name))
    except Failure as failure:
        if isinstance(failure, Undecided):  # with no detail, as it may be shown before the deadline
            doubts.append(f"{failure.mistake.title}.")
        return ended(
            title=failure.title or blank.title,
            status=Status.FAILED,
            mistake=failure.mistake,
            message=f"{student.last_call} {failure.happened}. {failure.where or ''}".strip(),
            figures=failure.figures,
            function=failure.function,
            undecided=isinstance(failure, Undecided),
        )
    except NoValue as stop:
        subject = student.last_call
        if stop.problem.kind == "missing":
            subject = f"`{student.asked}`"
        return ended(
            status=Status.TIMEOUT if stop.problem.kind == "timeout" else Status.STUDENT_ERROR,
            mistake=PROBLEM_MISTAKES[stop.problem.kind],
            message=f"{subject} {stop.happened}.",
            function=stop.problem.function,
            undefined=stop.problem.name if stop.problem.is_undefined_name else "",
        )
    except Exception as error:
        # A check's own message could quote what students must not see.
        cause = str(error) if isinstance(error, SandboxError) else _where(error)
        message = f"The grader failed here, through no fault of this answer ({cause})."
        detail = _for_staff(error, student.lab.folder)
        return ended(status=Status.GRADER_ERROR, earned=None, message=message, detail=detail)
    share = min(max(credit.share, 0.0), 1.0)
    return ended(
        status=Status.PASSED if share == 1 else Status.FAILED,
        earned=blank.points * share,
        mistake=credit.mistake,
        message=credit.message,
        figures=credit.figures,
        facts=credit.facts,
    )


def _credit(check: Check, student: Student, rng: np.random.Generator) -> Credit:
    with np.errstate(all="ignore"):
        try:
            return check.judge(student, rng) or Credit()
        except Failure as failure:
            if student.last_run:
                point_to_the_line(failure, student.last_run)
            raise


def _where(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:][-3:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}"


def _for_staff(error: Exception, lab_folder: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(lab_folder.resolve())]
    place = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"
