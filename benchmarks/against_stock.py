"""A lab's cost beside the stock tools', and beside that of its checks alone."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.classes import grade_right, hand_in, solved_answers
from benchmarks.stock import Nbgrader, otter_cpu
from benchmarks.table import Row
from foldlab.checks.loading import load_checks
from foldlab.checks.marking import mark
from foldlab.course import Course
from foldlab.extract import read_notebook
from foldlab.extract.planning import Planner
from foldlab.extract.slicing import Moment
from foldlab.lab import Lab
from foldlab.sandbox.calls import answer
from foldlab.sandbox.evidence import Reply, Request
from foldlab.sandbox.interpreter import Interpreter
from foldlab.sandbox.sequential import in_this_process

CLASS = 200
EXECUTED = 2  # running a whole notebook takes as long as grading dozens


def whole_lab(course: Course, work: Path, lab: str) -> Iterator[Row]:
    nbgrader = Nbgrader(course, lab, work / "nbgrader")
    notebooks = hand_in(nbgrader.blank, [solved_answers(course, lab)] * CLASS, work / "class")
    few = notebooks[:EXECUTED]
    stock = {
        "nbgrader": nbgrader.autograde(few).cpu / EXECUTED,
        "Otter": otter_cpu(course, lab, few, work / "otter") / EXECUTED,
    }
    run_all = grade_right(course, lab, few, "--run-all").cpu / EXECUTED
    # Half before and half after, so that a machine whose speed drifts favours neither side.
    before = _checks_alone(course.lab(lab), notebooks[::2])
    ours = grade_right(course, lab, notebooks).cpu / CLASS
    alone = (before + _checks_alone(course.lab(lab), notebooks[1::2])) / CLASS
    for how, cpu, target in (("", ours, 30), (" with `--run-all`", run_all, 1)):
        for tool, theirs in stock.items():
            measured = f"{cpu:.2f} s against {theirs:.1f} s"
            yield Row(f"`{lab}`{how}: gain over {tool}", measured, theirs / cpu, at_least=target)
    measured = f"{ours:.2f} s against {alone:.2f} s"
    yield Row(f"`{lab}`: cost over its checks in-process", measured, ours / alone, at_most=1.3)


def trivial(_: Course, work: Path) -> Iterator[Row]:
    course, lab = Course(Path(__file__).with_name("trivial")), "double"
    nbgrader = Nbgrader(course, lab, work / "nbgrader")
    notebooks = hand_in(nbgrader.blank, [solved_answers(course, lab)] * (2 + CLASS), work / "class")
    ours = grade_right(course, lab, notebooks).cpu - grade_right(course, lab, notebooks[:2]).cpu
    theirs = nbgrader.autograde(notebooks[:12]).cpu - nbgrader.autograde(notebooks[:2]).cpu
    ours, theirs = ours / CLASS, theirs / 10
    measured = f"{ours:.3f} s against {theirs:.2f} s"
    yield Row("One more trivial submission: gain over nbgrader", measured, theirs / ours, 10)


@dataclass(frozen=True)
class _InProcess:
    namespace: dict[str, Any]

    def ask(self, request: Request) -> Reply:
        return answer(request, self.namespace)


def _checks_alone(lab: Lab, notebooks: list[Path]) -> float:
    """Only the marking is timed: no imports, extraction, definitions, storing or reports."""
    rubric, cpu = load_checks(lab.folder, hidden=True), 0.0
    names = [question.name for question in lab.questions if question.kind != "written"]
    for path in notebooks:
        program = Planner(read_notebook(path.read_bytes()), lab).program(names, Moment.DEFINITION)
        interpreter = Interpreter()
        for statement in program.statements:
            interpreter.run(statement)
        with in_this_process(interpreter.namespace):
            began = time.process_time()
            results = mark(lab, rubric, _InProcess(interpreter.namespace), program.answers)
            cpu += time.process_time() - began
        assert not any(result.first_problem for result in results)
    return cpu
