"""What the project lab's bank cannot hold: whole notebooks, referrals, secrets and the lesson."""

import json
import sys

import jupytext
import numpy as np
import pandas as pd
import pytest

from foldlab.course import Course, demo_root
from foldlab.explain.outline import outline
from foldlab.grader import Grader
from foldlab.release import bundle_files
from source.project.hidden import hospital
from source.project.hidden.model import MARGIN, ward_rule
from support.solved import definitions
from tests.project.study import study

COURSE = Course(demo_root())
LAB = COURSE.lab("project")

MODEL = """
from sklearn.model_selection import GroupKFold
columns = ["age", "days", "creatinine", "haemoglobin"]
project_model = boosted(3, 30).fit(stays[columns], stays["readmitted"])
"""
ESTIMATE = """
project_estimate = -cross_val_score(
    boosted(3, 30), stays[columns], stays["readmitted"],
    groups=stays["patient_id"], cv=GroupKFold(3), scoring="neg_log_loss",
).mean()
"""
TWO_SCORES = ESTIMATE + ESTIMATE.replace("project_estimate", "other").replace("GroupKFold(3)", "2")
# The colleague's cells, mended where they stand.
MENDED = {
    "table = pd.read_csv": {
        ', "follow_up_contacts"]': "]\nis_test = table['patient_id'].str[-1].isin(list('012'))\n"
        "test, table = table[is_test], table[~is_test].reset_index(drop=True)",
        "doctor_rate=rate, ": "",
    },
    "readmitted = table": {"pd.concat([table, extra], ignore_index=True)": "table"},
    "folds = KFold": {
        "KFold(5, shuffle=True, random_state=0)": "[*GroupKFold(2).split(X, y, table.patient_id)]",
        "(4, 12, 32)": "(2, 4)",
        "(15, 30, 60)": "(15, 30)",
    },
    "import matplotlib": {"import KFold": "import GroupKFold, KFold"},
}


@pytest.fixture(scope="module")
def grader():
    with Grader(LAB) as grader:
        yield grader


def notebook_with(model, estimate, edits):
    """`edits` holds replacements in the colleague's cells, by each cell's first words."""
    answers = {"project_model": model, "project_estimate": estimate}
    notebook = COURSE.notebook_with("project", answers, base_solved=False)
    for opening, changes in edits.items():
        [cell] = [cell for cell in notebook.cells if cell.source.startswith(opening)]
        for old, new in changes.items():
            assert old in cell.source
            cell.source = cell.source.replace(old, new)
    return notebook


def graded(grader, model=MODEL, estimate=ESTIMATE, edits=None, **options):
    data = json.dumps(notebook_with(model, estimate, edits or {})).encode()
    return grader.grade(data, **options).questions[:2]


def mistakes(question):
    return [check.mistake.name for check in question.checks if check.mistake]


def test_mending_the_colleagues_cells_in_place_earns_everything_also_as_a_script(grader):
    notebook = notebook_with(
        "project_model = predict_readmission",
        "project_estimate = log_loss(test['readmitted'], predict_readmission(test))",
        MENDED,
    )
    for text in json.dumps(notebook), jupytext.writes(notebook, fmt="py:percent"):
        model, estimate, _ = grader.grade(text.encode()).questions
        assert (model.earned, estimate.earned) == (5, 11), mistakes(estimate)


def test_the_colleagues_search_is_not_blamed_when_it_only_runs_beside_the_answer(grader):
    """The settings are among those that it tried, but it took others."""
    beside = ESTIMATE.replace("3, 30", "4, 15") + "project_estimate += 0 * best_loss"
    smaller = {"folds = KFold": {"KFold(5,": "KFold(2,", "(15, 30, 60)": "(15, 30)"}}
    _, estimate = graded(grader, MODEL.replace("3, 30", "4, 15"), beside, smaller)
    assert estimate.earned == 11


def test_a_leak_in_a_helper_module_is_found_and_quoted(grader):
    helper = b"def filled(rows):\n    return rows.fillna(rows.mean())\n"
    leaky = "from helper import filled" + ESTIMATE.replace(
        "stays[columns]", "filled(stays[columns])"
    )
    _, estimate = graded(grader, estimate=leaky, modules={"helper.py": helper})
    assert (mistakes(estimate), estimate.earned) == (["step"], 9)
    message = estimate.first_problem.message
    assert "helper.py, line 2" in message and "rows.fillna(rows.mean())" in message


def test_the_late_column_is_charged_in_the_model_alone(grader):
    model, estimate = graded(grader, MODEL.replace('"age"', '"age", "follow_up_contacts"'))
    assert (mistakes(model), model.earned, estimate.earned) == (["future_column"], 0, 11)


def test_a_leak_that_moves_the_estimate_is_charged_once(grader):
    rate = "stays.groupby(['doctor', 'ward'])['readmitted'].transform('mean')"
    rated = f"stays[columns].assign(rate={rate})"
    _, estimate = graded(grader, estimate=ESTIMATE.replace("stays[columns]", rated))
    [plot] = estimate.checks[-1].figures
    assert np.mean(plot.series[0].values) < plot.band[0]
    assert (mistakes(estimate), estimate.earned) == (["step"], 9)


def test_an_estimate_with_no_model_earns_nothing(grader):
    model, estimate = graded(
        grader, MODEL.replace("project_model =", "other =") + "project_model = None"
    )
    assert (model.earned, estimate.earned, mistakes(estimate)) == (0, 0, ["no_model"])


@pytest.mark.parametrize(
    ("model", "estimate", "reason"),
    [
        (
            MODEL,
            ESTIMATE.replace("-cross", "-np.ones((1236, 1)).T.dot(stays.age * 0)[0] - cross"),
            "not_run_again",
        ),
        (MODEL + "project_model = lambda rows: rows['nothing']", ESTIMATE, "not_run_again"),
        (MODEL, "project_estimate = 0.2 + stays['readmitted'].mean()", "not_reviewed"),
        (MODEL, ESTIMATE + "project_estimate = 0.46 + project_estimate / 1e6", "hardly_moves"),
        (
            MODEL,
            f"{TWO_SCORES}project_estimate = 1.01 * max(project_estimate, other)",
            "which_score",
        ),
    ],
    ids=[
        "only for a table of that length",
        "a model that fails",
        "no score to review",
        "a guess",
        "two scores",
    ],
)
def test_what_cannot_be_judged_goes_to_a_person(grader, model, estimate, reason):
    _, result = graded(grader, model, estimate)
    assert result.earned is None
    assert result.review == f"{result.first_problem.mistake.title}."
    assert set(mistakes(result)) == {reason}
    told = outline(result)
    assert told.lead.badge.word == "undecided"
    for finding in (told.lead, *told.others):
        assert finding.badge.word != "failed" and not finding.points.startswith("0 ")


def test_a_slow_analysis_is_stopped_and_goes_to_a_person(grader, monkeypatch):
    for name, module in sys.modules.copy().items():  # the grader loads a lab under its own name
        if name.endswith("hidden.reruns"):
            monkeypatch.setattr(module, "RERUN_SECONDS", 0.5)
    slow = "while len(stays) != 1236:\n    stays = stays.copy()\n"
    for result in graded(grader, slow + MODEL):
        assert result.earned is None
        assert "out of time" in result.first_problem.message


def test_student_code_gets_neither_the_world_nor_the_new_patients_labels(grader):
    assert not [name for name in bundle_files(COURSE, "project") if "hospital" in name]
    looking = f"""{MODEL}
import sys
from pathlib import Path
fitted = project_model
def project_model(rows):
    assert "readmitted" not in rows
    assert not [name for name in sys.modules if name.endswith("hospital")]
    assert sorted(path.name for path in Path("data").iterdir()) == ["new_stays.csv", "stays.csv"]
    assert not set(rows["patient_id"]) & set(stays["patient_id"])
    return fitted.predict_proba(rows[columns])
"""
    model, _ = graded(grader, looking)
    assert model.earned == 5


def test_the_handout_is_the_worlds_and_the_lesson_has_the_graders_rule():
    for name, text in hospital.handout().items():
        assert (LAB.folder / "data" / name).read_text(encoding="utf-8") == text
    stays = pd.read_csv(LAB.folder / "data" / "stays.csv")
    assert np.allclose(definitions("project")["ward_rule"](stays), ward_rule(stays))


@pytest.mark.long
def test_honest_estimates_land_and_plain_models_beat_the_rule_under_other_keys():
    results = study(keys=3)
    assert (results.used < 1).all()
    assert (results[results.model != "overfitted LightGBM"].gain > MARGIN).all()
