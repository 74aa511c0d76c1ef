"""Notebooks to grade, and the cost of `foldlab grade` on them."""

import csv
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from random import Random

import nbformat

from benchmarks.meter import Cost, measure
from foldlab.course import Course


def right_answers(course: Course, lab: str, size: int) -> Iterator[dict[str, str]]:
    """A class that gets everything right in its own ways, so that every cell and check runs."""
    solved = {cell.question: cell.source for cell in course.cells(lab, "solved") if cell.question}
    right = [answer for answer in course.bank(lab) if not answer.mistake]
    for number in range(size):
        drawn = Random(number).sample(right, len(right))
        yield solved | {answer.question: answer.source for answer in drawn}


def hand_in(blank: Path, answers: Iterable[Mapping[str, str]], folder: Path) -> list[Path]:
    """Fill in a copy of the blank notebook for each student."""
    folder.mkdir(parents=True)
    for number, own in enumerate(answers):
        notebook = nbformat.read(blank, as_version=4)
        for cell in notebook.cells:
            if question := cell.metadata.get("foldlab", {}).get("question"):
                cell.source = f"{own[question]}\n# by student {number}"
            elif cell.cell_type == "code" and cell.source.endswith("submit()"):
                cell.source = ""  # it would charge the stock tools for a run of our grader
        nbformat.write(notebook, folder / f"s{number:04d}.ipynb")
    return sorted(folder.iterdir())


def grade_into(out: Path, course: Course, lab: str, *arguments: object) -> Cost:
    command = "foldlab", "grade", "--out", out, "--course", course.root, "--lab", lab
    return measure(*command, *arguments)


def grade_right(course: Course, lab: str, notebooks: list[Path], *options: str) -> Cost:
    """With one worker and a cold store. A fast run counts only if it marked all of them right."""
    marked = [question for question in course.lab(lab).questions if question.kind != "written"]
    with tempfile.TemporaryDirectory() as out:
        cost = grade_into(Path(out), course, lab, "--jobs", 1, *options, *notebooks)
        with Path(out, "grades.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
    assert len(rows) == len(notebooks)
    assert all(float(row[q.name]) == q.points for row in rows for q in marked), "points were lost"
    return cost
