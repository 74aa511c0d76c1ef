"""A small class, graded as `foldlab grade` does it."""

import csv
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.metrics import log_loss

from foldlab.batch import grade
from foldlab.challenge import judging
from foldlab.challenge.pseudonyms import pseudonym
from foldlab.challenge.record import FOLDER, HELDOUT, RECORD, TRAIN, read_record
from foldlab.course import demo_root, find_course
from foldlab.grader import Grader
from foldlab.results import Status
from support.browser import PHONE, chromium, new_page, pictures_are_drawn

pytestmark = pytest.mark.slow

COURSE = find_course(demo_root())
DATA = demo_root() / FOLDER
STAFF = read_record(DATA / RECORD.parent)
HALFWAY = {"n_estimators": 60}
ENTRIES = {
    "id-reference": (f"LGBMClassifier(**{STAFF.reference_params})", STAFF.reference_interval),
    "id-twin": (f"LGBMClassifier(**{STAFF.reference_params}, seed=5, device='gpu')", (0, 1)),
    "id-halfway": (f"LGBMClassifier(**{HALFWAY})", (0.60, 0.64)),
    "id-default": ("LGBMClassifier()", None),
    "id-refused": ("DummyClassifier()", (0.68, 0.70)),
}


def notebook(model, interval, before=""):
    answers = {
        "challenge_model": f"{before}challenge_model = {model}",
        "challenge_interval": f"challenge_interval = {interval}",
    }
    return json.dumps(COURSE.notebook_with("challenge", answers, base_solved=False)).encode()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    inbox, out = tmp_path_factory.mktemp("inbox"), tmp_path_factory.mktemp("out")
    for student, entry in ENTRIES.items():
        (inbox / f"{student}.ipynb").write_bytes(notebook(*entry))
    grade([inbox], out, COURSE, jobs=1)
    return out


@pytest.fixture(scope="module")
def grader():
    with Grader(COURSE.lab("challenge")) as grader:
        yield grader


def rows(path):
    with path.open(encoding="utf-8-sig") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def marked(grader, data):
    return {result.name: result for result in grader.grade(data).questions}


def test_points_are_the_share_of_the_gap_by_an_independent_fit(out):
    train, heldout = (pd.read_csv(DATA / part) for part in (TRAIN, HELDOUT))
    model = LGBMClassifier(**HALFWAY, n_jobs=1, verbose=-1).fit(train.drop(columns="y"), train.y)
    loss = log_loss(heldout.y, model.predict_proba(heldout.drop(columns="y")))
    assert float(rows(out / "leaderboard.csv")["id-halfway"]["log_loss"]) == pytest.approx(
        loss, abs=1e-6
    )
    share = (STAFF.default.loss - loss) / STAFF.gap
    points = {
        student: (float(row["challenge_model"]), float(row["challenge_interval"]))
        for student, row in rows(out / "grades.csv").items()
    }
    assert points == {
        "id-reference": (10, 4),
        "id-twin": (10, 0),
        "id-halfway": (pytest.approx(10 * share, abs=0.01), 4),
        "id-default": (0, 0),
        "id-refused": (0, 0),
    }
    assert "without a valid" in (out / "feedback" / "id-refused.html").read_text()


def test_the_table_ranks_real_ids_and_the_page_only_pseudonyms(out):
    table = rows(out / "leaderboard.csv")
    assert {student: (row["rank"], row["tied"]) for student, row in table.items()} == {
        "id-reference": ("1", "yes"),
        "id-twin": ("1", "yes"),
        "id-halfway": ("3", "no"),
        "id-default": ("4", "no"),
    }
    page = (out / "leaderboard.html").read_text()
    assert "href" not in page
    for student, row in table.items():
        assert student not in page
        assert row["pseudonym"] in page
        assert row["pseudonym"] in (out / "feedback" / f"{student}.html").read_text()
        other_course = replace(COURSE.lab("challenge"), key="another key")
        assert pseudonym(other_course, student) != row["pseudonym"]


def test_the_page_in_a_browser(out):
    with chromium() as browser:
        page = new_page(browser, viewport=PHONE)
        page.goto((out / "class.html").as_uri())
        page.get_by_role("link", name="Leaderboard").click()
        assert page.get_by_text("3 of 3 intervals covered").is_visible()
        assert page.get_by_role("cell", name="Default LightGBM").is_visible()
        assert pictures_are_drawn(page.locator("main"))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_fit_runs_where_no_student_code_has(grader):
    sabotage = "LGBMClassifier.fit = lambda *a, **k: 1 / 0\n"
    model = marked(grader, notebook("LGBMClassifier(n_estimators=9)", None, sabotage))
    assert np.isfinite(model["challenge_model"].checks[-1].facts["log_loss"])


def test_a_fit_past_its_time_is_a_timeout(grader, monkeypatch):
    monkeypatch.setattr(judging, "FIT_SECONDS", 0.2)
    results = marked(grader, notebook("LGBMClassifier(n_estimators=5000)", (0.5, 0.6)))
    assert results["challenge_model"].first_problem.status == Status.TIMEOUT
    assert results["challenge_interval"].first_problem.mistake.name == "no_valid_model"


def test_a_weak_model_is_not_blamed_for_its_interval(grader):
    results = marked(grader, notebook("LGBMClassifier(n_estimators=2)", (0, 1)))
    assert results["challenge_interval"].first_problem.mistake.name == "too_wide"
    assert results["challenge_interval"].cause is None


def test_public_checks_need_no_held_out_data_and_carry_no_points(grader):
    handout = replace(COURSE.lab("challenge"), private_data=None, key="")
    with Grader(handout, hidden=False) as public:
        seen = marked(public, notebook(*ENTRIES["id-halfway"]))
    graded = marked(grader, notebook(*ENTRIES["id-halfway"]))
    for name in "challenge_model", "challenge_interval":
        assert seen[name].checks == tuple(c for c in graded[name].checks if not c.hidden)
        assert (seen[name].first_problem, seen[name].earned) == (None, 0)


def test_an_entry_gets_the_labs_budget_for_its_search(grader):
    assert grader.lab.settings["statement_seconds"] == 60
    search = (
        "from sklearn.model_selection import GridSearchCV\n"
        "search = GridSearchCV(lightgbm(), {'n_estimators': [5000, 4000]})\nsearch.fit(X, y)\n"
    )
    with Grader(replace(grader.lab, settings={"statement_seconds": 0.5})) as hurried:
        problem = marked(hurried, notebook("search", None, search))["challenge_model"].first_problem
    assert problem.mistake.name == "search_unfinished"
