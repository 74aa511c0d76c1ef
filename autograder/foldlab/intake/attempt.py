"""What a student handed in at one time, and who handed it in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from dateutil import parser

from foldlab.intake.files import File


@dataclass(frozen=True)
class Attempt:
    student: str
    files: tuple[File, ...]
    name: str = ""
    lms: str = ""
    lms_prefix: str = ""  # how a feedback file's name must start
    submitted: datetime | None = None
    flagged_late: bool = False
    serial: int | None = None  # Canvas gives no time, but its attachment ids only go up
    assignment: str = ""  # nbgrader's folders hold all of a course's assignments
    source: str = ""  # the folder or zip in which it was found

    @property
    def order(self) -> float | None:
        """Higher for a student's later attempts; None if the download does not say."""
        if self.submitted is None:
            return None if self.serial is None else float(self.serial)
        return self.submitted.replace(tzinfo=self.submitted.tzinfo or UTC).timestamp()


Children = dict[str, list[File]]


def children_of(files: Iterable[File]) -> Children:
    """The files, grouped by the first part of their path."""
    children: Children = {}
    for file in files:
        if file.parts[0]:
            children.setdefault(file.parts[0], []).append(file)
    return children


def inside(files: Iterable[File]) -> list[File]:
    """A folder's files, with paths that start below it."""
    return [file.below(1) for file in files if len(file.parts) > 1]


def time_from(text: str) -> datetime | None:
    """A time that a program wrote. It has a zone only if that is UTC or an offset."""
    has_zone = re.search(r"(Z|UTC|GMT|[+-]\d\d:?\d\d)\s*$", text)
    try:
        return parser.parse(text, ignoretz=not has_zone)
    except (ValueError, OverflowError):
        return None
