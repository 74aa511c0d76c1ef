"""A simulated class as Canvas hands it to a TA: a zip of submissions and a gradebook."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from foldlab.demo.mishaps import ROUND, upload
from foldlab.demo.students import Student, student_name
from foldlab.lab import Lab
from foldlab.store import csv_text, write_file

LATE = 3  # the number of the student who hands in late


def canvas_id(number: int) -> str:
    return str(1000 + number)


def write_download(path: Path, lab: Lab, students: Iterable[Student]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w") as download:
        for student in students:
            number = student.number
            suffix, data = upload(student)
            owner = student_name(number).replace(" ", "").lower()
            late = "LATE_" if number % ROUND == LATE else ""
            name = f"{owner}_{late}{canvas_id(number)}_{700_000 + number}_{lab.name}{suffix}"
            download.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=1)


def write_gradebook(path: Path, lab: Lab, size: int) -> None:
    """It lists one student more than the class's size: someone who handed nothing in."""
    rows = [
        ["Student", "ID", "Section", f"{lab.name} (5001)"],
        ["    Points Possible", "", "", "100.00"],
        *([student_name(n), canvas_id(n), "Simulated", ""] for n in range(1, size + 2)),
    ]
    write_file(path, csv_text(rows))
