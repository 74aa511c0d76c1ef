"""Downloads that say who submitted by their layout: Gradescope's export, nbgrader's submitted/."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from typing import Any

import yaml

from foldlab.errors import UsageError
from foldlab.intake.attempt import Attempt, Children, children_of, inside, time_from
from foldlab.intake.files import File, Refused, printable

GRADESCOPE_METADATA = "submission_metadata.yml"
_TIMESTAMP = "timestamp.txt"


def gradescope_attempts(children: Children, source: str) -> list[Attempt]:
    """One attempt for every member of every group."""
    metadata = _read_metadata(children[GRADESCOPE_METADATA][0], source)
    people = {
        (_field(person, "sid"), _field(person, "email"))
        for entry in metadata.values()
        for person in entry[":submitters"]
    }
    holders = Counter(sid for sid, _ in people)  # students type their own id, and may share one
    attempts = []
    for folder in sorted({*metadata, *children} - {GRADESCOPE_METADATA}):
        entry = metadata.get(folder, {})
        attempt = Attempt(
            printable(folder),
            tuple(children.get(folder, ())),
            lms="gradescope",
            submitted=time_from(_field(entry, "created_at")),
        )
        for number, person in enumerate(entry.get(":submitters") or [{}], start=1):
            sid = _field(person, "sid")
            fallback = attempt.student if number == 1 else f"{attempt.student}-{number}"
            student = (sid if holders[sid] == 1 else "") or _field(person, "email") or fallback
            attempts.append(replace(attempt, student=student, name=_field(person, "name")))
    return attempts


def _read_metadata(file: File, source: str) -> dict[str, dict[str, Any]]:
    place = f"{source}: {GRADESCOPE_METADATA}"
    try:
        # The base loader builds only text, lists and dicts, so an id keeps its leading zeros.
        metadata = yaml.load(file.read(), Loader=yaml.CBaseLoader)
    except Refused as error:
        raise UsageError(f"{place} {error}") from error
    except yaml.YAMLError as error:
        raise UsageError(f"{place} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(metadata, dict):
        raise UsageError(f"{place} lists no submissions; export them from Gradescope again")
    for folder, entry in metadata.items():
        people = entry.get(":submitters") if isinstance(entry, dict) else None
        if not isinstance(people, list) or not all(isinstance(each, dict) for each in people):
            raise UsageError(f"{place}: {printable(folder)} has no list of :submitters")
    return metadata


def _field(entry: dict[str, Any], key: str) -> str:
    value = entry.get(f":{key}")
    return printable(value.strip()) if isinstance(value, str) and value not in ("~", "null") else ""


def is_nbgrader_submitted(name: str, files: list[File]) -> bool:
    """Does the folder hold <student>/<assignment>/?"""
    deep = [file for file in files if len(file.parts) == 3]
    if name == "submitted":
        return bool(deep)
    # One level higher, the same timestamps lie directly in the exchange's own folders.
    return any(file.name == _TIMESTAMP and file.parts[1].count("+") < 2 for file in deep)


def nbgrader_attempts(student: str, files: list[File]) -> list[Attempt]:
    """One attempt for every assignment in a student's folder."""
    by_assignment = {
        assignment: [replace(file, parts=(student, *file.parts)) for file in held]
        for assignment, held in children_of(inside(files)).items()
    }
    return [
        Attempt(student, tuple(held), lms="nbgrader", submitted=_timestamp(held), assignment=name)
        for name, held in (by_assignment or {"": []}).items()
    ]


def _timestamp(files: list[File]) -> datetime | None:
    stamp = next((file for file in files if file.parts[2:] == (_TIMESTAMP,)), None)
    try:
        return time_from(stamp.head().decode(errors="replace")) if stamp else None
    except Refused:
        return None
