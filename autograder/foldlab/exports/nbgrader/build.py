"""Writes the labs into a new or an existing nbgrader course."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from foldlab.course import Course
from foldlab.course.notebooks import as_notebook
from foldlab.course.text import under
from foldlab.errors import UsageError
from foldlab.exports.nbgrader.cells import PRIVATE, answer_metadata, grade_metadata
from foldlab.exports.packing import checked_question, kit_files, student_files
from foldlab.release.writing import write_files

HOOK = 'load_subconfig("foldlab_config.py")\n'
FOLDLAB_CONFIG = '''\
"""Has foldlab grade the assignments in foldlab_private/. Others are graded as usual."""

c = get_config()
c.Autograde.exporter_class = "foldlab.exports.nbgrader.autograde.LabExporter"
c.Autograde.pre_convert_hook = "foldlab.exports.nbgrader.autograde.find_renamed"
'''
NEW_CONFIG = f"""\
from pathlib import Path

c = get_config()
c.CourseDirectory.course_id = "foldlab"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
# For a class, name an exchange that students can reach. They must not reach this folder.
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")

{HOOK}"""


def build(course: Course, labs: Sequence[str], out: Path) -> str:
    files = {"foldlab_config.py": FOLDLAB_CONFIG.encode()}
    for name in labs:
        if (out / "source" / name).exists() and not (out / PRIVATE / name).exists():
            raise UsageError(f"{out / 'source' / name}: this course has an assignment of that name")
        files |= under(f"source/{name}", student_files(course, name, _notebook(course, name)))
        files |= under(f"{PRIVATE}/{name}", kit_files(course, name))
    for name in labs:
        for folder in ("source", PRIVATE):
            shutil.rmtree(out / folder / name, ignore_errors=True)
    write_files(out, files)
    (out / PRIVATE).chmod(0o700)

    config = out / "nbgrader_config.py"
    if not config.exists():
        config.write_text(NEW_CONFIG, encoding="utf-8")
        (out / "exchange").mkdir(exist_ok=True)
        (out / "exchange").chmod(0o777)
    said = f"Wrote {', '.join(labs)} into {out}. Keep that folder from students.\n"
    if "foldlab_config.py" not in config.read_text(encoding="utf-8"):
        said += f"Add this line at the end of {config}:\n    {HOOK}"
    return f"{said}Next, in that folder: nbgrader generate_assignment {labs[0]}"


def _notebook(course: Course, name: str) -> NotebookNode:
    """With solution regions for nbgrader to strip, and each `check` cell as a grade cell."""
    lab = course.lab(name)
    notebook = as_notebook(name, course.cells(name, "marked")[1:])  # the first is about the zip
    waiting = [question.name for question in lab.questions if question.kind != "written"]
    for cell in notebook.cells:
        if answered := cell.metadata.get("foldlab", {}).get("question"):
            question = lab.question(answered)
            # nbgrader would wipe a solution cell that has no region, and with it the starter code.
            if question.kind == "written" or "BEGIN SOLUTION" in cell.source:
                cell.metadata.nbgrader = answer_metadata(question)
        elif checked := checked_question(cell, waiting):
            cell.metadata.nbgrader = grade_metadata(lab.question(checked))
            waiting.remove(checked)
        elif cell.cell_type == "code" and cell.source.strip() == "submit()":
            cell.source = "# Then hand in as usual, with nbgrader's Submit button.\nsubmit()"
    for unchecked in waiting:
        metadata = {"nbgrader": grade_metadata(lab.question(unchecked))}
        notebook.cells.append(new_code_cell(f'check("{unchecked}")', metadata=metadata))
    return notebook
