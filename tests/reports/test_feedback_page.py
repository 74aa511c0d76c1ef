import re
from dataclasses import replace
from html import unescape

from foldlab.lab import Question
from foldlab.reports import feedback_page
from foldlab.results import Status
from support.made_up import BLANK, CODE, DROPPED, DROPS_ROWS, LAB, answered, checked, graded


def read(grade):
    body = feedback_page(LAB, grade).partition("<main>")[2]
    return " ".join(unescape(re.sub("<[^>]*>", "", body)).split())


def test_it_has_the_diagnosis_the_pictures_and_the_students_code():
    grade = graded(1, DROPS_ROWS, notes=("Skipped `!pip install`.",))
    page = feedback_page(LAB, grade)
    assert page.count('src="data:image/svg+xml') == 2
    assert CODE in page
    assert DROPPED.hint in read(grade) and "Skipped !pip install." in read(grade)


def test_it_has_nothing_that_is_for_staff():
    page = feedback_page(LAB, graded(1, review=("STAFF-ONLY",)))
    assert "GUIDE-ONLY" not in page and "STAFF-ONLY" not in page
    assert "<script" not in page
    assert all(target.startswith("#") for target in re.findall('href="([^"]*)"', page))


def test_marks_overrides_and_the_late_penalty_are_kept_apart():
    marks = ({"mark": 3, "comment": "Only a typo."}, {"mark": 1.5, "comment": "Say why."})
    said = read(graded(1, DROPS_ROWS, marks=marks, late_days=2, late_penalty=0.9))
    assert "3.6 of 6 points" in said and "so far" not in said
    assert re.search(r"to 3 points.* gave 2\. Only a typo\.", said)
    assert "1.5 of 2" in said and "Comment: Say why." in said
    assert "2 days −0.9" in said


def test_undecided_points_do_not_read_as_zero():
    said = read(graded(1, answered(checked(), checked(Status.GRADER_ERROR))))
    assert "? withheld of 4" in said and "? not marked yet of 2" in said
    assert "person: 6 points" in said


def test_a_mark_on_an_answer_that_changed_is_not_shown():
    said = read(graded(1, marks=({}, {"mark": 2, "comment": "OLD", "stale": True})))
    assert "changed since" in said and "OLD" not in said


def test_an_unreadable_submission_gets_the_reason_and_no_score():
    said = read(graded(1, None, record={"problem": "It is a PDF."}))
    assert "could not be read" in said and "It is a PDF." in said
    assert "of 6" not in said


def test_the_graders_own_failure_is_not_blamed_on_the_student_or_quoted():
    record = {"problem": "KeyError in hidden.py", "grader_failed": True}
    said = read(graded(1, None, record=record))
    assert "withheld" in said and "hidden.py" not in said


def test_what_was_lost_comes_first_and_what_passed_is_folded():
    page = feedback_page(LAB, graded(1, marks=({}, {"mark": 1})))
    lost, passed = '<section class="card" id="written_why">', '<details class="card" id="cv_error">'
    assert page.index(lost) < page.index(passed)
    page = feedback_page(LAB, graded(1, DROPS_ROWS))
    assert '<details class="more"><summary>1 check passed' in page


def test_a_choice_shows_its_question_and_the_option_chosen():
    prompt = "Which is noisier?\n\n- **(a)** one\n- **(b)** the mean\n  of folds\n- **(c)** no"
    grade = graded(1, answered(checked(facts={"chosen": "b"})))
    choice = replace(grade.questions[0], question=Question("choice_x", "choice", 2, prompt=prompt))
    said = read(replace(grade, questions=(choice,)))
    assert "Which is noisier? (a) one (b) the mean of folds ← your choice (c)" in said


def test_advice_for_work_in_progress_is_left_out():
    calls_another = replace(DROPS_ROWS, cause="my_loss")
    assert "my_loss" in read(graded(1, calls_another))
    assert "my_loss" not in read(graded(1, calls_another, marks=({"mark": 3}, {})))
    assert "No answer" in read(graded(1, BLANK, ""))
    assert "yet" not in read(graded(1, BLANK, ""))
