"""Verdicts as plain data. These classes are the stored format, so change them with care."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from foldlab.lab import Kind


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not_attempted"
    BLOCKED = "blocked"
    STUDENT_ERROR = "student_error"
    TIMEOUT = "timeout"
    GRADER_ERROR = "grader_error"


@dataclass(frozen=True)
class Mistake:
    name: str  # what an answer bank calls it: "last_fold_only"
    title: str  # what a report calls it: "Last fold only"
    hint: str  # one question that leads to the cause, and never the answer


@dataclass(frozen=True)
class RowDiagram:
    """What each fit did with each row: one line per fit, one letter per row.

    `t` is trained on, `s` scored, `b` both and `u` unused. A capital marks a fault.
    """

    labels: tuple[str, ...]
    lines: tuple[str, ...]
    caption: str = ""
    kind: Literal["rows"] = "rows"


@dataclass(frozen=True)
class Series:
    label: str
    values: tuple[float, ...]  # one per dataset, all finite


@dataclass(frozen=True)
class EstimatePlot:
    """Estimates over many datasets, against the true risk."""

    series: tuple[Series, ...]
    truth: float
    band: tuple[float, float] | None = None  # where the mean of a right answer falls
    axis: str = "log loss"
    caption: str = ""
    kind: Literal["estimates"] = "estimates"
    quantity: str = "true risk"  # what `truth` is


Figure = RowDiagram | EstimatePlot


@dataclass(frozen=True)
class CheckResult:
    name: str
    title: str
    hidden: bool
    status: Status
    points: float
    earned: float | None  # None after a grader error: withheld, not lost
    mistake: Mistake | None = None
    message: str = ""  # plain text in which `backticks` mark code; it may quote the student
    figures: tuple[Figure, ...] = ()
    facts: dict[str, float | str] = field(default_factory=dict)  # measurements, for reports
    detail: str = ""  # of a grader error: for staff only, as it may quote a hidden check
    function: str = ""  # the student's function that is at fault, where that is known
    undefined: str = ""  # the name for lack of which the answer failed
    teaches: bool = False  # it tests the one thing that the question is there to teach
    charged_in: str = ""  # the question that pays for this mistake, if another one does
    undecided: bool = False  # it, or a check that it needs, left the decision to a person


@dataclass(frozen=True)
class QuestionResult:
    name: str
    kind: Kind
    points: float
    checks: tuple[CheckResult, ...] = ()
    answer: str = ""  # a written answer's Markdown, or the code that was graded
    cause: str | None = None  # a wrong answer that this one calls; its blame is not tested
    review: str = ""  # why a person must give the points, in sentences that the student sees too
    marked_with: tuple[str, ...] = ()  # wrong answers that the staff's versions stood in for
    helpers: str = field(default="", compare=False)  # the student's other code that it relies on

    @property
    def earned(self) -> float | None:
        """None where a person must decide: a written answer, a grader error, or a `review`."""
        if self.review:
            return None
        if self.kind == "written":
            return None if self.answer else 0.0
        if any(check.earned is None for check in self.checks):
            return None
        return round(sum(check.earned or 0.0 for check in self.checks), 6)

    @property
    def first_problem(self) -> CheckResult | None:
        """The check that feedback leads with."""
        fine = (Status.PASSED, Status.BLOCKED)
        return next((check for check in self.checks if check.status not in fine), None)

    @property
    def attempted(self) -> bool:
        if self.kind == "written":
            return bool(self.answer)
        return any(check.status != Status.NOT_ATTEMPTED for check in self.checks)


@dataclass(frozen=True)
class SavedPlot:
    """A picture among a notebook's saved outputs, or one that was pasted into its text."""

    cell: int  # counted from 1
    media_type: Literal["image/png", "image/jpeg"]
    base64: str
    before: str | None = None  # the next written question below it, or the one it was pasted into
    pasted: str = ""  # of a pasted picture: its name, as in `![](attachment:image.png)`


@dataclass(frozen=True)
class NotebookResult:
    lab: str
    questions: tuple[QuestionResult, ...]
    notes: tuple[str, ...] = ()  # what was worked around
    plots: tuple[SavedPlot, ...] = ()
    review: str = ""  # why a person must confirm the total: no answer was found, for example
    predictions: dict[str, str] = field(default_factory=dict)  # the letter of each one made
