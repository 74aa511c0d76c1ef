"""A final grade: the grader's points, a person's marks and the late penalty, kept apart."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from foldlab.lab import Question
from foldlab.results import QuestionResult
from foldlab.store import Record

GradeStatus = Literal["graded", "needs_review", "unreadable"]


@dataclass(frozen=True)
class QuestionGrade:
    question: Question
    result: QuestionResult | None  # None if the submission could not be graded
    mark: float | None = None  # a person's: a written answer's mark, or an override
    comment: str = ""  # on a written answer, or the reason for an override; the student sees it
    stale: bool = False  # the answer has changed since `mark` was given, so the points are withheld

    @cached_property
    def raw(self) -> float | None:
        """What the grader gave."""
        return self.result.earned if self.result else None

    @property
    def points(self) -> float | None:
        """What counts. None until a person has decided."""
        if self.stale:
            return None
        return self.raw if self.mark is None else self.mark


@dataclass(frozen=True)
class Grade:
    record: Record
    questions: tuple[QuestionGrade, ...]  # one for each of the lab's questions, in order
    status: GradeStatus
    total: float | None  # after the late penalty; None if nothing could be read
    max_total: float
    total_mark: float | None = None  # a person's total, which replaces the sum of the questions
    total_comment: str = ""
    submitted: datetime | None = None  # from the download, or from the marks sheet
    deadline: datetime | None = None  # this student's own, after any extension
    late_days: int = 0
    late_penalty: float = 0.0  # in points
    review: tuple[str, ...] = ()  # what needs a person, apart from unmarked answers; staff only
    notes: tuple[str, ...] = ()  # the file taken, what was worked around, lateness

    @property
    def unmarked(self) -> tuple[str, ...]:
        """The written questions that wait for their first mark."""
        return tuple(
            each.question.name
            for each in self.questions
            if self.total_mark is None
            and each.question.kind == "written"
            and each.result is not None
            and each.raw is None
            and each.mark is None
        )
