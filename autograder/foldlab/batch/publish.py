"""Everything that is derived from the store and the marks sheet: pages, sheets and zips."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from foldlab.batch.changes import Change, record_changes
from foldlab.batch.folder import OutputFolder
from foldlab.copies import Pair, Similar
from foldlab.course import Course
from foldlab.course.digest import code_digest, fingerprint
from foldlab.errors import UsageError
from foldlab.gradebook import (
    GradebookOptions,
    LmsSheet,
    UploadFiles,
    earlier_upload_files,
    write_grades_csv,
    write_upload_files,
)
from foldlab.marks import SHEET, Grade, SavedMeanwhile, extend_sheet
from foldlab.marks.merging import sheets_beside
from foldlab.marks.standing import standing_notices
from foldlab.store import Store, open_store


@dataclass(frozen=True)
class LastRun:
    """What publishing again needs of the last `foldlab grade`."""

    gradebook: GradebookOptions | None = None  # the last that was given, in any run
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Published:
    grades: list[Grade]
    changes: list[Change]
    notices: list[str]
    pairs: Sequence[Pair]
    uploads: UploadFiles | None


@dataclass(frozen=True)
class _Searched:
    digest: str
    similar: Similar


def publish(folder: OutputFolder, lms_sheet: LmsSheet | None, notices: Sequence[str]) -> Published:
    folder.read_marks()  # now, because someone may have saved the sheet during the run
    store, sheet, policy = folder.store, folder.sheet, folder.policy
    grades = [folder.grade_of(store.records[student]) for student in sorted(store.records)]
    notices = [*notices, *sheet.notices, *sheets_beside(sheet, folder.history).values()]
    extend_sheet(sheet, policy, grades)
    try:
        sheet.save(folder.history)
    except (PermissionError, SavedMeanwhile):  # Excel on Windows locks what it has open
        notices.append(f"Rows could not be added to {SHEET}: close it, and run this again.")
    stamps = [folder.pages.write_feedback(grade) for grade in grades]
    write_grades_csv(folder.out, folder.lab, grades, policy.applies)

    uploads = None
    if lms_sheet:
        uploads = write_upload_files(store, lms_sheet, grades)
        notices += [f"{why} ({len(who)}): {'; '.join(who)}." for why, who in uploads.lists.items()]
    else:
        advice = "and its feedback zip are from an earlier run; give --gradebook to update them."
        notices += [f"{path.name} {advice}" for path in earlier_upload_files(folder.out)]
    if policy.applies:
        notices += _without_a_time(grades)
        notices += standing_notices(list(store.records.values()), policy.extra_days)
    similar = _similar_work(folder)
    notices += [similar.notice] if similar.notice else []
    folder.pages.write_for_staff(grades, stamps, notices, similar.pairs)
    changes = record_changes(store, grades, folder.history)
    return Published(grades, changes, notices, similar.pairs, uploads)


def publish_again(out: Path, course: Course) -> Published:
    """With the marks as they are now, and no grading."""
    with open_store(out) as store:
        folder, run = OutputFolder(store, course, store.lab), last_run(store)
        lms_sheet, notices = None, list(run.notices)
        try:
            lms_sheet = folder.read_gradebook(run.gradebook) if run.gradebook else None
        except UsageError as error:
            notices.append(f"The uploads were not brought up to date: {error}.")
        return publish(folder, lms_sheet, notices)


def last_run(store: Store) -> LastRun:
    return store.recall("command", LastRun) or LastRun()


def remember_run(store: Store, gradebook: GradebookOptions | None, notices: Sequence[str]) -> None:
    if gradebook:
        groups = gradebook.groups and gradebook.groups.resolve()
        gradebook = replace(gradebook, path=gradebook.path.resolve(), groups=groups)
    store.remember("command", LastRun(gradebook or last_run(store).gradebook, tuple(notices)))


def _similar_work(folder: OutputFolder) -> Similar:
    """Copies are looked for again only when an answer has changed."""
    store = folder.store
    records = [store.records[student] for student in sorted(store.records)]
    graded = [(each.student, repr(each.digests), each.has_grader_error) for each in records]
    digest = fingerprint([folder.checks, graded, code_digest("copies")])
    searched = store.recall("similar", _Searched)
    if searched is None or searched.digest != digest:
        from foldlab.copies.search import find_similar  # here, because a rerun needs no numpy

        searched = _Searched(digest, find_similar(folder.lab, records))
        store.remember("similar", searched)
    return searched.similar


def _without_a_time(grades: Sequence[Grade]) -> list[str]:
    undated = sum(
        grade.submitted is None and grade.record.lms != "canvas" and not grade.late_days
        for grade in grades
    )
    advice = f"for one that was late, add a `late` row to {SHEET}"
    notice = f"Submissions that carry no time ({undated}) count as on time; {advice}."
    return [notice] if undated else []
