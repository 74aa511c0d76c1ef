"""Whose score has moved since the last finished run, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foldlab.marks import Grade
from foldlab.marks.entry import TOTAL
from foldlab.marks.history import Event, History, Said, now, source
from foldlab.marks.sheet import sheet_lock
from foldlab.store import Digests, Store, csv_text, number_text, write_file

CHANGES, HISTORY = "changes.csv", "history.csv"


@dataclass(frozen=True)
class _Score:
    total: float | None
    points: dict[str, float | None]
    marks: dict[str, float]
    late_penalty: float
    digests: Digests
    grader_error: bool


@dataclass(frozen=True)
class _Scores:
    students: dict[str, _Score]


@dataclass(frozen=True)
class Change:
    student: str
    name: str
    before: float | None
    after: float | None
    why: str
    questions: str

    @property
    def reason(self) -> str:
        return f"{self.why} ({self.questions})" if self.questions else self.why


def record_changes(store: Store, grades: Sequence[Grade], history: History) -> list[Change]:
    """changes.csv keeps the list of the last run in which something moved. history.csv has all."""
    before = store.recall("scores", _Scores) or _Scores({})
    after = _Scores({grade.record.student: _score(grade) for grade in grades})
    changes = []
    for student, new in after.students.items():
        old = before.students.get(student, new)
        if (old.total, old.points) != (new.total, new.points):
            name = store.records[student].name
            changes.append(
                Change(student, name, old.total, new.total, _why(old, new), _moved(old, new))
            )
    if changes:
        header = ("student", "name", "before", "after", "why", "questions")
        rows = [header, *(vars(change).values() for change in changes)]
        write_file(store.out / CHANGES, csv_text(rows))
    reasons = {each.student: each.reason for each in changes}
    events = [
        Event(now(), student, "", "grade", "", (Said(points_text(score.total), why),))
        for student, score in after.students.items()
        if (why := reasons.get(student, "")) or not history.of((student, ""))
    ]
    with sheet_lock(store.out):
        history.add(events)
    write_file(store.out / HISTORY, "\ufeff" + csv_text(_history_rows(store, history)))
    store.remember("scores", after)
    return changes


def _history_rows(store: Store, history: History) -> Iterator[tuple[str, ...]]:
    yield "time", "student", "name", "question", "before", "after", "by", "through", "comment"
    marks: dict[tuple[str, str], str] = {}
    for event in history.events:
        key, record = (event.student, event.question), store.records.get(event.student)
        before, marks[key] = marks.get(key, ""), " | ".join(row.mark for row in event.rows)
        who = (event.student, record.name if record else "", event.question or "(grade)")
        comment = " | ".join(row.comment for row in event.rows if row.comment)
        yield event.time, *who, before, marks[key], event.by, source(event), comment


def points_text(points: float | None) -> str:
    return "empty" if points is None else number_text(points)


def _score(grade: Grade) -> _Score:
    marks = {each.question.name: each.mark for each in grade.questions} | {TOTAL: grade.total_mark}
    return _Score(
        grade.total,
        {each.question.name: each.points for each in grade.questions},
        {name: mark for name, mark in marks.items() if mark is not None},
        grade.late_penalty,
        grade.record.digests,
        grade.record.has_grader_error,
    )


def _why(old: _Score, new: _Score) -> str:
    causes = {
        "the submission changed": old.digests.submission != new.digests.submission,
        "the checks or the lab's settings changed": old.digests.checks != new.digests.checks,
        "--run-all was switched": old.digests.options != new.digests.options,
        "the grader failed": new.grader_error and not old.grader_error,
        "a grader error is gone": old.grader_error and not new.grader_error,
        "the marks sheet changed": old.marks != new.marks,
        "the late penalty changed": old.late_penalty != new.late_penalty,
    }
    found = [cause for cause, holds in causes.items() if holds]
    return "; ".join(found) or "the lab's questions, or a mark's version, changed"


def _moved(old: _Score, new: _Score) -> str:
    return ", ".join(
        f"{name} {points_text(old.points.get(name))} -> {points_text(new.points.get(name))}"
        for name in old.points | new.points
        if old.points.get(name) != new.points.get(name)
    )
