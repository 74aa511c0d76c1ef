"""Stock `otter run`, and `grader.check` and `grader.export` in a real kernel."""

import json
import pickle
import shutil
from functools import partial

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from foldlab.course import find_course
from foldlab.exports import export
from source.estimators.public.choose_model import CHOSE_THE_WORST
from support.downloads import write_zip
from support.handins import (
    answered,
    assert_nothing_private,
    automatic,
    foldlab_points,
    full_marks,
    run,
)
from support.tools import otter

pytestmark = pytest.mark.slow
COURSE = find_course(None)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    out = tmp_path_factory.mktemp("otter")
    export("otter", out, COURSE, None)
    return out


def handed_in(exported, lab, kind):
    return answered(COURSE, lab, exported / lab / "student" / f"{lab}.ipynb", kind)


def otter_run(exported, lab, submission, otter=otter):
    zipped = exported / lab / "autograder.zip"
    said = otter("run", "-a", zipped, "--no-logo", submission, cwd=submission.parent)
    tests = json.loads((submission.parent / "results.json").read_text())["tests"]
    return {test["name"]: test["score"] for test in tests if "score" in test}, tests, said


@pytest.mark.parametrize(
    ("lab", "kind"), [("leakage", "damaged"), ("challenge", "right"), ("project", "right")]
)
def test_right_answers_earn_every_automatic_point(exported, lab, kind, tmp_path):
    (tmp_path / "work.ipynb").write_bytes(handed_in(exported, lab, kind))
    points = otter_run(exported, lab, tmp_path / "work.ipynb")[0]
    assert points == automatic(full_marks(COURSE, lab))


def test_check_export_and_run(exported, tmp_path):
    folder = shutil.copytree(exported / "estimators" / "student", tmp_path / "estimators")
    (folder / "estimators.ipynb").write_bytes(data := handed_in(exported, "estimators", "partly"))
    notebook = nbformat.reads(data.decode(), as_version=4)
    keep = ("foldlab", "import", "grader.")
    notebook.cells = [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code"
        and any(word in f"{cell.metadata}{cell.source}" for word in keep)
    ]
    notebook.cells.append(new_code_cell("grader.check_all()"))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    checks = [cell for cell in notebook.cells if cell.source.startswith("grader.check")]
    shown = {cell.source: cell.outputs[-1].data["text/plain"] for cell in checks}
    assert "All test cases passed" in shown['grader.check("validation_error")']
    assert "Hidden checks" in shown['grader.check("validation_error")']
    assert CHOSE_THE_WORST.title in shown['grader.check("choose_model")']
    assert CHOSE_THE_WORST.title in shown["grader.check_all()"]

    (submission,) = folder.glob("estimators_*.zip")
    points, tests, said = otter_run(exported, "estimators", submission)
    expected = foldlab_points(COURSE, "estimators", {"s": submission.read_bytes()}, tmp_path)["s"]
    assert points == pytest.approx(automatic(expected), abs=0.005)
    assert 0 < points["choose_model"] < COURSE.lab("estimators").question("choose_model").points
    assert CHOSE_THE_WORST.title in said
    assert "fresh datasets" in said
    (public,) = (test for test in tests if test["visibility"] == "visible")
    assert "fresh datasets" not in public["output"]


def test_a_blank_notebook_earns_nothing_and_nothing_beside_it_is_run(exported, tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    module = f"open({str(tmp_path / 'imported')!r}, 'w')".encode()
    files = {"estimators.ipynb": handed_in(exported, "estimators", "blank")}
    files |= {".OTTER_LOG": pickle.dumps(Touch()), "otter.py": module, "dill.py": module}
    write_zip(tmp_path / "work.zip", files)
    as_a_new_process = partial(run, "otter")
    points = otter_run(exported, "estimators", tmp_path / "work.zip", as_a_new_process)[0]
    assert points == dict.fromkeys(automatic(full_marks(COURSE, "estimators")), 0)
    assert {path.name for path in tmp_path.iterdir()} == {"work.zip", "results.json"}


@pytest.mark.parametrize("lab", COURSE.lab_names)
def test_students_get_nothing_private(exported, lab):
    assert_nothing_private(COURSE, lab, exported / lab / "student")
