"""Students can check an experiment without holding its code, and a slip is charged once."""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.keys import InProcess
from foldlab.checks.loading import load_checks
from foldlab.checks.marking import mark
from foldlab.course import Course, demo_root
from foldlab.release import bundle_files

COURSE = Course(demo_root())
LAB, QUESTION = COURSE.lab("splits"), "recent_rows_risk"
BANK = {a.title: a.source for a in COURSE.bank("splits") if a.question == QUESTION}
TYPED = "types in the numbers of checks/expected.json"


def graded(title):
    return InProcess(LAB, QUESTION, BANK[title]).mark(load_checks(LAB.folder, hidden=True))


def test_the_shipped_numbers_earn_nothing():
    assert graded(TYPED).earned == 0


def test_a_named_slip_keeps_the_mean_and_the_standard_error():
    earned = {check.name: check.earned for check in graded("sorts X and not y").checks}
    assert [earned[name] for name in ("lesson", "mean", "error")] == pytest.approx([0.72, 0.3, 0.3])


def test_the_checks_share_their_calls(monkeypatch):
    seeds, ask = [], InProcess.ask

    def noting(self, request):
        seeds.append(tuple(request.arguments["seeds"]))
        return ask(self, request)

    monkeypatch.setattr(InProcess, "ask", noting)
    assert graded("latest first").first_problem is None
    assert len(seeds) == len(set(seeds)) == 5


@pytest.mark.slow
def test_the_students_copy_judges_from_numbers_alone(tmp_path):
    for name, content in bundle_files(COURSE, "splits").items():
        if Path(name).parts[0] == "checks":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
    lab = replace(LAB, folder=tmp_path / "checks", key="", solution=())
    assert "true_risk" not in (lab.folder / "public/experiment.py").read_text()
    checks = load_checks(lab.folder, hidden=False)

    def problem(title):
        answers = InProcess(LAB, QUESTION, BANK[title])
        return mark(lab, checks, answers, {QUESTION: BANK[title]}, {QUESTION})[0].first_problem

    assert problem("latest first") is None
    assert problem("sorts X and not y").mistake.name == "labels_apart"
    assert problem("counts the seeds").mistake.name == "other_seeds"
    assert problem(TYPED) is None  # so the bank's numbers are still the shipped ones
