"""The lesson on each kind of data, and what the student's folder gives away."""

import json
from random import Random

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

from challenge.study.measure import measure
from challenge.study.students import run_lesson
from foldlab.challenge.files import FOLDER, HELDOUT, RECORD, TRAIN
from foldlab.challenge.plans import Plan
from foldlab.challenge.record import read_record
from foldlab.challenge.simulated import simulated_entry
from foldlab.challenge.table import read_both
from foldlab.challenge.validation import cross_validate, plan_fitter
from foldlab.course import demo_root, find_course
from foldlab.errors import UsageError
from foldlab.release.bundle import bundle_files
from foldlab.release.proof import require_fair_marks
from foldlab.release.steps import release_course
from support.challenge_data import customers, own_course

pytestmark = pytest.mark.slow
DEMO = read_record(demo_root() / FOLDER / RECORD.parent)
LENIENT = 'marks_from = "constant"\n'


def test_own_data_is_released_and_its_lesson_runs_in_a_real_kernel(tmp_path, capsys):
    course = own_course(tmp_path, f'{LENIENT}group = "Customer"')
    release_course(course, tmp_path)  # fails unless the solved notebook earns every point
    assert "an untuned model can earn" in capsys.readouterr().out
    solved = json.loads((tmp_path / "solutions" / "challenge.ipynb").read_text())
    outputs = [output for cell in solved["cells"] for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3

    customers().to_csv(tmp_path / "customers.csv", index=False, sep=";", decimal=",")
    course.make_data("challenge")  # saved again by a spreadsheet, it is the same data
    customers(seed=1).to_csv(tmp_path / "customers.csv", index=False)
    with pytest.raises(UsageError, match=r"own data, .* changed after this data was made"):
        course.make_data("challenge")


def three_classes():
    records = customers(600)
    return records.assign(Churned=np.digitize(records["Age"] + records.index % 30, [50, 75]))


@pytest.mark.parametrize(
    ("options", "records"),
    [
        ('time = "Joined"\nmetric = "auc"', three_classes),
        ('group = "Customer"', three_classes),
        ('metric = "accuracy"\nmodels = "any"', three_classes),
        ("", lambda: load_diabetes(as_frame=True).frame.rename(columns={"target": "Churned"})),
    ],
)
def test_the_lessons_cv_is_the_graders_and_the_solution_earns_everything(
    tmp_path, options, records
):
    course = own_course(tmp_path, LENIENT + options, records())
    course.make_data("challenge")
    lesson = run_lesson(course, until="## 2.")
    task = read_record(tmp_path / FOLDER / RECORD.parent).task
    train, _ = read_both(tmp_path / FOLDER / TRAIN, tmp_path / FOLDER / HELDOUT)
    params = {"n_estimators": 20, "min_data_per_group": 5}
    ours = cross_validate(plan_fitter(Plan(params), task), train, task)
    sizes = [len(rows) for _, rows in lesson.make_folds()]
    students = np.average(lesson.cv_scores(lesson.lightgbm(**params)), weights=sizes)
    assert ours.score == pytest.approx(students, abs=1e-9)
    require_fair_marks(course, "challenge", bundle_files(course, "challenge")["challenge.ipynb"])


@pytest.mark.long
def test_on_a_new_key_only_careful_tuning_wins(tmp_path):
    """One key of the study, whose 30 are in study/results.jsonl."""
    found = measure(tmp_path, "a key for one test", 'family = "levels"')
    shares, intervals = found["shares"], found["intervals"]
    assert shares["follower"] == 1
    assert max(shares[name] for name in ("demo", "other recipes", "starter search")) <= 0.5
    assert set(intervals["as asked"]) == {None}
    assert intervals["careless"] == ["steps_outside_folds"]


def test_the_notebook_explains_only_the_traps_that_its_data_have():
    text = " ".join(cell.source for cell in find_course(demo_root()).lab("challenge").starter)
    assert DEMO.properties[0] == "people"
    assert "GroupKFold" in text
    assert not [
        word for word in ("TimeSeriesSplit", "SelectKBest", "TargetEncoder") if word in text
    ]


def test_students_get_the_training_set_and_nothing_of_the_reference():
    bundle = bundle_files(find_course(demo_root()), "challenge")
    assert [name for name in bundle if name.startswith("data/")] == ["data/train.csv"]
    assert not [name for name in bundle if "secret" in name or "reference" in name]
    del bundle["data/train.csv"]
    everything = b"".join(bundle.values()).decode()
    for secret in DEMO.plan.params, *DEMO.plan.difference, *DEMO.interval:
        assert str(secret) not in everything


def test_no_two_simulated_students_enter_the_same_model():
    entries = [simulated_entry(DEMO, 0.7, Random(n))["challenge_model"] for n in range(40)]
    assert len(set(entries)) == 40
    assert 10 < sum("make_pipeline" in entry for entry in entries) < 38
