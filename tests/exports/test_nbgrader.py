"""The stock nbgrader commands, with the real gradebook and exchange."""

import csv
import getpass
import shutil
from types import SimpleNamespace

import nbformat
import pytest
from nbgrader.api import Gradebook

from foldlab.checks import mistakes
from foldlab.course import find_course
from foldlab.errors import UsageError
from foldlab.exports import export
from source.estimators.public.choose_model import CHOSE_THE_WORST
from support.handins import (
    PIXEL,
    SCRIPT,
    answered,
    assert_nothing_private,
    foldlab_points,
    full_marks,
    run,
    with_bom,
)
from support.tools import nbgrader

pytestmark = pytest.mark.slow
COURSE = find_course(None)
ME = getpass.getuser()
KINDS = {  # besides ME, who hands in `estimators` right
    "estimators": ["partly", "blank", "damaged"],
    "challenge": ["right", "partly"],
    "project": ["right"],
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """Release and fetch; hand in, once through the exchange; collect, grade and give feedback."""
    scratch = tmp_path_factory.mktemp("nbgrader")
    root, home = scratch / "course", scratch / "home"
    for lab in KINDS:
        export("nbgrader", root, COURSE, lab)
        nbgrader("generate_assignment", lab, cwd=root)
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(root / 'exchange')!r}\nc.CourseDirectory.course_id = 'foldlab'\n"
    )
    nbgrader("release_assignment", "estimators", cwd=root)
    nbgrader("fetch_assignment", "estimators", cwd=home)
    fetched = home / "estimators" / "estimators.ipynb"
    fetched.write_bytes(answered(COURSE, "estimators", fetched, "right"))
    nbgrader("submit", "estimators", cwd=home)
    nbgrader("collect", "estimators", cwd=root)

    expected = {}
    for lab, kinds in KINDS.items():
        released = root / "release" / lab / f"{lab}.ipynb"
        notebooks = {kind: answered(COURSE, lab, released, kind) for kind in kinds}
        for kind, data in notebooks.items():
            folder = root / "submitted" / kind / lab
            folder.mkdir(parents=True)
            if kind == "damaged":
                (folder / "My Lab (1).ipynb").write_bytes(with_bom(data))
            else:
                (folder / released.name).write_bytes(data)
        notebooks.pop("right", None)
        expected[lab] = foldlab_points(COURSE, lab, notebooks, scratch) if notebooks else {}
        expected[lab]["right"] = full_marks(COURSE, lab)
    (root / "submitted/garbled/estimators").mkdir(parents=True)
    (root / "submitted/garbled/estimators/estimators.ipynb").write_text('{"cells": [')
    run("nbgrader", "autograde", "estimators", cwd=root, HOME=str(root))
    for lab in ("challenge", "project"):
        nbgrader("autograde", lab, cwd=root)
    nbgrader("generate_feedback", "estimators", cwd=root)
    return SimpleNamespace(root=root, home=home, expected=expected)


def grades(term, lab, student):
    with Gradebook(f"sqlite:///{term.root}/gradebook.db") as gradebook:
        found = gradebook.find_submission_notebook(lab, lab, student).grades
        # A notebook with no answer may be the wrong file, so a person confirms each of its zeros.
        for grade in found:
            assert grade.needs_manual_grade == (grade.auto_score is None or student == "blank")
        return {grade.name: grade.auto_score for grade in found}


def test_the_feedback_is_one_page_and_the_submission_keeps_its_files(term):
    folders = list((term.root / "feedback").glob("*/estimators"))
    assert folders
    for folder in folders:
        assert {path.name for path in folder.iterdir()} - {"timestamp.txt"} == {"estimators.html"}
    assert list((term.root / "submitted").glob("*/estimators/simulator/risk.py"))


def feedback(term, student):
    return (term.root / "feedback" / student / "estimators" / "estimators.html").read_text()


@pytest.mark.parametrize(("lab", "kind"), [(lab, k) for lab in KINDS for k in KINDS[lab]])
def test_the_points_are_those_of_foldlab_grade(term, lab, kind):
    assert grades(term, lab, kind) == pytest.approx(term.expected[lab][kind], abs=0.005)


def test_damage_costs_nothing_and_a_zero_stays_a_zero(term):
    full = full_marks(COURSE, "estimators")
    assert grades(term, "estimators", ME) == grades(term, "estimators", "damaged") == full
    assert set(grades(term, "estimators", "blank").values()) == {0}
    assert grades(term, "estimators", "partly") != full


def test_an_unreadable_notebook_waits_for_a_person(term):
    assert set(grades(term, "estimators", "garbled").values()) == {None}
    assert "cut short" in feedback(term, "garbled")


def test_feedback_has_the_diagnosis_and_plots_but_no_script_or_hidden_source(term):
    assert mistakes.ERROR.title not in feedback(term, ME)
    assert CHOSE_THE_WORST.title in feedback(term, "partly")
    assert "require(" not in feedback(term, "partly")
    assert PIXEL in feedback(term, "damaged")
    assert SCRIPT not in feedback(term, "damaged")


def test_a_written_mark_reaches_the_export(term):
    with Gradebook(f"sqlite:///{term.root}/gradebook.db") as gradebook:
        grade = gradebook.find_grade("written_overfitting", "estimators", "estimators", ME)
        grade.manual_score = 1.5
        gradebook.db.commit()
    nbgrader("export", cwd=term.root)
    with (term.root / "grades.csv").open() as file:
        scores = {(r["assignment"], r["student_id"]): r["score"] for r in csv.DictReader(file)}
    automatic = sum(filter(None, term.expected["estimators"]["right"].values()))
    assert float(scores["estimators", ME]) == automatic + 1.5


def test_validate_fails_a_wrong_answer_with_our_diagnosis(term, tmp_path):
    folder = shutil.copytree(term.home / "estimators", tmp_path / "estimators")
    notebook = nbformat.read(folder / "estimators.ipynb", as_version=4)
    # The experiments are left out: they take a minute, and validate does not judge them.
    marks = {"nbgrader", "foldlab"}
    notebook.cells = [c for c in notebook.cells if marks & set(c.metadata) or "import" in c.source]
    (wrong,) = (c for c in notebook.cells if "def choose_model" in c.source)
    wrong.source = wrong.source.replace("argmin", "argmax")
    nbformat.write(notebook, folder / "estimators.ipynb")
    said = run("nbgrader", "validate", "estimators.ipynb", cwd=folder, HOME=str(folder))
    assert "FAILED ON 1 CELL" in said
    assert CHOSE_THE_WORST.title in said


def test_students_can_fetch_nothing_private(term):
    assert_nothing_private(COURSE, "estimators", term.root / "exchange/foldlab/outbound")
    assert_nothing_private(COURSE, "challenge", term.root / "release")


def test_an_existing_course_keeps_its_config_and_its_own_assignments(tmp_path, capsys):
    config = tmp_path / "nbgrader_config.py"
    config.write_text("c = get_config()\n")
    export("nbgrader", tmp_path, COURSE, "estimators")
    assert config.read_text() == "c = get_config()\n"
    config.write_text(config.read_text() + capsys.readouterr().out.splitlines()[-2].strip())

    test = {"schema_version": 3, "grade_id": "t", "points": 2}
    test |= {"grade": True, "solution": False, "locked": True}
    own = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell("1 + 0.5", metadata={"nbgrader": test})],
        metadata={"kernelspec": {"name": "python3", "display_name": "", "language": "python"}},
    )
    for folder in ("source/leakage", "submitted/ada/leakage"):
        (tmp_path / folder).mkdir(parents=True)
        nbformat.write(own, tmp_path / folder / "leakage.ipynb")
    nbgrader("generate_assignment", "leakage", cwd=tmp_path)
    nbgrader("autograde", "leakage", cwd=tmp_path)
    assert grades(SimpleNamespace(root=tmp_path), "leakage", "ada") == {"t": 1.5}
    with pytest.raises(UsageError, match="source/leakage"):
        export("nbgrader", tmp_path, COURSE, "leakage")


def test_no_export_goes_into_release():
    with pytest.raises(UsageError, match="outside release/"):
        export("nbgrader", COURSE.root / "release" / "x", COURSE, "estimators")
