"""`foldlab totals`: each student's labs come together, and nobody else's."""

import os

import pytest
from typer.testing import CliRunner

from foldlab.cli import app
from foldlab.errors import UsageError
from foldlab.gradebook import GradebookOptions, read_lms_sheet, write_grades_csv, write_upload_files
from foldlab.gradebook.totals import write_totals
from foldlab.store import Store, write_file
from support.classroom import read_rows
from support.made_up import DROPS_ROWS, LAB, RIGHT, SUMS, graded

CODE = {4: RIGHT, 2: DROPS_ROWS, 0: SUMS, None: None}
WORKSHEET = "Identifier,Full name,Email address,Group,Grade,Maximum grade\n"


@pytest.fixture
def folder(tmp_path):
    def make(lab, students, lms="", sheet=None, prose="", where=None):
        """`students` holds an id, a name and points for each."""
        store, grades = Store(tmp_path / (where or lab)), []
        for id_, name, points in students:
            who = {"student": id_, "name": name, "stem": store.claim_stem(id_), "lms": lms}
            grades.append(graded(0, CODE[points], prose, record=who | {"lab": lab}))
            store.save(grades[-1].record, {})
            write_file(store.out / grades[-1].record.feedback_path, "")
        write_grades_csv(store.out, LAB, grades, penalties=False)
        if sheet:
            write_file(tmp_path / "sheet.csv", sheet)
            options = GradebookOptions(tmp_path / "sheet.csv")
            write_upload_files(store, read_lms_sheet(options, LAB, ()), grades)
        return store.out

    return make


def joined(*folders, columns=("student", "one", "two", "status")):
    out = folders[0].with_name("term.csv")
    write_totals(folders, out)
    return [" ".join(row[column] or "-" for column in columns) for row in read_rows(out)]


def test_the_command_adds_up_and_tells_missing_from_zero_and_unfinished(folder, tmp_path):
    one = folder("one", [("ann", "", 4), ("bob", "", 0), ("cyd", "", None)])
    two = folder("two", [("ann", "Ann", 2), ("dee", "", 4)], prose="Unmarked.")
    out = tmp_path / "term.csv"
    ran = CliRunner().invoke(app, ["totals", str(one), str(two), str(one), "--out", str(out)])
    assert ran.exit_code == 0 and "two: 2 grades not final" in ran.output
    assert out.read_text().splitlines() == [
        "student,name,status,one,two,total,max_total,notes",
        "ann,Ann,needs_review,4,2,6,12,Not final: two.",
        "bob,,graded,0,,0,12,No submission: two.",
        "cyd,,needs_review,,,,12,Not final: one. No submission: two.",
        "dee,,needs_review,,4,4,12,Not final: two. No submission: one.",
    ]


def test_ids_stay_text_and_stay_apart(folder):
    students = [("007", "", 4), ("7", "", 2), ("=1+1", "", 0)]
    rows = joined(folder("one", students), folder("two", students))
    assert rows == ["007 4 4 graded", "7 2 2 graded", "'=1+1 0 0 graded"]


def test_moodles_participant_ids_join_nobody(folder):
    one = folder("one", [("1", "Ann Lee", 4), ("2", "Bob Ray", 0)], "moodle")
    two = folder("two", [("1", "Bob Ray", 2), ("2", "Ann Lee", 4)], "moodle")
    assert joined(one, two) == ["Ann Lee 4 4 graded", "Bob Ray 0 2 graded"]


def test_namesakes_in_moodle_wait_for_their_worksheets(folder):
    students = [("1", "Ann Lee", 4), ("2", "Ann Lee", 2)]
    sheet = WORKSHEET + "Participant {},Ann Lee,a@x.edu,,,6\nParticipant {},Ann Lee,b@x.edu,,,6\n"
    one = folder("one", students, "moodle", sheet.format(1, 2))
    assert joined(one, folder("two", students, "moodle")) == [
        "a@x.edu 4 - graded",
        "b@x.edu 2 - graded",
        "Ann Lee - 4 needs_review",
        "Ann Lee - 2 needs_review",
    ]
    two = folder("two", students, "moodle", sheet.format(2, 1))
    assert joined(one, two) == ["a@x.edu 4 2 graded", "b@x.edu 2 4 graded"]


def test_each_member_of_a_team_has_its_grade(folder):
    sheet = WORKSHEET + "Participant 8,Ann,a@x.edu,Team A,,6\nParticipant 9,Bob,b@x.edu,Team A,,6\n"
    one, team = folder("one", [("1", "Ann", 4)], "moodle"), [("1", "Team A", 2)]
    assert joined(one, folder("two", team, "moodle"))[1] == "Team A - 2 needs_review"
    two = folder("two", team, "moodle", sheet)
    assert joined(one, two) == ["a@x.edu 4 2 graded", "b@x.edu - 2 graded"]


def test_the_gradebook_joins_one_systems_ids_to_anothers(folder):
    sheet = "Student,ID,SIS User ID,Section,Folds (5)\nPoints Possible,,,,6\nAnn Lee,17,303,A,\n"
    one = folder("one", [("17", "leeann", 4)], "canvas", sheet)
    assert joined(one, folder("two", [("303", "Ann Lee", 2)], "gradescope")) == ["17 4 2 graded"]


def test_one_id_with_two_names_needs_a_person(folder):
    one, two = folder("one", [("17", "Ann Lee", 4)]), folder("two", [("17", "Bob Ray", 2)])
    assert joined(one, two) == ["17 4 2 needs_review"]


def test_sections_share_a_column_and_a_student_in_both_is_not_counted_twice(folder):
    a = folder("one", [("ann", "", 4), ("bob", "", 4)], where="a")
    b = folder("one", [("bob", "", 2), ("cyd", "", 2)], where="b")
    rows = joined(a, b, columns=("student", "total", "max_total", "status"))
    assert rows == ["ann 4 6 graded", "bob - 6 needs_review", "cyd 2 6 graded"]


def test_marks_that_are_newer_than_the_grades_are_named(folder, tmp_path):
    one = folder("one", [("ann", "", 4)])
    write_file(one / "marks.csv", "")
    os.utime(one / "grades.csv", (0, 0))
    [notice] = write_totals([one], tmp_path / "term.csv").notices
    assert "marks.csv" in notice


def test_what_is_refused(folder, tmp_path):
    one = folder("one", [("ann", "", 4), ("bob", "", 4)])
    with pytest.raises(UsageError, match="not a folder"):
        write_totals([one, tmp_path], tmp_path / "term.csv")
    with pytest.raises(UsageError, match="another name"):
        write_totals([one], one / "marks.csv")
    write_file(one / "grades.csv", "\n".join((one / "grades.csv").read_text().splitlines()[:2]))
    with pytest.raises(UsageError, match=r"no row .*bob"):
        write_totals([one], tmp_path / "term.csv")
    assert not (tmp_path / "term.csv").exists()
