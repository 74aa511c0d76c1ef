"""What goes to a worker. What comes back is the job's record, with its result filled in."""

from dataclasses import dataclass, replace
from pathlib import Path

from foldlab.intake import File
from foldlab.lab import Lab
from foldlab.results import NotebookResult
from foldlab.store import Record

_LONGEST_CAUSE = 300


@dataclass(frozen=True)
class Batch:
    """What all jobs share. A worker gets it once."""

    lab: Lab
    labs: tuple[Lab, ...]  # outlines of the course's, to name one that was handed in by mistake
    run_all: bool
    unconfined: bool
    private: tuple[Path, ...]  # what student code must not read


@dataclass(frozen=True)
class Job:
    record: Record  # whose it is, and which attempt
    files: tuple[File, ...]  # loaded only when a worker is free for them
    earlier: NotebookResult | None = None  # of the same files
    unchanged: frozenset[str] = frozenset()  # the questions whose checks are as they were then


def failed(record: Record, cause: str | Exception) -> Record:
    """Our fault: the points are withheld, and the next run tries again."""
    if isinstance(cause, Exception):
        cause = f"{type(cause).__name__}: {cause}"[:_LONGEST_CAUSE]
    return replace(record, result=None, plots=(), problem=cause, grader_failed=True)
