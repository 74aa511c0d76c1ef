"""grades.csv, and the sheets and zips that go back to Canvas and Moodle."""

import csv
import zipfile

import pytest

from foldlab.errors import UsageError
from foldlab.gradebook import read_lms_sheet, refuse_mismatch, write_grades_csv, write_upload_files
from support.downloads import write_folder
from support.made_up import DROPS_ROWS, LAB, RIGHT, graded

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (10),Lab 2: Folds (11),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,5.00,20.00,(read only)\r
"Lovelace, ""Ada"" A.",1,0071,ada,"A",=1+1,{},88.00\r
"Gauss, Carl",2,0072,carl,A,,{},\r
"Noether, Emmy",3,0073,emmy,A,,,\r
"Euler, Leo",4,0074,leo,A,,EX,\r
"Absent, Al",5,0075,al,A,,,\r
"""

MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 1","Ada L",ada@example.edu,"Submitted,
late",{},100.00,Yes,-,
"Participant 2","Carl G",carl@example.edu,Submitted,{},100.00,Yes,-,"Typed by hand"
"""

GERMAN = """\
ID,"Vollständiger Name",Status,Gruppe,Bewertung,Bestwertung,"Bewertung kann geändert werden"
Teilnehmer/in1,"Ada L",Abgegeben,,{},"10,00",Ja
Teilnehmer/in2,"Carl G",Abgegeben,,{},"10,00",Ja
"""


def student(id_, lms, code=RIGHT, prose=""):
    record = {"student": id_, "stem": id_, "lms": lms, "lms_prefix": f"name_{id_}_9{id_}_"}
    return graded(id_, code, prose, record=record)


def fill(tmp_path, text, grades):
    write_folder(tmp_path, {"in.csv": text} | {g.record.feedback_path: "page" for g in grades})
    sheet = read_lms_sheet(tmp_path / "in.csv", LAB, ["folds", "leakage"])
    return write_upload_files(tmp_path, sheet, grades)


def two(lms):
    return [student("1", lms), student("2", lms, DROPS_ROWS)]  # 4 and 2 points of 6


@pytest.mark.parametrize(
    ("lms", "text", "values"),
    [
        ("canvas", CANVAS, ("13.33", "6.67")),
        ("canvas", CANVAS.replace(",", ";").replace(".00", ",00"), ("13,33", "6,67")),
        ("moodle", MOODLE, ("66.67", "33.33")),
        ("moodle", GERMAN, ('"6,67"', '"3,33"')),
    ],
    ids=["canvas", "semicolons", "moodle", "german"],
)
@pytest.mark.parametrize("earlier", ["", "5"])
def test_fills_in_scaled_grades_and_changes_nothing_else(tmp_path, lms, text, values, earlier):
    files = fill(tmp_path, text.format(earlier, earlier), two(lms))
    assert files.paths[0].read_bytes().decode() == text.format(*values)


def test_lists_who_is_missing_and_leaves_unfinished_grades_empty(tmp_path):
    others = [student("3", "canvas", prose="Unmarked."), student("4", "canvas")]
    files = fill(tmp_path, CANVAS.format("", ""), [*two("canvas"), *others, student("6", "canvas")])
    assert files.paths[0].read_bytes().decode() == CANVAS.format("13.33", "6.67")
    assert files.lists == {
        "Students without a submission": ["Absent, Al (5)"],
        "Submissions without a student in the gradebook": ["Student 6 (6)"],
        "Grades left empty because marking is unfinished": ["Noether, Emmy (3)"],
        "Excused, and left so": ["Euler, Leo (4)"],
    }
    with zipfile.ZipFile(files.paths[1]) as archive:
        assert archive.namelist() == [f"name_{n}_9{n}_feedback.html" for n in (1, 2, 3, 4)]


def test_the_zip_is_rebuilt_only_when_a_page_has_changed(tmp_path):
    path = fill(tmp_path, MOODLE.format("", ""), two("moodle")).paths[1]
    sheet, first = read_lms_sheet(tmp_path / "in.csv", LAB, []), path.stat().st_ino
    write_upload_files(tmp_path, sheet, two("moodle"))
    assert path.stat().st_ino == first
    (tmp_path / "feedback/1.html").write_text("another page")
    write_upload_files(tmp_path, sheet, two("moodle"))
    assert zipfile.Path(path, "name_1_91_feedback.html").read_text() == "another page"


def test_another_systems_ids_match_only_the_universitys(tmp_path):
    grades = [student("0071", "gradescope"), student("2", "gradescope"), student("Carl", "")]
    files = fill(tmp_path, CANVAS.format("", ""), grades)
    assert files.paths[0].read_bytes().decode() == CANVAS.format("13.33", "13.33")
    assert files.lists["Submissions without a student in the gradebook"] == ["Student 2 (2)"]


def test_two_submissions_never_share_a_row(tmp_path):
    files = fill(tmp_path, CANVAS.format("", ""), [student("1", ""), student("ada", "")])
    assert files.paths[0].read_bytes().decode() == CANVAS.format("", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "found no header row"),
        ("", "found no header row"),
        (CANVAS.replace("Folds", "Week"), "row 1: cannot tell which of 'Quiz', 'Lab 2: Week'"),
        (CANVAS.replace("Folds", "Leakage").replace(" (10)", ""), "cannot tell which"),
        (CANVAS.replace("20.00", "0"), "row 3: the maximum grade"),
        (CANVAS.replace(",2,", ",1.2E+11,"), "row 5: a spreadsheet has rounded the id"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "A B"), "graded in points"),
    ],
    ids=lambda text: text[:20],
)
def test_a_sheet_that_cannot_be_filled_in_says_why(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        fill(tmp_path, text.format("", ""), [])


def test_a_sheet_of_another_lms_is_refused(tmp_path):
    write_folder(tmp_path, {"in.csv": MOODLE.format("", "")})
    with pytest.raises(UsageError, match="the download is Canvas's"):
        refuse_mismatch(read_lms_sheet(tmp_path / "in.csv", LAB, []), tmp_path, ["canvas"])


def test_grades_csv_leaves_the_undecided_empty_and_keeps_text_as_text(tmp_path):
    grades = [
        graded(1, record={"student": "=1+1", "name": "@x;=cmd"}, notes=("+a\x1b[2J\n=b",)),
        graded(2, None, review=("Could not be read.",)),
        graded(3, DROPS_ROWS, "", marks=({"mark": 3.0, "comment": "Fair."}, {}), late_penalty=0.6),
    ]
    write_grades_csv(tmp_path, LAB, grades, penalties=True)
    with (tmp_path / "grades.csv").open(newline="") as stream:
        header, *rows = csv.reader(stream)
    assert ",".join(header) == (
        "student,name,status,cv_error,written_why,late_penalty,total,max_total,notes"
    )
    assert ["|".join(row) for row in rows] == [
        "'=1+1|'@x;'=cmd|needs_review|4||0|4|6|Not marked yet: written_why. +a[2J =b",
        "s2|Student 2|unreadable|||||6|Could not be read.",
        "s3|Student 3|graded|3|0|-0.6|2.4|6|cv_error overridden from 2: Fair.",
    ]
