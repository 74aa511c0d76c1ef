"""Notebooks for the exports' tests, and the points that `foldlab grade` gives them."""

import copy
import os
import subprocess
import sys
from codecs import BOM_UTF8
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output

from foldlab.batch import grade
from support.classroom import read_rows

BIN = Path(sys.executable).parent
PIXEL = (  # a PNG of one
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADU"
    "lEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SCRIPT = "<script>alert(1)</script>"


def run(*command, cwd, check=True, **environment):
    """One of the stock commands, from this environment."""
    environment = os.environ | environment
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout + done.stderr


def answered(course, lab, handed_out, kind):
    """The notebook that a tool handed out, as a student of this kind hands it in."""
    notebook = nbformat.read(handed_out, as_version=4)
    answers = {cell.question: cell.source for cell in course.cells(lab, "solved")}
    if kind == "partly":
        first_wrong = {a.question: a.source for a in reversed(course.bank(lab)) if a.mistake}
        answers |= dict(list(first_wrong.items())[::2])
    for cell in notebook.cells:
        if kind != "blank" and (question := cell.metadata.get("foldlab", {}).get("question")):
            cell.source = answers[question]
    if kind == "damaged":
        _damage(notebook)
    return nbformat.v4.writes(notebook).encode()


def with_bom(data):
    return BOM_UTF8 + data


def _damage(notebook):
    cells = notebook.cells
    answers = [cell for cell in cells if "foldlab" in cell.metadata]
    code = [cell for cell in answers if cell.cell_type == "code"]
    code[0].source += "\nimport warnings\nwarnings.warn('careful')"
    code[1].metadata.clear()
    cells.insert(cells.index(code[0]), copy.deepcopy(code[0]))
    cells.remove(next(cell for cell in cells if "check(" in cell.source[:14]))
    next(cell for cell in answers if cell.cell_type == "markdown").source += f"\n\n{SCRIPT}"
    shown = [{"image/png": PIXEL}, {"text/html": SCRIPT}]
    outputs = [new_output("display_data", data) for data in shown]
    cells.insert(3, new_code_cell("import os\nos._exit(1)", outputs=outputs))
    cells.insert(3, new_code_cell("!pip install nothing\nwhile True pass"))


def foldlab_points(course, lab, notebooks, scratch):
    """{student: {question: points or None}}"""
    folder = scratch / f"{lab}-handed-in"
    folder.mkdir()
    for student, data in notebooks.items():
        (folder / f"{student}.ipynb").write_bytes(data)
    out = scratch / f"{lab}-graded"
    grade([folder], out, course, lab, 1, False, None, None, False)
    return points_in(course, lab, out)


def points_in(course, lab, out):
    names = [question.name for question in course.lab(lab).questions]
    rows = {row["student"]: row for row in read_rows(out / "grades.csv")}
    return {s: {n: float(row[n]) if row[n] else None for n in names} for s, row in rows.items()}


def full_marks(course, lab):
    """As `foldlab_points` gives them: a written answer waits for a person."""
    return {q.name: None if q.kind == "written" else q.points for q in course.lab(lab).questions}


def automatic(points):
    return {name: value for name, value in points.items() if not name.startswith("written_")}


def assert_nothing_private(course, lab, folder):
    """Of the files that students can fetch."""
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert len(files) > 20
    hidden = [p.read_bytes() for p in course.lab(lab).folder.rglob("*.py") if "hidden" in str(p)]
    assert not set(hidden) & set(files.values())
    for path, content in files.items():
        assert not {"heldout.csv", "record.json", "kit.json", "secret_world.py"} & {path.name}
        assert course.key.encode() not in content
        assert path.suffix != ".ipynb" or b"BEGIN SOLUTION" not in content
