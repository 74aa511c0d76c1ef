"""What a student handed in at one time, and who handed it in."""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from dateutil import parser

from foldlab.intake.files import File

T = TypeVar("T")
Dates = tuple[float, float]  # of the newest file, and of the zip that held it

_SAME_MOMENT = 2  # seconds; a zip's dates are no finer


@dataclass(frozen=True)
class Submission:
    student: str
    files: tuple[File, ...]
    name: str = ""
    lms: str = ""
    lms_prefix: str = ""  # how a feedback file's name must start
    lms_file: str = ""  # Canvas shows re-uploaded feedback under the name of this file
    submitted: datetime | None = None
    flagged_late: bool = False
    serial: int | None = None  # Canvas gives no time, but its attachment ids only go up
    assignment: str = ""  # nbgrader's folders hold all of a course's assignments
    source: str = ""  # the folder or zip in which it was found
    zipped: float = 0.0  # when that zip was saved, in seconds since 1970
    notes: tuple[str, ...] = ()
    doubt: str = ""  # why a person should check whose work this is

    @property
    def order(self) -> float | None:
        """Higher for a student's later attempts; None if the download does not say."""
        if self.submitted is None:
            return None if self.serial is None else float(self.serial)
        return self.submitted.replace(tzinfo=self.submitted.tzinfo or UTC).timestamp()

    @property
    def dates(self) -> Dates:
        """All that there is to go by where there is no `order`."""
        return max((file.modified for file in self.files), default=0.0), self.zipped

    def digest(self) -> str:
        return self.digest_with(self.name, self.submitted, self.flagged_late)

    def digest_with(self, name: str, submitted: datetime | None, flagged_late: bool) -> str:
        facts = [(name, str(submitted), flagged_late)]
        return hashlib.sha256(repr((facts, self._checksums)).encode()).hexdigest()

    def content_digest(self) -> str:
        """Of the files alone, whatever they are called."""
        contents = sorted(each[1:] for each in self._checksums)
        return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]

    @cached_property
    def _checksums(self) -> list[tuple[str, int, str]]:
        files = (file for file in self.files if file.name)
        return sorted((file.label, file.size, str(file.checksum())) for file in files)


def is_later(one: Dates, other: Dates) -> bool:
    """Clearly later: files that were copied together differ by moments, in any order."""
    gaps = (a - b for a, b in zip(one, other, strict=True) if a and b)
    return next((gap > 0 for gap in gaps if abs(gap) > _SAME_MOMENT), False)


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def by_student(attempts: Iterable[Submission]) -> dict[str, list[Submission]]:
    """In the order of their ids."""
    in_order = sorted(attempts, key=lambda each: each.student)
    return {own[0].student: own for own in grouped(in_order, lambda each: each.student)}


def time_from(text: str) -> datetime | None:
    """A time that a program wrote. It has a zone only if that is UTC or an offset."""
    has_zone = re.search(r"(Z|UTC|GMT|[+-]\d\d:?\d\d)\s*$", text)
    try:
        return parser.parse(text, ignoretz=not has_zone)
    except (ValueError, OverflowError):
        return None
