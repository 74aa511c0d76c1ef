"""grades.csv, and the sheets and zips that go back to Canvas and Moodle."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import nbformat
import pytest

from foldlab.errors import UsageError
from foldlab.gradebook import (
    GradebookOptions,
    matching,
    read_lms_sheet,
    refuse_mismatch,
    upload,
    write_grades_csv,
    write_upload_files,
)
from foldlab.marks.values import to_number
from foldlab.reports import feedback_page
from foldlab.store import Store, cell_text
from support.downloads import write_folder
from support.made_up import DROPPED, DROPS_ROWS, LAB, RIGHT, graded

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

CANVAS_UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 2: Folds (11)\r
,,,,,Manual Posting\r
    Points Possible,,,,,20.00\r
"Lovelace, ""Ada"" A.",1,0071,ada,"A",{}\r
"Gauss, Carl",2,0072,carl,A,{}\r
"Noether, Emmy",3,0073,emmy,A,\r
"Euler, Leo",4,0074,leo,A,EX\r
"Absent, Al",5,0075,al,A,\r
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


def student(id_, lms, code=RIGHT, prose="", name="", **more):
    record = {"student": id_, "stem": id_, "name": name, "lms": lms, "lms_file": "lab.ipynb"}
    prefix = {"lms_prefix": f"{name or 'name'}_{id_}_9{id_}_"}
    return graded(id_, code, prose, record=record | prefix | more)


def fill(tmp_path, text, grades, lab=LAB, others=("leakage",), column=None, groups=None):
    pages = {g.record.feedback_path: feedback_page(LAB, g) for g in grades}
    write_folder(tmp_path, {"in.csv": text, "groups.csv": groups or ""} | pages)
    options = GradebookOptions(tmp_path / "in.csv", column, groups and tmp_path / "groups.csv")
    return write_upload_files(Store(tmp_path), read_lms_sheet(options, lab, others), grades)


def column_of(files, at=-1):
    """Without the header and Canvas's rows above the students."""
    rows = list(csv.reader(io.StringIO(files.paths[0].read_text(encoding="utf-8-sig"))))[1:]
    return [row[at] for row in rows if row[1]]


def two(lms):
    return [student("1", lms), student("2", lms, DROPS_ROWS)]  # 4 and 2 points of 6


def semicolons(text):
    return text.replace(",", ";").replace(".00", ",00")


@pytest.mark.parametrize(
    ("lms", "text", "wanted"),
    [
        ("canvas", CANVAS, CANVAS_UPLOAD.format("13.33", "6.67")),
        ("canvas", semicolons(CANVAS), semicolons(CANVAS_UPLOAD).format("13,33", "6,67")),
        ("moodle", MOODLE, MOODLE.format("66.67", "33.33")),
        ("moodle", GERMAN, GERMAN.format('"6,67"', '"3,33"')),
    ],
    ids=["canvas", "semicolons", "moodle", "german"],
)
@pytest.mark.parametrize("earlier", ["", "5"])
def test_writes_scaled_grades_and_no_other_assignment(tmp_path, lms, text, wanted, earlier):
    files = fill(tmp_path, text.format(earlier, earlier), two(lms))
    assert files.paths[0].read_bytes().decode() == wanted
    assert ("worksheet first" in " ".join(files.advice)) == (lms == "moodle")


def test_lists_who_is_missing_and_leaves_unfinished_grades_empty(tmp_path):
    others = [student("3", "canvas", prose="Unmarked."), student("4", "canvas")]
    files = fill(tmp_path, CANVAS.format("", ""), [*two("canvas"), *others, student("6", "canvas")])
    assert column_of(files) == ["13.33", "6.67", "", "EX", ""]
    assert files.lists == {
        upload.ABSENT: ["Absent, Al (5)"],
        matching.STRANGERS: ["6"],
        upload.UNFINISHED: ["Noether, Emmy (3)"],
        upload.EXCUSED: ["Euler, Leo (4)"],
    }
    with zipfile.ZipFile(files.paths[1]) as archive:
        assert archive.namelist() == [f"name_{n}_9{n}_feedback.ipynb" for n in (1, 2, 3, 4)]


def test_names_the_column_and_lists_only_replaced_grades_that_others_gave(tmp_path):
    files = fill(tmp_path, CANVAS.format("7.50", ""), two("canvas"))
    assert "'Lab 2: Folds (11)' for 2 of 5" in files.advice[0]
    assert files.lists[upload.REPLACED] == ['Lovelace, "Ada" A. (1) from 7.50 to 13.33']
    regraded = [student("1", "canvas", DROPS_ROWS), student("2", "canvas")]
    files = fill(tmp_path, CANVAS.format("13.33", "9"), regraded)
    assert files.lists[upload.REPLACED] == ["Gauss, Carl (2) from 9 to 13.33"]


def gradebook(*titles, points="12"):
    limits = ["(read only)" if "Score" in title else f'"{points}"' for title in titles]
    return f"Student,ID,Section,{','.join(titles)}\nPoints Possible,,,{','.join(limits)}\nA,1,S\n"


def in_course(tmp_path, titles, column=None):
    lab, others = replace(LAB, title="Lab 1"), ["leakage", "Lab 2"]
    return fill(tmp_path, gradebook(*titles), [student("1", "canvas")], lab, others, column)


@pytest.mark.parametrize(
    ("titles", "column", "filled"),
    [
        (["Lab 10 (4)", "Lab 1 (5)", "Lab 1.5 (6)", "Quiz 3: folds (7)"], None, 1),
        (["Lab 1: folds (77)", "Folds Current Score (2027)", "Current Score (2027)"], None, 0),
        (["Homework (3)", "Current Score (2027)"], None, 0),
        (["Lab 1 (5)", "Week 3 (6)"], "week 3", 1),
        (["Week 3 (5)", "Week 3 (6)"], "Week 3 (6)", 1),
        (["Lab 2 (5)"], "Lab 2", 0),
    ],
)
def test_finds_the_labs_column(tmp_path, titles, column, filled):
    written = in_course(tmp_path, titles, column).paths[0].read_text().splitlines()
    assert (written[0], written[-1]) == (f"Student,ID,Section,{titles[filled]}", "A,1,S,8")


@pytest.mark.parametrize(
    ("titles", "column", "cause"),
    [
        (["Lab 2 (5002)"], None, "is the column of Lab 2"),
        (["Lab 2: folds again (5002)"], None, "is the column of Lab 2"),
        (["Leakage (5002)"], None, "is the column of leakage"),
        (["Lab3 (5002)"], None, "is the column of another lab"),
        (["Week 3 (5)", "Week 3 (6)"], "Week 3", "several assignments"),
        (["Week 3 (5)", "Current Score (6)"], "Current Score", "no assignment is titled"),
    ],
)
def test_refuses_a_column_that_may_be_anothers(tmp_path, titles, column, cause):
    with pytest.raises(UsageError, match=cause):
        in_course(tmp_path, titles, column)
    assert not (tmp_path / "canvas-grades.csv").exists()


@pytest.mark.parametrize("points", ["1,000", "1,000.00", "1000"])
def test_a_maximum_of_a_thousand(tmp_path, points):
    files = fill(tmp_path, gradebook("Folds (1)", points=points), [student("1", "canvas")])
    assert column_of(files) == ["666.67"]


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,000", 1000), ("1.000,50", 1000.5), ("1,5", 1.5), ("1,125", 1.125), ("0,250", 0.25)],
)
def test_commas_in_numbers(text, number):
    assert to_number(text) == number


@pytest.mark.parametrize("delimiter", ",;")
def test_code_in_a_cell_is_left_alone_and_a_formula_is_not(delimiter):
    for code in ("reshape(n, -1)", "reshape(n,-1)", "x[:,-1]", "x[0, -2:]"):
        assert cell_text(code, delimiter) == code
    other = ",;".replace(delimiter, "")
    assert cell_text(f"-1{other}-2+cmd{other} =x", delimiter) == f"'-1{other}'-2+cmd{other}' =x"


TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 1,Bea Blank,Submitted,Team_B,,6.00
Participant 2,Ann Good,Submitted,Team A,,6.00
Participant 3,Al Good,Submitted,Team A,,6.00
Participant 4,No One,Submitted,Default group,,6.00
Participant 5,Cy Late,None,Team C,,6.00
"""
TEAM_GRADES = [
    student("1", "moodle", name="Team A"),
    student("2", "moodle", DROPS_ROWS, name="Team B"),
    student("Default group", "moodle", name="Default group"),
]


@pytest.mark.parametrize(
    "header", [TEAMS.partition("\n")[0], "Tunniste,Nimi,Tila,Ryhmä,Arvosana,Maksimi"]
)
def test_each_member_of_a_moodle_team_gets_its_grade(tmp_path, header):
    files = fill(tmp_path, header + TEAMS[TEAMS.index("\n") :], TEAM_GRADES)
    assert column_of(files, 4) == ["2", "4", "4", "4", ""]
    assert files.lists == {upload.ABSENT: ["Cy Late (5)"]}
    assert len(zipfile.ZipFile(files.paths[1]).namelist()) == 3


def test_a_teams_number_is_never_taken_for_a_participants(tmp_path):
    grades = [student("1", "moodle", name="Team Bea"), student("2", "moodle", name="Owls")]
    for sheet in (TEAMS, TEAMS.replace("Group", "City")):
        files = fill(tmp_path, sheet, grades)
        assert column_of(files, 4) == [""] * 5 and len(files.lists[matching.OTHER_NAME]) == 2


GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
Ada,1,,,A,The Owls,7,
Carl,,,carl,A,Group 2,8,
Emmy,,0073,,A,The Owls,7,
Al,5,,,A,Group 2,8,
Zed,99,,,B,Group 2,8,
"""


def test_each_member_of_a_canvas_group_gets_its_latest_grade(tmp_path):
    grades = [
        student("1", "canvas", DROPS_ROWS, name="theowls", attempt=1),
        student("3", "canvas", name="theowls", attempt=2),
        student("2", "canvas", DROPS_ROWS, name="group_2"),
    ]
    files = fill(tmp_path, CANVAS.format("", ""), grades, groups=GROUPS)
    assert column_of(files) == ["13.33", "6.67", "13.33", "EX", "6.67"]
    assert "group2_2_92_feedback.ipynb" in zipfile.ZipFile(files.paths[1]).namelist()

    files = fill(tmp_path, CANVAS.format("", ""), grades)
    assert column_of(files) == ["", "6.67", "", "EX", ""]
    assert files.lists[matching.LONE_MEMBERS] == ["group_2 (2)"]
    assert len(files.lists[matching.OTHER_NAME]) == 2


def test_members_who_handed_in_their_own_work_keep_their_own_grade(tmp_path):
    grades = [student("1", "canvas", name="lovelaceada"), student("3", "canvas", DROPS_ROWS)]
    files = fill(tmp_path, CANVAS.format("", ""), grades, groups=GROUPS)
    assert column_of(files) == ["13.33", "", "6.67", "EX", ""]


def test_a_student_in_two_groups_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"row 7: .* 'The Owls' and 'Group 2'"):
        fill(tmp_path, CANVAS.format("", ""), [], groups=f"{GROUPS}Ada,1,,,A,Group 2,8,\n")


@pytest.mark.parametrize(
    ("lms", "download", "sheet", "is_same"),
    [
        ("canvas", "nunezann", "Núñez, Ann", True),
        ("canvas", "mllerjrg", "Müller, Jörg", True),
        ("canvas", "smithann", "Jones, Ann", True),
        ("canvas", "王小明", "王, 小明", True),
        ("canvas", "leejoanna", "Good, Ann", False),
        ("canvas", "leebo", "Lee, Ann", False),  # that is the other student's name
        ("moodle", "Ann Núñez", "Nunez Ann", True),
        ("moodle", "Participant", "Ann Good", True),
        ("moodle", "Joanna Day", "Ann Good", False),
        ("moodle", "Bo Lee", "Ann Lee", False),
    ],
)
def test_an_id_must_have_the_same_name_in_the_gradebook(tmp_path, lms, download, sheet, is_same):
    text = {
        "canvas": f'Student,ID,Lab (1)\nPoints Possible,,6\n"{sheet}",1,\n"Lee, Bo",2,\n',
        "moodle": "Identifier,Full name,Grade,Maximum grade\n"
        f"Participant 1,{sheet},,6\nParticipant 2,Bo Lee,,6\n",
    }[lms]
    files = fill(tmp_path, text, [student("1", lms, name=download)])
    assert column_of(files, 2) == ["4" if is_same else "", ""]
    assert (matching.OTHER_NAME not in files.lists) == is_same
    assert len(zipfile.ZipFile(files.paths[1]).namelist()) == is_same


def test_canvas_feedback_opens_under_the_name_of_the_students_own_file(tmp_path):
    names = {"1": "lab.IPYNB", "2": "lab.zip", "3": "lab.py", "4": "lab.html", "5": "lab.pdf"}
    grades = [student(id_, "canvas", DROPS_ROWS, lms_file=name) for id_, name in names.items()]
    files = fill(tmp_path, CANVAS.format("", ""), grades)
    with zipfile.ZipFile(files.paths[1]) as archive:
        notebook, inner, script, page = map(archive.read, archive.namelist())
    nbformat.validate(json.loads(notebook))
    shown = json.loads(notebook)["cells"][0]["outputs"][0]["data"]
    assert "<style" not in shown["text/html"] and "<" not in shown["text/plain"]
    assert all(DROPPED.hint in form for form in (*shown.values(), script.decode(), page.decode()))
    assert zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html").startswith(b"<!doctype html>")
    assert all(line.startswith(b"# ") for line in script.splitlines() if line)
    assert files.lists[upload.NOT_ZIPPED] == ["feedback/5.html"]


def test_the_zip_is_rebuilt_only_when_a_page_has_changed(tmp_path):
    path = fill(tmp_path, MOODLE.format("", ""), two("moodle")).paths[1]
    sheet = read_lms_sheet(GradebookOptions(tmp_path / "in.csv"), LAB, [])
    first = path.stat().st_ino
    write_upload_files(Store(tmp_path), sheet, two("moodle"))
    assert path.stat().st_ino == first
    (tmp_path / "feedback/1.html").write_text("another page")
    write_upload_files(Store(tmp_path), sheet, two("moodle"))
    assert zipfile.Path(path, "name_1_91_feedback.html").read_text() == "another page"


def test_another_systems_ids_match_only_the_universitys(tmp_path):
    grades = [student("0071", "gradescope"), student("2", "gradescope"), student("Carl", "")]
    files = fill(tmp_path, CANVAS.format("", ""), grades)
    assert column_of(files)[:2] == ["13.33", "13.33"]
    assert files.lists[matching.STRANGERS] == ["2"]


def test_two_submissions_never_share_a_row(tmp_path):
    files = fill(tmp_path, CANVAS.format("", ""), [student("1", ""), student("ada", "")])
    assert column_of(files)[0] == "" and len(files.lists[matching.RIVALS]) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "found no header row"),
        ("", "found no header row"),
        (CANVAS.replace("Folds", "Week"), "row 1: cannot tell which of 'Quiz .*', 'Lab 2: Week"),
        (CANVAS.replace("Folds", "Leakage").replace(" (10)", ""), "the column of leakage"),
        (CANVAS.replace("20.00", "0"), "row 3: the maximum grade"),
        (semicolons(CANVAS).replace("20,00", "1.000"), "can be read in two ways"),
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
    sheet = read_lms_sheet(GradebookOptions(tmp_path / "in.csv"), LAB, [])
    with pytest.raises(UsageError, match="download is Canvas"):
        refuse_mismatch(sheet, tmp_path, ["canvas"])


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
        "'=1+1|'@x;'=cmd|needs_review|4||0|4|6|Not marked yet: written_why. +a [2J =b",
        "s2|Student 2|unreadable|||||6|Could not be read.",
        "s3|Student 3|graded|3|0|-0.6|2.4|6|cv_error overridden from 2: Fair.",
    ]
