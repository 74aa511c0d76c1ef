"""The audit of every lab in this repository."""

import json
from random import Random

import pytest

from foldlab.audit import audit_course
from foldlab.course import Course, demo_root
from foldlab.grader import Grader

COURSE = Course(demo_root())


@pytest.mark.slow
@pytest.mark.parametrize("lab", COURSE.lab_names)
def test_no_answer_in_the_bank_is_misjudged(lab):
    assert audit_course(COURSE, lab, jobs=1)


@pytest.mark.slow
def test_right_answers_stay_right_when_they_call_each_other():
    """The audit tries one at a time, beside the solution's answers to the other questions."""
    right = [answer for answer in COURSE.bank("estimators") if not answer.mistake]
    helpers = [answer for answer in right if answer.question == "cv_error"]
    with Grader(COURSE.lab("estimators")) as grader:
        for number, helper in enumerate(helpers):
            others = Random(number).sample(right, len(right))
            answers = {a.question: a.source for a in (*others, helper)}
            del answers["choose_model"]  # the solution's calls cv_error
            notebook = json.dumps(COURSE.notebook_with("estimators", answers, True)).encode()
            assert not [q.name for q in grader.grade(notebook).questions if q.first_problem]
