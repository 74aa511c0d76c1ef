"""What staff keep: the solved notebook with its outputs, and the marking guide."""

from collections.abc import Iterable
from pathlib import Path
from threading import Event

import nbformat
from nbformat import NotebookNode

from foldlab.course import Course
from foldlab.course.digest import fingerprint
from foldlab.course.notebooks import points_text
from foldlab.course.regions import split_regions
from foldlab.course.text import read_text
from foldlab.errors import UsageError
from foldlab.extract.modules import imported_modules
from foldlab.release.bundle import simulator_files
from foldlab.release.kernel import CellFailed, run_in_bundle


def solved_notebook(course: Course, name: str) -> NotebookNode:
    """Without outputs, but with a digest of all that they depend on."""
    notebook = course.notebook(name, solved=True)
    code = [cell.source for cell in _code_cells(notebook)]
    lab = course.lab(name)
    worlds = _simulator_imported_by("\n".join([*code, *map(read_text, lab.modules)]))
    notebook.metadata.foldlab["outputs_of"] = fingerprint(code, [*lab.data, *lab.modules, *worlds])
    return notebook


def _simulator_imported_by(code: str) -> list[Path]:
    """Directly or not. A change to one lab's world must not make every lab run again."""
    modules = {path.as_posix(): path for path in simulator_files() if path.suffix == ".py"}
    texts = {name: read_text(path) for name, path in modules.items()}
    imported = imported_modules(f"import simulator\n{code}", texts)
    return [path for name, path in modules.items() if name in imported or path.stem == "__init__"]


def with_earlier_outputs(notebook: NotebookNode, earlier: Iterable[Path]) -> NotebookNode | None:
    """Running a lab is the dear step, so take the outputs from a run of the same code and data."""
    for path in earlier:
        try:
            old = nbformat.read(path, as_version=4)
        except (OSError, ValueError, AttributeError, nbformat.ValidationError):
            continue  # missing or damaged, so it is made again
        done, wanted = _code_cells(old), _code_cells(notebook)
        same_inputs = old.metadata.get("foldlab") == notebook.metadata.foldlab
        same_code = [cell.source for cell in done] == [cell.source for cell in wanted]
        if same_inputs and same_code and all(c.execution_count for c in done if c.source):
            for cell, ran in zip(wanted, done, strict=True):
                cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
            return notebook
    return None


def with_new_outputs(
    course: Course, name: str, notebook: NotebookNode, archive: bytes, stop: Event
) -> NotebookNode:
    try:
        return run_in_bundle(name, archive, notebook, stop)
    except CellFailed as failure:
        cause = f"fails when the solved notebook runs in the student's folder: {failure}"
        for cell in course.lesson(name).cells:
            solved = split_regions(cell).solved
            shown = (
                failure.source.partition("\n")[2] if "question" in cell.options else failure.source
            )
            if cell.kind == "code" and solved == shown:
                raise cell.error(f"this cell {cause}") from None
        raise UsageError(f"{course.source / name / 'lesson.py'}: it {cause}") from None


def marking_guide(course: Course, name: str) -> str:
    lab = course.lab(name)
    answers = course.lesson(name).by_role("question")
    parts = [f"# Marking guide: {lab.title}", "For staff only."]
    table = ["| Question | Points | Marked by |", "|---|---|---|"]
    for question in lab.questions:
        by = f"checks ({question.hidden_points:.3g} hidden)"
        by = "a person" if question.kind == "written" else by
        table.append(f"| `{question.name}` | {question.points:g} | {by} |")
    parts.append("\n".join([*table, f"| Total | {lab.points:g} | |"]))
    for question in lab.questions:
        if question.kind == "written":
            parts += [f"## `{question.name}` ({points_text(question.points)})", question.prompt]
            parts += ["### Model answer", answers[question.name].source]
            parts += ["### Guide", question.guide]
    return "\n\n".join(parts) + "\n"


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
