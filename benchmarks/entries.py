"""A challenge entry's cost beside the LightGBM fit and prediction that it needs."""

import time
from collections.abc import Iterator
from pathlib import Path

import nbformat

from benchmarks.classes import grade_right, hand_in, solved_answers
from benchmarks.table import Row
from foldlab.challenge.losses import row_losses
from foldlab.challenge.record import HELDOUT, read_record
from foldlab.challenge.table import read_both
from foldlab.course import Course
from simulator.boosting import fit_and_predict

LAB, CLASS = "challenge", 120


def entries(course: Course, work: Path) -> Iterator[Row]:
    nbformat.write(course.notebook(LAB, solved=False), work / "blank.ipynb")
    for times in (1, 4):
        yield _entries(course, work, times)


def _entries(course: Course, work: Path, times: int) -> Row:
    """The reference, in `times` as many steps. Each interval covers, so one fit is all it needs."""
    lab = course.lab(LAB)
    assert lab.private_data
    train, heldout = read_both(lab.data[0], lab.private_data / HELDOUT.name)
    reference = read_record(lab.private_data).reference_params
    trees, rate = reference["n_estimators"] * times, reference["learning_rate"] / times
    answers, bare = [], 0.0
    for number in range(CLASS):
        params = reference | {"n_estimators": trees + number % 10, "learning_rate": rate}
        began = time.process_time()
        predictions = fit_and_predict(params, train.categorical, [(train.X, train.y, heldout.X)])
        bare += time.process_time() - began
        loss = float(row_losses(heldout.y, predictions).mean())
        entry = {
            "challenge_model": f"challenge_model = LGBMClassifier(**{params})",
            "challenge_interval": f"challenge_interval = {(loss - 0.015, loss + 0.015)}",
        }
        answers.append(solved_answers(course, LAB) | entry)
    notebooks = hand_in(work / "blank.ipynb", answers, work / f"class-{times}")
    ours = grade_right(course, LAB, notebooks).cpu
    name = f"A challenge entry of {trees} trees: cost over bare LightGBM"
    return Row(name, f"{ours / CLASS:.2f} s against {bare / CLASS:.2f} s", ours / bare, at_most=1.3)
