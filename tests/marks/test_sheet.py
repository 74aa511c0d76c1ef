"""marks.csv, as people fill it in and as spreadsheets save it."""

import csv
import io
import resource
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from foldlab.errors import UsageError
from foldlab.marks import History, LatePolicy, SavedMeanwhile, extend_sheet, final_grade, read_sheet
from foldlab.results import Status
from foldlab.store import Store
from support.made_up import DROPS_ROWS, LAB, RIGHT, answered, checked, graded

DEADLINE = datetime(2027, 3, 12, 23, 59, tzinfo=ZoneInfo("America/Los_Angeles"))
TENTH_A_DAY = LatePolicy(DEADLINE, 0.1)


class Marking:
    """The lab has cv_error, for 4 points, and written_why, for 2."""

    def __init__(self, out):
        self.store, self.path, self.policy = Store(out), out / "marks.csv", LatePolicy()

    def hand_in(self, student, code=RIGHT, prose="Because.", **fields):
        record = graded(0, code, prose).record
        self.store.records[student] = replace(record, student=student, **fields)

    def run(self, lab=LAB):
        self.sheet = read_sheet(self.store, lab, self.policy, History(self.store.out))
        grades = {
            student: final_grade(record, lab, self.sheet.of(student), self.policy, "")
            for student, record in self.store.records.items()
        }
        extend_sheet(self.sheet, self.policy, list(grades.values()))
        self.sheet.save(History(self.store.out))
        return grades

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.path.read_text(encoding="utf-8-sig"))))

    def save(self, rows, columns=None, top="", **dialect):
        text = io.StringIO()
        writer = csv.DictWriter(text, columns or list(rows[0]), extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
        self.path.write_bytes((top + text.getvalue()).encode())

    def fill(self, row, **cells):
        rows = self.rows()
        rows[row] |= cells
        self.save(rows)

    def type(self, *lines):
        self.path.write_text("\n".join(["student,question,mark,comment", *lines]), encoding="utf-8")


@pytest.fixture
def marking(tmp_path):
    marking = Marking(tmp_path)
    marking.hand_in("ann")
    return marking


def test_a_written_answer_waits_for_its_mark_and_a_blank_one_does_not(marking):
    marking.hand_in("bob", prose="")
    grades = marking.run()
    assert [(each.status, each.total) for each in grades.values()] == [
        ("needs_review", 4),
        ("graded", 4),
    ]
    assert [row["student"] for row in marking.rows()] == ["ann"]
    marking.fill(0, mark="1.5", comment="Nearly.")
    ann = marking.run()["ann"]
    assert (ann.status, ann.total, ann.questions[1].comment) == ("graded", 5.5, "Nearly.")


@pytest.mark.parametrize(
    "form",
    [
        {"delimiter": ";", "top": "\ufeff"},
        {"delimiter": ";", "top": "sep=;\r\n"},
        {"delimiter": "\t", "lineterminator": "\n"},
        {"quoting": csv.QUOTE_ALL, "top": "Marks, week 3\n\n"},
        {"lineterminator": "\r"},
        {"columns": ["version", "mine", "mark", "question", "student"]},
        {"columns": ["student", "question", "mark"]},
    ],
    ids=str,
)
def test_any_saved_form_reads_alike_and_is_only_added_to(marking, form):
    marking.hand_in("bob")
    marking.run()
    ann, bob = marking.rows()
    stranger = {"student": "zed", "question": "cv_error", "mark": "1"}
    marking.save([bob | {"mark": " 2 ", "mine": "=A1"}, stranger, ann | {"mark": "0,5"}], **form)
    marking.path.write_bytes(marking.path.read_bytes().rstrip(b"\r\n"))
    typed = marking.path.read_bytes()
    marking.hand_in("cy")
    assert [each.total for each in marking.run().values()] == [4.5, 6, 4]
    assert all(word in marking.sheet.notices[0] for word in ("no submission", "'zed'"))
    extended = marking.path.read_bytes()
    if "version" in form.get("columns", ["version"]):
        assert extended.startswith(typed)
    else:  # or the sheet would be no backup
        assert all(row["version"] for row in marking.rows() if row["student"] != "zed")
    marking.run()
    assert [entry.question for entry in marking.sheet.of("cy")] == ["written_why"]
    assert marking.path.read_bytes() == extended


@pytest.mark.parametrize(
    ("student", "saved"),
    [
        ("00123", "123"),
        ("1234567", "1,234,567.00"),
        ("123456789012", "1.23457E+11"),
        ("12345678901234567", "12345678901234500"),
        ("mar1", "1-Mar"),
        ("true", "TRUE"),
        ("=x", "'=x"),
        ("007", "7"),
    ],
)
def test_an_id_that_a_spreadsheet_rewrote_finds_its_student(marking, student, saved):
    marking.hand_in(student)
    marking.hand_in("7")
    marking.run()
    marking.fill(1, student=saved, mark="2")
    assert [each.total for each in marking.run().values()] == [4, 6, 4]


def test_a_typed_id_that_fits_two_students_is_refused(marking):
    marking.hand_in("007")
    marking.hand_in("7")
    marking.type("7,cv_error,1")
    with pytest.raises(UsageError, match="row 2: '7' could be 007 or 7"):
        marking.run()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ann,written_why,3", "from 0 to 2, not '3'"),
        ("ann,written_why,-1", "from 0 to 2"),
        ("ann,written_why,01. Mai", "not '01. Mai'"),
        ("ann,written_why,nan", "not 'nan'"),
        ("ann,cv_eror,1", "did you mean cv_error?"),
        ("ann,cv_error,2", "row 2 gives this student another mark"),
        (",written_why,1", "is no student's id"),
        ("1.2E+11,written_why,1", "is no student's id"),
        ('ann,written_why,1,"unclosed', "unclosed quote"),
        ("ann,written_why,1,5,good", "5 cells, but 4 headings"),
        ("ann,extension,3/4/2027 23:59", "could be 4 March 2027 or 3 April 2027"),
        ("ann,extension,46460", "if it is a date"),
        ("ann,extension,14-Mar", "not a whole date"),
        ("ann,extension,2027-03-14 23:59 CST", "neither a number of days nor a date"),
        ("ann,late,2027-03-14", "no time of day"),
    ],
)
def test_a_mistake_is_named_with_its_row(marking, line, cause):
    marking.type("ann,cv_error,1", line)
    with pytest.raises(UsageError, match=r"marks\.csv, row 3: ") as error:
        marking.run()
    assert cause in str(error.value)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_told_how_to_save(marking, encoding):
    marking.path.write_bytes("student,question,mark,comment\nann,total,1,très".encode(encoding))
    with pytest.raises(UsageError, match="CSV UTF-8"):
        marking.run()


def test_a_mark_on_a_changed_answer_is_withheld_until_it_is_given_again(marking):
    marking.run()
    marking.fill(0, mark="2", comment="Good.")
    marking.hand_in("ann", prose="Something else.")
    ann = marking.run()["ann"]
    assert (ann.status, ann.total, ann.questions[1].stale) == ("needs_review", 4, True)
    assert "written_why" in ann.review[0]
    assert [row["mark"] for row in marking.rows()] == ["2", ""]
    marking.fill(1, mark="1")
    ann = marking.run()["ann"]
    assert (ann.status, ann.total, ann.questions[1].comment) == ("graded", 5, "")


def test_a_typed_override_stays_apart_and_goes_stale_too(marking):
    marking.hand_in("ann", DROPS_ROWS, prose="")
    marking.type("Ann,CV error,3,A fair reading of the question")
    question = marking.run()["ann"].questions[0]
    assert (question.raw, question.mark, question.points) == (2, 3, 3)
    marking.hand_in("ann", replace(RIGHT, answer="def cv_error(): ..."), prose="")
    assert marking.run()["ann"].questions[0].stale
    marking.fill(1, mark="4")
    assert marking.run()["ann"].status == "graded"


def test_a_copied_row_belongs_to_the_student_and_question_typed_over_it(marking):
    marking.hand_in("bob")
    marking.run()
    rows = marking.rows()
    marking.save([*rows, rows[0] | {"student": "bob", "question": "cv_error", "mark": "1"}])
    assert [each.total for each in marking.run().values()] == [4, 1]


def test_a_mark_for_a_question_that_was_left_out_is_kept_and_not_used(marking):
    marking.run()
    marking.fill(0, mark="2")
    assert marking.run(replace(LAB, questions=LAB.questions[:1]))["ann"].total == 4
    assert "no longer has" in marking.sheet.notices[0]


def test_an_unreadable_submission_takes_overrides_and_a_total(marking):
    marking.hand_in("ann", None, problem="a.pdf is not a notebook")
    ann = marking.run()["ann"]
    assert (ann.status, ann.total, marking.rows()[0]["question"]) == ("unreadable", None, "total")
    for lines in (["ann,total,3.5"], ["ann,cv_error,2.5", "ann,written_why,1"]):
        marking.type(*lines)
        ann = marking.run()["ann"]
        assert (ann.status, ann.total) == ("graded", 3.5)


def test_a_grader_error_withholds_points(marking):
    marking.hand_in("ann", answered(checked(), checked(Status.GRADER_ERROR)), prose="")
    ann = marking.run()["ann"]
    assert (ann.status, ann.questions[0].points) == ("needs_review", None)


def test_a_save_between_reading_and_adding_is_not_disturbed(marking):
    marking.type("ann,cv_error,1")
    history = History(marking.store.out)
    sheet = read_sheet(marking.store, LAB, LatePolicy(), history)
    marking.type("ann,cv_error,2")
    saved = marking.path.read_bytes()
    extend_sheet(sheet, LatePolicy(), [graded(0)])
    with pytest.raises(SavedMeanwhile):
        sheet.save(history)
    assert marking.path.read_bytes() == saved


def test_a_write_that_runs_out_of_room_leaves_no_half_row(marking):
    marking.type("bob,cv_error,1")
    saved = marking.path.read_bytes()
    history = History(marking.store.out)
    sheet = read_sheet(marking.store, LAB, LatePolicy(), history)
    extend_sheet(sheet, LatePolicy(), [graded(0)])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(saved) + 5, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            sheet.save(history)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert marking.path.read_bytes() == saved


@pytest.mark.parametrize(
    ("submitted", "extension", "days"),
    [
        (datetime(2027, 3, 12, 23, 59), "", 0),
        (datetime(2027, 3, 13, 7, 59, tzinfo=UTC), "", 0),
        (datetime(2027, 3, 13, 8, 0, tzinfo=UTC), "", 1),
        (datetime(2027, 3, 14, 23, 59), "", 2),  # the clocks change on the 14th
        (datetime(2027, 3, 15, 0, 0), "", 3),
        (datetime(2027, 3, 15, 0, 0), "2 days", 1),
        (datetime(2027, 3, 15, 20, 0), "2027-03-15", 0),
        (datetime(2027, 3, 15, 20, 0), "3/15/2027 7:00 PM", 1),
        (datetime(2027, 3, 15, 20, 0), "15.03.27 21:00", 0),
        (datetime(2027, 3, 15, 20, 0), "until 2027-03-15 21:00+00:00", 1),
        (datetime(2027, 5, 1, 0, 0), "", 50),
    ],
)
def test_the_penalty_follows_the_deadline(marking, submitted, extension, days):
    marking.hand_in("ann", prose="", submitted=submitted)
    marking.type(f"ann,extension,{extension}")
    marking.policy = TENTH_A_DAY
    ann = marking.run()["ann"]
    assert (ann.late_days, ann.total) == (days, pytest.approx(max(0, 4 - 0.6 * days)))
    assert ann.questions[0].points == 4
    marking.type()
    marking.policy = LatePolicy(DEADLINE.replace(year=2028), 0.1)
    assert marking.run()["ann"].total == 4


def test_canvas_lateness_is_asked_for_only_where_it_costs_points(marking):
    marking.hand_in("ann", prose="", flagged_late=True)
    assert (marking.run()["ann"].status, marking.rows()) == ("graded", [])
    marking.policy = TENTH_A_DAY
    assert marking.run()["ann"].status == "needs_review"
    for typed in ("2", "at 2027-03-14 09:00"):
        marking.fill(0, mark=typed)
        ann = marking.run()["ann"]
        assert (ann.status, ann.late_days, len(marking.rows())) == ("graded", 2, 1)


def test_a_referred_answer_gets_a_row_and_a_referred_notebook_is_confirmed(marking):
    marking.hand_in("ann", replace(RIGHT, review="It needs a newer Python."), prose="")
    record = marking.store.records["ann"]
    result = replace(record.result, review="It has merge markers.")
    marking.store.records["ann"] = replace(record, result=result)
    ann = marking.run()["ann"]
    assert [task.question for task in ann.tasks] == ["confirm", "cv_error"]
    assert "merge markers" in ann.review[0]
    assert "newer Python" in ann.review[1]
    marking.fill(0, mark="3")
    assert marking.run()["ann"].status == "needs_review"
    marking.fill(1, mark="Yes")
    ann = marking.run()["ann"]
    assert (ann.status, ann.total) == ("graded", 3)
