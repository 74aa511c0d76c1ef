"""Putting a stored result, a person's marks and the deadline together."""

from collections.abc import Sequence

from foldlab.lab import Lab
from foldlab.marks.grade import Grade, GradeStatus, QuestionGrade
from foldlab.marks.lateness import Lateness, LatePolicy, lateness
from foldlab.marks.sheet import LATE, SHEET, Entry
from foldlab.marks.versions import TOTAL, current_version
from foldlab.store import Record, number_text


def final_grade(
    record: Record, lab: Lab, entries: Sequence[Entry], policy: LatePolicy, checks: str
) -> Grade:
    """`checks` is the digest of the lab's checks as they are now."""
    results = {each.name: each for each in record.result.questions} if record.result else {}
    questions = tuple(
        QuestionGrade(each, results.get(each.name), *_typed(record, lab, each.name, entries))
        for each in lab.questions
    )
    total_mark, total_comment, total_is_stale = _typed(record, lab, TOTAL, entries)
    review = [record.doubt] if record.doubt else []
    if total_is_stale:
        review.append(_stale(TOTAL, total_mark))
        total_mark, total_comment = None, ""

    known = [each.points for each in questions if each.points is not None]
    earned = sum(known) if known or record.result else None
    if total_mark is None:
        review += _open_questions(record, questions, checks)
    else:
        earned = total_mark

    late = lateness(record, entries, policy)
    penalty = round(min(earned or 0.0, (late.days or 0) * policy.per_day * lab.points), 6)
    if late.days is None and policy.applies:
        review.append(
            f"Canvas says LATE, but not by how much: fill in the `{LATE}` row of {SHEET}."
        )

    is_decided = total_mark is not None or len(known) == len(questions)
    status: GradeStatus = "graded" if is_decided and not review else "needs_review"
    if not is_decided and record.result is None and not record.grader_failed:
        status = "unreadable"
    worked_around = record.result.notes if record.result else ()
    return Grade(
        record,
        questions,
        status,
        total=None if earned is None else round(earned - penalty, 6),
        max_total=lab.points,
        total_mark=total_mark,
        total_comment=total_comment,
        submitted=late.submitted,
        deadline=late.deadline,
        late_days=late.days or 0,
        late_penalty=penalty,
        review=tuple(review),
        notes=(*record.notes, *worked_around, *_late_notes(late, policy, penalty)),
    )


def _typed(
    record: Record, lab: Lab, question: str, entries: Sequence[Entry]
) -> tuple[float | None, str, bool]:
    """The mark, the comment, and whether the mark was given for another answer."""
    rows = [entry for entry in entries if entry.question == question]
    if not rows:
        return None, "", False
    versions = ("", current_version(record, lab, question))
    current = [entry for entry in rows if entry.version in versions]
    comment = "\n".join(dict.fromkeys(entry.comment for entry in current if entry.comment))
    for candidates, is_stale in ((current, False), (rows, True)):
        if marks := [entry.points for entry in candidates if entry.points is not None]:
            return marks[-1], comment, is_stale
    return None, comment, False


def _open_questions(record: Record, questions: Sequence[QuestionGrade], checks: str) -> list[str]:
    undecided = [each for each in questions if each.points is None]
    reasons = [_stale(each.question.name, each.mark) for each in undecided if each.stale]
    if record.grader_failed and undecided:
        return [f"The grader failed ({record.problem}); the next run tries again."]
    if record.problem and undecided:
        reasons.append(f"Could not be read: {record.problem}.")
    failed = [
        each.question.name
        for each in undecided
        if each.result and each.question.kind != "written" and not each.stale
    ]
    if failed:
        reasons.append(f"The grader failed on {', '.join(failed)}; the next run tries again.")
    if record.result and record.digests.checks != checks:
        reasons.append(
            "Graded with earlier checks: run again with this submission among the paths."
        )
    return reasons


def _stale(question: str, mark: float | None) -> str:
    return (
        f"The mark for {question} ({number_text(mark or 0.0)}) was given before the answer or its "
        f"points changed: fill in its new row in {SHEET}, or clear the old mark."
    )


def _late_notes(late: Lateness, policy: LatePolicy, penalty: float) -> list[str]:
    notes = []
    if late.deadline and late.deadline != policy.deadline:
        notes.append(f"Deadline extended to {late.deadline:%Y-%m-%d %H:%M %Z}.")
    if late.days is None:
        notes.append("Canvas lists this submission as late.")
    elif late.days:
        cost = f": {number_text(penalty)} points off" if penalty else ""
        notes.append(f"Submitted {late.days} day{'s' * (late.days > 1)} late{cost}.")
    return notes
