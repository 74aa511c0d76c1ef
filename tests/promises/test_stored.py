"""What an earlier release stored opens whole: results and marks, students' zips, and exports."""

import csv
import shutil
import zipfile

import pytest

from foldlab.course import Course
from foldlab.grader import Grader
from foldlab.marking.actions import Marking
from foldlab.marking.folder import Folder
from foldlab.notebook.handout import load_handout
from support.command import foldlab
from support.downloads import write_zip
from support.released import grades, read_json, read_sheet
from support.tools import nbgrader, otter

pytestmark = pytest.mark.slow
LAB = "estimators"
DEADLINE = f"\n[labs.{LAB}]\ndeadline = 2027-02-05 23:59:00-08:00\nlate_penalty_per_day = 0.1\n"
RETURNS_NOTHING = "def choose_model(candidates, X, y, k, seed):\n    return None"
FILLED_IN = {  # the rows that `grade` adds for a person
    ("1001", "written_cv_meaning"): ("2", "Très bien, with a comma"),
    ("1001", "written_overfitting"): ("1.5", ""),
    ("1002", "written_cv_meaning"): ("1", ""),
    ("1002", "written_overfitting"): ("2", ""),
    ("1002", "late"): ("2", ""),
    ("1003", "written_cv_meaning"): ("0", "Off the point"),
    ("1003", "written_overfitting"): ("2", ""),
    ("1004", "total"): ("14", "Marked from the PDF"),
}
ADDED = [
    {"student": "1002", "question": "extension", "mark": "1"},
    {"student": "1003", "question": "choose_model", "mark": "3", "comment": "A fair reading"},
]
EXPORT = """
import sys
from foldlab.cli import app
_, lab, out = sys.argv
for tool in ("otter", "nbgrader"):
    app(["export", tool, "--lab", lab, "--out", f"{out}/{tool}"], standalone_mode=False)
"""
TOTALS = {"1001": 35.5, "1002": 31.4, "1003": 33.0, "1004": 14.0}


@pytest.fixture(scope="module")
def marked(release, tmp_path_factory):
    """A course, a Canvas download and its folder of results, marked under the earlier release."""
    root = tmp_path_factory.mktemp("marked")
    shutil.copytree(release.root / "source", root / "source")
    with (root / "source" / "course.toml").open("a") as settings:
        settings.write(DEADLINE)
    download = {
        "adaann_1001_501_lab.ipynb": release.solved(LAB),
        "bellbob_LATE_1002_502_lab.ipynb": release.solved(LAB),
        "chencyd_1003_503_lab.ipynb": release.solved(LAB, choose_model=RETURNS_NOTHING),
        "diazdee_1004_504_lab.pdf": b"%PDF-1.4",
    }
    write_zip(root / "download.zip", download)
    grade = ["grade", "download.zip", "--out", "graded", "--jobs", 1]
    release.foldlab(*grade, cwd=root)

    rows = read_sheet(root / "graded" / "marks.csv")
    for row in rows:
        row["mark"], row["comment"] = FILLED_IN[row["student"], row["question"]]
    with (root / "graded" / "marks.csv").open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows([*rows, *ADDED])
    release.foldlab(*grade, cwd=root)
    assert {s: float(row["total"]) for s, row in grades(root / "graded").items()} == TOTALS
    return root


def points(folder):
    return {student: row | {"notes": ""} for student, row in grades(folder).items()}


def typed(folder):
    rows = read_sheet(folder / "marks.csv")
    return {(r["student"], r["question"], r["mark"], r["comment"]) for r in rows if r["mark"]}


@pytest.mark.parametrize("kept", ["the whole folder", "only the sheet"])
def test_marks_overrides_and_late_rows_stand_after_a_regrade(marked, kept, tmp_path):
    if kept == "the whole folder":
        shutil.copytree(marked / "graded", tmp_path, dirs_exist_ok=True)
    else:
        shutil.copy(marked / "graded" / "marks.csv", tmp_path)
    for _ in range(2):  # the second run reads whatever the first one migrated
        foldlab("grade", "download.zip", "--out", tmp_path, "--jobs", 1, cwd=marked)
        assert points(tmp_path) == points(marked / "graded")
        assert typed(tmp_path) == typed(marked / "graded")
    assert "Très bien, with a comma" in (tmp_path / "feedback" / "1001.html").read_text("utf-8")


def test_stored_results_open_without_their_notebooks(release, marked, tmp_path):
    out = shutil.copytree(marked / "graded", tmp_path / "graded")
    (tmp_path / "1005.ipynb").write_text(release.solved(LAB))
    foldlab("grade", tmp_path / "1005.ipynb", "--out", out, cwd=marked)
    before, after = points(marked / "graded"), points(out)
    assert after.keys() == {*before, "1005"}
    for student, row in before.items():  # flagged as graded with earlier checks, and nothing else
        assert after[student] | {"status": ""} == row | {"status": ""}


def test_the_marking_page_opens_an_earlier_folder_with_its_marks(marked, tmp_path):
    out = shutil.copytree(marked / "graded", tmp_path / "graded")
    marking = Marking(Folder(out, Course(marked)))
    assert {student: marking.folder.grade(student).total for student in TOTALS} == TOTALS
    assert not any(map(marking.queues.waiting, marking.queues.names))


@pytest.fixture(scope="module")
def exported(release, tmp_path_factory):
    out = tmp_path_factory.mktemp("exported")
    release.python("-c", EXPORT, LAB, out)
    return out


def test_a_students_zip_passes_its_public_checks(release, exported, tmp_path):
    with zipfile.ZipFile(exported / "otter" / f"{LAB}.zip") as handout:
        handout.extractall(tmp_path)
    lab = load_handout(tmp_path / LAB)
    with Grader(lab, hidden=False) as grader:
        result = grader.grade(release.solved(LAB, tmp_path / LAB / f"{LAB}.ipynb").encode())
    earned = {q.name: q.earned for q in result.questions if q.kind == "code"}
    public = {q.name: q.points - q.hidden_points for q in lab.questions if q.kind == "code"}
    assert len(earned) == 6
    assert earned == pytest.approx(public)


def test_an_otter_export_gives_the_solution_full_marks(release, exported, tmp_path):
    handed_out = exported / "otter" / "student" / f"{LAB}.ipynb"
    (tmp_path / "work.ipynb").write_text(release.solved(LAB, handed_out))
    autograder = exported / "otter" / "autograder.zip"
    otter("run", "-a", autograder, "--no-logo", "work.ipynb", cwd=tmp_path)
    tests = read_json(tmp_path / "results.json")["tests"]
    assert sum(test.get("score", 0) for test in tests) == pytest.approx(32)


def test_an_nbgrader_export_gives_the_solution_full_marks(release, exported):
    root = exported / "nbgrader"
    nbgrader("generate_assignment", LAB, cwd=root)
    submitted = root / "submitted" / "ann" / LAB / f"{LAB}.ipynb"
    submitted.parent.mkdir(parents=True)
    submitted.write_text(release.solved(LAB, root / "release" / LAB / f"{LAB}.ipynb"))
    nbgrader("autograde", LAB, cwd=root)
    nbgrader("export", cwd=root)
    (row,) = read_sheet(root / "grades.csv")
    assert float(row["score"]) == pytest.approx(32)
