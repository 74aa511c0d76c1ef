"""The audit of every lab in this repository."""

import pytest

from foldlab.audit import audit_course
from foldlab.course import Course, demo_root

COURSE = Course(demo_root())


@pytest.mark.slow
@pytest.mark.parametrize("lab", COURSE.lab_names)
def test_no_answer_in_the_bank_is_misjudged(lab):
    assert audit_course(COURSE, lab, jobs=1)
