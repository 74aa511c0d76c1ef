"""Writes each lab as Otter Assign would: an autograder zip, and a folder for students."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from foldlab.course import Course
from foldlab.course.text import under
from foldlab.exports.packing import checked_question, kit_files, student_files
from foldlab.lab import Question
from foldlab.release.bundle import student_notebook, zip_bytes
from foldlab.release.writing import write_files

CONFIG = {"plugins": ["foldlab.exports.otter.plugin.Plugin"], "show_hidden": True}
PUBLIC_TEST = '''\
"""Has `grader.check` run foldlab's public checks."""

from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}


@test_case(points={points!r}, success_message={success!r})
def public_checks():
    from foldlab.notebook.checking import check_answer

    check_answer(name, insist=True)
'''


def build(course: Course, labs: Sequence[str], out: Path) -> str:
    lines = []
    for name in labs:
        folder = out / name if len(labs) > 1 else out
        autograder = {
            "otter_config.json": json.dumps(CONFIG, indent=1).encode(),
            "tests/README": b"Otter needs this folder. The checks are in kit/.\n",
            **under("kit", kit_files(course, name)),
        }
        student = _student_files(course, name)
        shutil.rmtree(folder / "student" / "tests", ignore_errors=True)  # of dropped questions
        write_files(folder, under("student", student))
        zips = {
            "autograder.zip": zip_bytes("", autograder),
            f"{name}.zip": zip_bytes(name, student),
        }
        write_files(folder, zips)
        lines.append(f"{folder}: autograder.zip is for staff; {name}.zip (student/) for students")
    return "\n".join([*lines, "Next: otter run -a autograder.zip SUBMISSION"])


def _student_files(course: Course, name: str) -> dict[str, bytes]:
    checked = [question for question in course.lab(name).questions if question.kind != "written"]
    files = student_files(course, name, _notebook(course, name, [q.name for q in checked]))
    files["requirements.txt"] += b"otter-grader>=7\n"
    return files | {f"tests/{question.name}.py": _public_test(question) for question in checked}


def _notebook(course: Course, name: str, questions: list[str]) -> NotebookNode:
    notebook = student_notebook(course, name)
    for cell in notebook.cells:
        if checked_question(cell, questions):
            cell.source = f"grader.{cell.source}"
    start = f'import otter\n\ngrader = otter.Notebook("{name}.ipynb")'
    end = "# Save first, then hand in the zip that this makes.\ngrader.export(pdf=False)"
    notebook.cells.insert(1, new_code_cell(start, id="otter-start"))
    notebook.cells.append(new_code_cell(end, id="otter-export"))
    return notebook


def _public_test(question: Question) -> bytes:
    public = question.points - question.hidden_points
    success = f"Hidden checks still hold {question.hidden_points:g} of its {question.points:g}."
    if not public:
        success = f"Only the answer's form was checked, not whether it is right. {success}"
    return PUBLIC_TEST.format(name=question.name, points=public, success=success).encode()
