"""From every attempt in a download to the one submission that counts for each student."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from foldlab.errors import UsageError
from foldlab.intake.submission import Submission, by_student, grouped, is_later

STANDS_IN = "This file stands in for the one in the download, whose submission time is kept."
_SAME_DATES = (
    "Their attempts differ, and neither the download nor the files' dates say which is later. "
    "To grade another, delete their file in results/ and give that attempt alone."
)


def latest_submissions(attempts: Sequence[Submission], lab: str | None) -> list[Submission]:
    """One for each student, in the order of their ids."""
    return [_latest(own, lab) for own in by_student(attempts).values()]


def _latest(attempts: list[Submission], lab: str | None) -> Submission:
    refuse_two_systems(attempts[0].student, (attempt.lms for attempt in attempts))
    plain = [attempt for attempt in attempts if not attempt.lms]
    if 0 < len(plain) < len(attempts):
        original = _latest([attempt for attempt in attempts if attempt.lms], lab)
        file = _latest(plain, lab)  # it replaces their files from the LMS, and nothing else
        return replace(original, files=file.files, notes=(*file.notes, STANDS_IN), doubt=file.doubt)
    attempts = [attempt for attempt in attempts if attempt.assignment == lab] or attempts
    attempts = sorted(attempts, key=lambda attempt: attempt.assignment)
    taken = [_last_of(series) for series in grouped(attempts, lambda each: each.assignment)]
    if len(taken) == 1:
        return taken[0]
    # None of nbgrader's assignments has the lab's name, so the notebooks' content will decide.
    files = (replace(file, submitted=each.submitted) for each in taken for file in each.files)
    notes = (note for each in taken for note in each.notes)
    return replace(taken[0], files=tuple(files), submitted=None, notes=tuple(notes))


def _last_of(series: list[Submission]) -> Submission:
    if len(series) == 1:
        return series[0]
    dated = all(attempt.order is not None for attempt in series)
    latest = max(
        series, key=lambda each: (dated and each.order, each.dates, each.digest(), each.source)
    )
    which = "the latest" if dated else "the newest, by the files' dates,"
    rivals = (each for each in series if each.content_digest() != latest.content_digest())
    if not dated and not all(is_later(latest.dates, each.dates) for each in rivals):
        latest = replace(latest, doubt=latest.doubt or _SAME_DATES)
    when = f"{latest.submitted:%Y-%m-%d %H:%M}" if latest.submitted else ""
    where = when or f"in {PurePath(latest.source).name}"
    note = f"Took {which} of {len(series)} attempts ({where})."
    return replace(latest, notes=(note, *latest.notes))


def refuse_two_systems(student: str, systems: Iterable[str]) -> None:
    if len(named := sorted(set(systems) - {""})) > 1:
        raise UsageError(
            f"{student} is an id in both {' and '.join(named)}, and may be two people; "
            "grade each download into a folder of its own"
        )
