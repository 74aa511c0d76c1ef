"""What feedback says. Each test holds for the HTML and for the plain text."""

import re
from dataclasses import replace
from html import unescape

import pytest

from foldlab.explain import question_html, question_text
from foldlab.explain.words import BADGES
from foldlab.results import QuestionResult, Status
from support.made_up import BLANK, DROPPED, DROPS_ROWS, PLOT, RIGHT, SUMMED, answered, checked


def html_as_read(result, hidden_points=0.0):
    return unescape(re.sub("<[^>]*>", "", question_html(result, hidden_points)))


@pytest.fixture(params=[html_as_read, question_text])
def read(request):
    return request.param


def test_the_first_cause_leads_with_what_happened_then_the_picture_then_a_question(read):
    said = read(answered(checked(title="It returns a number."), *DROPS_ROWS.checks))
    order = ["Rows dropped", "scored 5.", "Which rows each fit", DROPPED.hint, "It returns a"]
    assert sorted(order, key=said.index) == order
    assert "4 of 6 points" in said


@pytest.mark.parametrize("status", Status)
def test_a_title_is_stated_as_a_fact_only_where_the_check_passed(read, status):
    said = read(answered(*DROPS_ROWS.checks, checked(status, title="It is so.")))
    assert "It is so." in said
    assert ("Expected: It is so." in said) == (status != Status.PASSED)


def test_one_mistake_is_spelt_out_once(read):
    again = checked(Status.FAILED, mistake=DROPPED, message="A second telling.")
    other = checked(Status.FAILED, mistake=SUMMED, message="Another matter.")
    said = read(answered(*DROPS_ROWS.checks, again, other))
    assert said.count(DROPPED.hint) == 1
    assert "A second telling" not in said and "same cause" in said
    assert "Sum for mean" in said and "Another matter." in said


@pytest.mark.parametrize("mistake", [DROPPED, SUMMED])
def test_a_later_failure_still_shows_the_estimates_against_the_truth(mistake):
    truth = checked(Status.FAILED, mistake=mistake, figures=(PLOT,))
    result = answered(DROPS_ROWS.checks[0], truth)
    assert question_html(result).count("<img") == 2 and "<details" not in question_html(result)
    assert "true risk 0.550" in question_text(result)


def test_another_question_to_blame_comes_first(read):
    said = read(answered(*DROPS_ROWS.checks, cause="kfold_indices"))
    assert said.index("kfold_indices") < said.index("Rows dropped")


def test_an_answer_marked_with_a_right_helper_says_so(read):
    assert "marked with a right" in read(replace(RIGHT, marked_with=("kfold_indices",)))


def test_each_status_has_its_own_sign_and_word(read):
    said = read(answered(*(checked(status) for status in Status)))
    assert all(f"{BADGES[status].sign} {BADGES[status].word}" in said for status in Status)
    assert len({b.sign for b in BADGES.values()}) == len({b.word for b in BADGES.values()}) == 7


@pytest.mark.parametrize("blank", [BLANK, QuestionResult("written_why", "written", 2)])
def test_a_blank_is_not_congratulated(read, blank):
    said = read(blank)
    assert "not attempted" in said
    assert "passed" not in said and "✓" not in said


def test_it_says_what_hidden_checks_still_hold(read):
    assert "4 of 4 public points" in read(RIGHT, 1.5)
    assert "still hold 1.5 points" in read(RIGHT, 1.5)
    assert "still hold 1 point;" in read(BLANK, 1)
    assert "idden" not in read(RIGHT)


def test_an_answer_checked_only_for_its_form_gets_no_tick(read):
    said = read(answered(checked(points=0)), 1)
    assert "recorded" in said and "does not say whether" in said
    assert "✓" not in said


def test_partial_credit_is_not_called_a_failure(read):
    said = read(answered(replace(checked(Status.FAILED), earned=1.5)))
    assert "partly right" in said and "1.5 of 2" in said and "failed" not in said


def test_a_failure_that_costs_nothing_more_is_not_called_partly_right(read):
    failed = checked(Status.FAILED)
    said = read(answered(failed, replace(failed, name="again", earned=failed.points)))
    assert "already counted" in said and "partly right" not in said.partition("already")[2]


def test_withheld_points_do_not_read_as_zero(read):
    said = read(answered(checked(Status.GRADER_ERROR)))
    assert "withheld" in said and "0 of" not in said
    assert "2 of 4 points so far, 2 withheld" in read(
        answered(checked(), checked(Status.GRADER_ERROR))
    )


def test_what_a_hidden_check_raised_is_not_shown(read):
    assert "KEY" not in read(answered(checked(Status.GRADER_ERROR, hidden=True, message="KEY")))
    assert "KEY" in read(answered(checked(Status.GRADER_ERROR, message="KEY")))


def test_code_of_several_lines_is_a_block_that_can_be_copied():
    result = answered(checked(message="Paste this: `model = Model(\n    size=3,\n)` Then go on."))
    assert re.search(r"<pre[^>]*>model = Model\(\n    size=3,\n\)</pre>Then", question_html(result))
    assert "this:\n    model = Model(\n        size=3,\n    )\n    Then" in question_text(result)


def test_a_students_text_stays_text():
    typed = "<img src=x onerror=alert(1)> `<b>` \x1b[2J\x1b]0;title\x07 \x9b \r \u202e \ud800"
    result = answered(checked(Status.STUDENT_ERROR, message=typed))
    html, text = question_html(result), question_text(result)
    assert "<img" not in html and "<b>" not in html and "&lt;img src=x" in html
    for shown in (html, text):
        assert shown.replace("\n", "").isprintable()
        assert shown.encode().decode() == shown
