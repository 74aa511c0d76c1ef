"""The zip's own setup.sh and run_autograder, as root."""

import json
import os
import shutil
import tempfile
import threading
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from benchmarks.gradescope import Container
from foldlab.course import find_course
from foldlab.exports import export
from support.classroom import wait_for
from support.handins import answered, automatic, foldlab_points, run

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(
        os.geteuid() != 0 or not shutil.which("dpkg"), reason="Gradescope runs as root on Ubuntu"
    ),
]
COURSE = find_course(None)
NO_LANDLOCK = {"FOLDLAB_NO_LANDLOCK": "1"}


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    out = tmp_path_factory.mktemp("gradescope")
    export("gradescope", out, COURSE, None)
    return {lab: out / lab / "autograder.zip" for lab in COURSE.lab_names}


@pytest.fixture(scope="module")
def container(zips):
    with tempfile.TemporaryDirectory() as root:
        container = Container(Path(root))
        container.upload(zips["estimators"])
        container.set_up()
        yield container


def handed_in(lab, kind, scratch):
    nbformat.write(COURSE.notebook(lab, solved=False), scratch / "blank.ipynb")
    return answered(COURSE, lab, scratch / "blank.ipynb", kind)


def with_answers(**answers):
    """Without the experiments, which an answer that opens a file would make the grader run."""
    notebook = COURSE.notebook_with("estimators", answers, True)
    notebook.cells = [c for c in notebook.cells if "foldlab" in c.metadata or "import" in c.source]
    return {"a.ipynb": json.dumps(notebook).encode()}


def points(results):
    earned = Counter()
    for test in results["tests"]:
        if "score" in test:
            earned[test["name"].split()[0]] += test["score"]
    assert results["score"] == pytest.approx(sum(earned.values()))
    return dict(earned)


def visible(results):
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], shown])


@pytest.mark.parametrize(
    ("lab", "kind", "environment"),
    [
        ("estimators", "blank", {}),
        ("estimators", "damaged", {}),
        *((lab, "partly", NO_LANDLOCK) for lab in COURSE.lab_names if lab != "challenge"),
    ],
)
def test_the_points_are_those_of_foldlab_grade(container, zips, lab, kind, environment, tmp_path):
    container.upload(zips[lab])
    data = handed_in(lab, kind, tmp_path)
    results = container.grade({"work.ipynb": data}, **environment)
    expected = automatic(foldlab_points(COURSE, lab, {kind: data}, tmp_path)[kind])
    assert points(results) == pytest.approx(expected, abs=0.005)
    assert 100 < container.cost.peak_mb < 768
    assert "fresh datasets" not in visible(results)
    assert {t["visibility"] for t in results["tests"]} == {"visible", "after_published"}


def test_the_held_out_score_waits_for_the_last_deadline(container, zips, tmp_path):
    container.upload(zips["challenge"])
    data = handed_in("challenge", "right", tmp_path)
    early = container.grade({"work.ipynb": data}, due_in_days=-1, late_in_days=1, **NO_LANDLOCK)
    late = container.grade({"work.ipynb": data}, due_in_days=-2, late_in_days=-1)
    expected = automatic(foldlab_points(COURSE, "challenge", {"s": data}, tmp_path)["s"])
    assert points(early) == points(late) == expected
    assert container.cost.peak_mb < 768
    loss = f"{late['leaderboard'][0]['value']:.4f}"
    assert loss in json.dumps(late["tests"])
    assert loss not in visible(late)
    assert loss not in json.dumps(early)
    assert "leaderboard" not in early


def test_greedy_or_prying_code_costs_only_its_question(container, zips):
    container.upload(zips["estimators"])
    key = container.root / "source/kit/kit.json"
    results = container.grade(
        with_answers(
            training_error=f"def training_error(*_): raise ValueError(open({str(key)!r}).read())",
            choose_model="def choose_model(*_): return [np.ones(10**6) for _ in range(10**6)]",
        ),
        **NO_LANDLOCK,
    )
    assert [name for name, earned in points(results).items() if not earned] == [
        "training_error",
        "choose_model",
    ]
    assert COURSE.key not in json.dumps(results)
    assert container.cost.peak_mb < 768


def test_results_are_written_as_grading_goes(container, zips):
    container.upload(zips["estimators"])
    file, seen = container.root / "results/results.json", []

    def look_midway():
        wait_for(lambda: file.exists() and "cv_error (hidden)" in file.read_text())
        seen.append(json.loads(file.read_text()))

    shutil.rmtree(file.parent, ignore_errors=True)
    watcher = threading.Thread(target=look_midway)
    watcher.start()
    container.grade(with_answers(choose_model="def choose_model(*_):\n    while True: pass"))
    watcher.join()
    assert points(seen[0])["cv_error"] == COURSE.lab("estimators").question("cv_error").points
    assert "choose_model" not in points(seen[0])


def test_a_module_is_used_and_a_missing_package_goes_to_staff(container, zips):
    container.upload(zips["estimators"])
    solved = next(
        c.source for c in COURSE.lab("estimators").solution if c.question == "kfold_indices"
    )
    files = with_answers(
        kfold_indices="from mine import kfold_indices",
        training_error="def training_error(*_):\n    import seaborn",
    )
    results = container.grade(
        files | {"mine.py": f"import imblearn, numpy as np\n{solved}".encode()}
    )
    assert (
        points(results)["kfold_indices"]
        == COURSE.lab("estimators").question("kfold_indices").points
    )
    assert "training_error" not in points(results) and "`seaborn`" in results["output"]
    assert list(results["extra_data"]["needs_review"]) == ["training_error"]


@pytest.mark.parametrize(
    "broken", ["kit/checks/hidden/__init__.py", "lib/foldlab/sandbox/warming.py", "kit/kit.json"]
)
def test_a_failure_of_the_set_up_says_so_and_blames_no_student(container, zips, broken):
    container.upload(zips["estimators"])
    (container.root / "source" / broken).write_text("raise OSError")
    results = container.grade(with_answers())
    container.upload(zips["estimators"])
    assert "no fault" in results["output"]
    assert "minutes" not in json.dumps(results)


def test_a_pdf_gets_the_reason(container):
    results = container.grade({"work.pdf": b"%PDF-1.4"})
    assert results["score"] == 0
    assert "work.pdf" in results["output"] and "not a notebook" in results["output"]


def test_only_what_grading_needs_is_installed(container):
    listing = run("ls", *container.root.glob("venv/lib/*/site-packages"), cwd=container.root)
    assert "lightgbm" in listing
    assert not {"nbgrader", "otter", "jupyterlab", "typer"} & set(listing.split())
    assert all(
        "==" in pin for pin in (container.root / "source/requirements.txt").read_text().split()
    )
