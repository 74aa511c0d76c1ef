"""A challenge entry's cost beside the LightGBM fits and predictions that it needs."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import nbformat

from benchmarks.classes import grade_right, hand_in, solved_answers
from benchmarks.table import Row
from foldlab.challenge.files import HELDOUT
from foldlab.challenge.plans import with_imports
from foldlab.challenge.record import read_record
from foldlab.challenge.table import read_both
from foldlab.challenge.validation import cross_validate, heldout_predictions, plan_fitter
from foldlab.course import Course

LAB, CLASS = "challenge", 40


def entries(course: Course, work: Path) -> Iterator[Row]:
    nbformat.write(course.notebook(LAB, solved=False), work / "blank.ipynb")
    for times in (1, 4):
        yield _entries(course, work, times)


def _entries(course: Course, work: Path, times: int) -> Row:
    """The reference, in `times` as many steps. It needs one fit, and five for CV."""
    lab = course.lab(LAB)
    assert lab.private_data
    train, heldout = read_both(lab.data[0], lab.private_data / HELDOUT.name)
    record = read_record(lab.private_data)
    reference = record.plan.params
    trees, rate = reference["n_estimators"] * times, reference["learning_rate"] / times
    answers, bare = [], 0.0
    for number in range(CLASS):
        params = reference | {"n_estimators": trees + number % 10, "learning_rate": rate}
        plan = replace(record.plan, params=params)
        fit, began = plan_fitter(plan, record.task), time.process_time()
        heldout_predictions(fit, train, heldout)
        score = cross_validate(fit, train, record.task).score
        bare += time.process_time() - began
        entry = {
            "challenge_model": with_imports(f"challenge_model = {plan.code(record.task)}"),
            "challenge_interval": f"challenge_interval = {(score - 0.015, score + 0.015)}",
        }
        answers.append(solved_answers(course, LAB) | entry)
    notebooks = hand_in(work / "blank.ipynb", answers, work / f"class-{times}")
    ours = grade_right(course, LAB, notebooks).cpu
    name = f"A challenge entry of {trees} trees: cost over bare LightGBM"
    return Row(name, f"{ours / CLASS:.2f} s against {bare / CLASS:.2f} s", ours / bare, at_most=1.3)
