"""The two files that go back to the LMS: its own sheet filled in, and a zip of feedback."""

import hashlib
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from foldlab.errors import UsageError
from foldlab.gradebook.lms_sheet import LmsSheet, Seat
from foldlab.marks import Grade
from foldlab.marks.values import loose_id
from foldlab.store import Record, number_text, replacing, write_file

_FILLABLE = ("canvas", "moodle")


@dataclass(frozen=True)
class UploadFiles:
    paths: tuple[Path, ...]
    lists: dict[str, list[str]]  # who needs a look, by the reason


def refuse_mismatch(sheet: LmsSheet, out: Path, systems: Iterable[str]) -> None:
    """Before grading starts: can this sheet take the grades of submissions from these systems?"""
    path = sheet.table.path
    if other := set(systems) & set(_FILLABLE) - {sheet.lms}:
        download = other.pop().title()
        raise UsageError(f"{path}: a {sheet.lms.title()} sheet, but the download is {download}'s")
    if path.resolve() == _sheet_path(out, sheet.lms).resolve():
        raise UsageError(f"{path}: this is the filled-in copy; give the sheet that you exported")


def write_upload_files(out: Path, sheet: LmsSheet, grades: Sequence[Grade]) -> UploadFiles:
    seated, strangers = _match(sheet, grades)
    values, absent, excused, unfinished = {}, [], [], []
    for seat in sheet.seats:
        grade, label = seated.get(seat.id), _label(seat.id, seat.name)
        earlier = seat.row.cell(sheet.column)
        if earlier.upper() == "EX":
            excused.append(label)
        elif grade is None:
            absent.append(label)
        elif grade.status != "graded" or grade.total is None:
            unfinished.append(f"{label}, which keeps its {earlier}" if earlier else label)
        else:
            scaled = round(grade.total / grade.max_total * seat.maximum, 2)
            text = number_text(min(scaled, seat.maximum))  # Moodle silently skips a grade above it
            values[seat.row.number] = text.replace(".", ",") if seat.decimal_comma else text
    paths = [_sheet_path(out, sheet.lms)]
    write_file(paths[0], sheet.table.filled(sheet.column, values))

    records = [grade.record for grade in seated.values()]
    named = [record for record in records if record.lms == sheet.lms and record.lms_prefix]
    paths.append(out / f"{sheet.lms}-feedback.zip")
    _write_feedback_zip(paths[1], out, named)
    zipped = {record.student for record in named}
    lists = {
        "Students without a submission": absent,
        "Submissions without a student in the gradebook": strangers,
        "Grades left empty because marking is unfinished": unfinished,
        "Excused, and left so": excused,
        "Feedback not in the zip, as no file came from the LMS": [
            _label(each.student, each.name) for each in records if each.student not in zipped
        ],
    }
    return UploadFiles(tuple(paths), {reason: who for reason, who in lists.items() if who})


def earlier_upload_files(out: Path) -> list[Path]:
    return [path for lms in _FILLABLE if (path := _sheet_path(out, lms)).exists()]


def _sheet_path(out: Path, lms: str) -> Path:
    return out / f"{lms}-grades.csv"


def _match(sheet: LmsSheet, grades: Sequence[Grade]) -> tuple[dict[str, Grade], list[str]]:
    """Grades by the sheet's id, and the submissions that belong to no one row."""
    by_id = {seat.id: [seat] for seat in sheet.seats}
    by_other_id: dict[str, list[Seat]] = {}
    for seat in sheet.seats:
        for other in set(seat.other_ids):
            by_other_id.setdefault(other, []).append(seat)
    claims: dict[str, list[Grade]] = {}
    strangers = []
    for grade in grades:
        record, key = grade.record, loose_id(grade.record.student)
        # Another system's number 17 is not this one's, but both know the university's ids.
        seats = by_id.get(key, []) if record.lms in (sheet.lms, "") else []
        seats = seats or (by_other_id.get(key, []) if record.lms != sheet.lms else [])
        if len({seat.id for seat in seats}) == 1:
            claims.setdefault(seats[0].id, []).append(grade)
        else:
            strangers.append(_label(record.student, record.name))
    for id_, rivals in claims.items():
        if len(rivals) > 1:
            both = " and ".join(grade.record.student for grade in rivals)
            strangers.append(f"{both} (all fit the row of {id_})")
    return {id_: rivals[0] for id_, rivals in claims.items() if len(rivals) == 1}, strangers


def _label(id_: str, name: str) -> str:
    return f"{name} ({id_})" if name else id_


def _write_feedback_zip(path: Path, out: Path, records: Sequence[Record]) -> None:
    pages = {f"{each.lms_prefix}feedback.html": out / each.feedback_path for each in records}
    state = [(name, page.stat().st_mtime_ns, page.stat().st_size) for name, page in pages.items()]
    stamp = hashlib.sha256(repr(state).encode()).hexdigest().encode()
    with suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(path) as earlier:
        if earlier.comment == stamp:
            return
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = stamp
        for name, page in pages.items():
            archive.write(page, name)
