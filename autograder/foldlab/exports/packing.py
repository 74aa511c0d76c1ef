"""What every export is made of: the private kit, and the student's files."""

from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from foldlab.course import Course
from foldlab.course.text import files_under
from foldlab.exports.kit import kit_json
from foldlab.notebook.handout import handout_json
from foldlab.release.bundle import bundle_files, notebook_bytes


def kit_files(course: Course, name: str) -> dict[str, bytes]:
    """The checks and the data, but not the lesson or the answer bank, which hold solutions."""
    lab = course.lab(name)
    in_folder = files_in(lab.folder)
    left_out = ("lesson.py", "answers/", "data/")
    files = under("checks", {n: c for n, c in in_folder.items() if not n.startswith(left_out)})
    files |= {f"data/{path.name}": path.read_bytes() for path in lab.data}
    if lab.private_data:
        files |= under("private", files_in(lab.private_data))
    files["checks/lab.json"] = handout_json(lab).encode()
    files["kit.json"] = kit_json(lab, course.lab_settings(name).deadline).encode()
    return files


def student_files(course: Course, name: str, notebook: NotebookNode) -> dict[str, bytes]:
    """The usual student folder, with this notebook in place of the usual one."""
    return bundle_files(course, name) | {f"{name}.ipynb": notebook_bytes(notebook)}


def checked_question(cell: NotebookNode, names: list[str]) -> str | None:
    """The question that this cell calls `check` on, if that is all that it does."""
    return next((name for name in names if cell.source.strip() == f'check("{name}")'), None)


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder)}


def under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
