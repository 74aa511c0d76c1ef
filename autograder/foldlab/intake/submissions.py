"""From every attempt in a download to the one submission that counts for each student."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from foldlab.errors import UsageError
from foldlab.intake.attempt import Attempt
from foldlab.intake.files import File

_CANVAS_FILE = re.compile(r".*?_\d+_(?P<attachment>\d+)_(?P<stem>.+?)(?:-\d+)?(?P<suffix>\.\w+)?")


@dataclass(frozen=True)
class Submission:
    # One attempt. Only nbgrader gives several, one per assignment, and content decides among them.
    attempts: tuple[Attempt, ...]
    notes: tuple[str, ...] = ()
    stands_in_for: str = ""  # the digest of the LMS's submission that a plainly named file replaces

    @property
    def student(self) -> str:
        return self.attempts[0].student

    @property
    def files(self) -> list[File]:
        return [file for attempt in self.attempts for file in attempt.files if file.name]

    def digest(self) -> str:
        facts = [(each.name, str(each.submitted), each.flagged_late) for each in self.attempts]
        files = sorted((file.label, file.size, str(file.checksum())) for file in self.files)
        return hashlib.sha256(repr((facts, files)).encode()).hexdigest()


def latest_submissions(attempts: Sequence[Attempt], lab: str | None) -> list[Submission]:
    """One for each student, in the order of their ids."""
    merged = [_merge(parts) for parts in _grouped(attempts, _occasion)]
    students = _grouped(_tell_namesakes_apart(merged), lambda attempt: attempt.student)
    return sorted((_latest(each, lab) for each in students), key=lambda each: each.student)


def _grouped(
    attempts: Iterable[Attempt], key: Callable[[Attempt], Hashable]
) -> list[list[Attempt]]:
    groups: dict[Hashable, list[Attempt]] = {}
    for attempt in attempts:
        groups.setdefault(key(attempt), []).append(attempt)
    return list(groups.values())


def _occasion(attempt: Attempt) -> Hashable:
    """What the files of one attempt have in common."""
    return replace(attempt, files=(), name="", lms_prefix="", serial=None)


def _merge(parts: list[Attempt]) -> Attempt:
    newest = max(parts, key=lambda part: part.serial or 0)
    files = dict.fromkeys(file for part in parts for file in part.files)
    return replace(newest, files=tuple(files))


def _tell_namesakes_apart(attempts: list[Attempt]) -> list[Attempt]:
    """ann/lab.ipynb and bob/lab.ipynb, each alone in its folder, are ann's and bob's."""
    in_source = Counter(attempt.source for attempt in attempts)
    with_id = Counter(attempt.student for attempt in attempts)
    alone = Counter(
        each.student for each in attempts if not each.lms and in_source[each.source] == 1
    )
    renamed = []
    for attempt in attempts:
        if alone[attempt.student] == with_id[attempt.student] > 1:
            folders = [each.source for each in attempts if each.student == attempt.student]
            attempt = replace(attempt, student=_distinct_part(attempt.source, folders))
        renamed.append(attempt)
    return renamed


def _distinct_part(path: str, paths: list[str]) -> str:
    """The last part of `path` that the others do not all share; failing that, all of it."""
    for depth in range(1, len(PurePath(path).parts)):
        parts = [PurePath(each).parts[-depth:][0] for each in paths]
        if len(set(parts)) == len(set(paths)):
            return PurePath(path).parts[-depth].removesuffix(".zip")
    return path


def _latest(attempts: list[Attempt], lab: str | None) -> Submission:
    refuse_two_systems(attempts[0].student, (attempt.lms for attempt in attempts))
    plain = [attempt for attempt in attempts if not attempt.lms]
    if 0 < len(plain) < len(attempts):
        original = _latest([attempt for attempt in attempts if attempt.lms], lab)
        return stand_in(_latest(plain, lab), original.attempts[0], original.digest())
    attempts = [attempt for attempt in attempts if attempt.assignment == lab] or attempts
    taken, notes = [], []
    for series in _grouped(attempts, lambda attempt: attempt.assignment):
        dated = all(attempt.order is not None for attempt in series)
        latest = sorted(series, key=lambda each: each.order or 0)[-1] if dated else series[-1]
        if len(series) > 1:
            which = "the latest" if dated else "the last given"
            when = f"{latest.submitted:%Y-%m-%d %H:%M}" if latest.submitted else ""
            where = when or f"in {PurePath(latest.source).name}"
            notes.append(f"Took {which} of {len(series)} attempts ({where}).")
        if latest.lms == "canvas":
            current = _without_earlier_uploads(latest.files)
            if len(current) < len(latest.files):
                notes.append("Took the latest of several uploads of the same file.")
            latest = replace(latest, files=current)
        taken.append(latest)
    return Submission(tuple(taken), tuple(notes))


def refuse_two_systems(student: str, systems: Iterable[str]) -> None:
    if len(named := sorted(set(systems) - {""})) > 1:
        raise UsageError(
            f"{student} is an id in both {' and '.join(named)}, and may be two people; "
            "grade each download into a folder of its own"
        )


def stand_in(plain: Submission, original: Attempt, digest: str) -> Submission:
    """A file named after a student's id replaces their files from the LMS, and nothing else."""
    note = "This file stands in for the one in the download, whose submission time is kept."
    return Submission((replace(original, files=tuple(plain.files)),), (*plain.notes, note), digest)


def _without_earlier_uploads(files: tuple[File, ...]) -> tuple[File, ...]:
    """Canvas stores a second lab.ipynb as lab-1.ipynb."""
    matches = [(file, _CANVAS_FILE.fullmatch(file.parts[0])) for file in files]
    newest: dict[tuple[str, ...], int] = {}
    for match in filter(None, (match for _, match in matches)):
        upload = match.group("stem", "suffix")
        newest[upload] = max(newest.get(upload, 0), int(match["attachment"]))
    return tuple(
        file
        for file, match in matches
        if not match or int(match["attachment"]) == newest[match.group("stem", "suffix")]
    )
