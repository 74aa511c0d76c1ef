"""Challenges of the first release keep their data and their marking rules."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from foldlab.challenge.assessment import Assessment
from foldlab.challenge.files import FOLDER, HELDOUT, RECORD, TRAIN
from foldlab.challenge.format1.intervals import interval_verdict
from foldlab.challenge.table import Table
from foldlab.challenge.task import Task
from foldlab.course import demo_root, find_course
from foldlab.errors import UsageError
from foldlab.grader import Grader
from support.challenge_data import customers, entry_notebook
from support.released import RELEASES, Release

MAKE = """
from foldlab.challenge.making import ensure_data
from foldlab.course import find_course
course = find_course(None)
ensure_data(course.root, course.key, course.lab_settings("challenge").challenge)
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return Release(RELEASES[0], tmp_path_factory.mktemp("release"))


@pytest.fixture
def root(release, tmp_path):
    for folder in "source", FOLDER:
        shutil.copytree(release.root / folder, tmp_path / folder)
    return tmp_path


def contents(root):
    """The record's figures are sums, whose last digit depends on the order of their terms."""
    text = (root / FOLDER / RECORD).read_text()
    record = json.loads(text, parse_float=lambda number: f"{float(number):.12g}")
    return [record, *((root / FOLDER / path).read_bytes() for path in (TRAIN, HELDOUT))]


@pytest.mark.slow
def test_the_marks_are_those_of_the_first_release(root):
    course, before = find_course(root), contents(root)
    course.make_data("challenge")
    assert contents(root) == before
    steps = "from sklearn import pipeline, preprocessing\n"
    piped = "pipeline.make_pipeline(preprocessing.StandardScaler(), LGBMClassifier())"
    with Grader(course.lab("challenge")) as grader:
        marks = [
            [q.earned for q in grader.grade(data).questions if q.name.startswith("challenge")]
            for data in (
                entry_notebook(course, "LGBMClassifier(n_estimators=60)", (0.55, 0.65)),
                entry_notebook(course, piped, (0.55, 0.65), steps),
            )
        ]
    assert marks == [[pytest.approx(3.97, abs=0.01), 4], [0, 0]]


@pytest.mark.slow
def test_own_data_are_made_and_verified_as_the_first_release_did(release, root):
    records = customers().assign(Zip=np.arange(400) % 3)
    records.loc[::5, "City"] = "OSLO"
    records.to_csv(root / "mine.csv", index=False)
    with (root / "source" / "course.toml").open("a") as settings:
        settings.write('csv = "mine.csv"\ntarget = "Churned"\ntext = ["Zip"]\n')
    shutil.rmtree(root / FOLDER)
    release.python("-c", MAKE, cwd=root)
    then = contents(root)
    find_course(root).make_data("challenge")
    shutil.rmtree(root / FOLDER)
    find_course(root).make_data("challenge")
    assert contents(root) == then


def test_todays_lesson_and_settings_are_refused_on_the_earlier_data(root):
    with (root / "source" / "course.toml").open("a") as settings:
        settings.write('models = "any"\n')
    with pytest.raises(UsageError, match="`models` needs today's challenge lab"):
        find_course(root).make_data("challenge")
    shutil.copytree(demo_root() / "source", root / "source", dirs_exist_ok=True)
    with pytest.raises(UsageError, match="made for another version of the lesson"):
        find_course(root).make_data("challenge")


def verdict(interval, losses, cv=None, **kind):
    rng = np.random.default_rng(0)
    train, heldout = (Table(None, rng.integers(0, 2, n), **kind) for n in (2000, 20000))
    chances = np.where(heldout.y, np.exp(-losses), 1 - np.exp(-losses))
    model = Assessment(None, False, train, heldout, Task(), chances)  # it can run no CV of its own
    if cv:
        vars(model)["cv"] = cv
    mistake, _ = interval_verdict(interval, model, 0.01)
    return mistake and mistake.name


LOSSES = np.random.default_rng(1).exponential(0.5, 20000)  # so the standard error is 0.011


def test_no_cv_is_run_when_it_cannot_matter():
    assert verdict((0.48, 0.52), LOSSES) is None
    assert verdict((0.3, 0.7), LOSSES) == "too_wide"
    assert verdict((0.4999, 0.5001), LOSSES) == "too_narrow"


def test_a_miss_is_judged_against_the_graders_cv():
    cv = SimpleNamespace(score=0.54, fold_se=0.01)
    assert verdict((0.55, 0.57), LOSSES, cv) is None
    assert verdict((0.46, 0.48), LOSSES, cv) == "optimistic"
    assert verdict((0.59, 0.61), LOSSES, cv) == "pessimistic"


def test_a_model_with_no_spread_of_its_own_can_still_have_an_interval():
    assert verdict((0.68, 0.70), np.full(20000, 0.69)) is None
    assert verdict((0.68999, 0.69001), np.full(20000, 0.69)) is None


def test_drift_between_folds_allows_a_wider_interval():
    drifting = SimpleNamespace(score=0.5, fold_se=0.04)
    assert verdict((0.4, 0.6), LOSSES, drifting, in_time_order=True) is None
    assert verdict((0.0, 1.0), LOSSES, drifting, in_time_order=True) == "too_wide"
