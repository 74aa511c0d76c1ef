"""`grade` from a download to the files that a TA uploads, with the real sandbox."""

import base64
import re
import shutil
import zipfile

import pytest

from foldlab.batch import run
from foldlab.errors import UsageError
from foldlab.gradebook.upload import ABSENT
from foldlab.grader import Grader
from foldlab.reports import updating
from support.classroom import SORTED_ONLY, notebook, read_rows
from support.downloads import write_folder, write_zip
from support.tiny_course import KEY

pytestmark = pytest.mark.slow

PLOT = base64.b64encode(b"\x89PNG\r\n\x1a\n a picture").decode()
CANVAS = {
    "ann_101_9001_lab.ipynb": notebook(prose="It grows.", plot=PLOT),
    "bob_LATE_102_9002_lab.ipynb": notebook(SORTED_ONLY),
    "cy_103_9003_lab.pdf": "%PDF-1.7",
}
GRADEBOOK = (
    "Student,ID,Section,Lab (5)\nPoints Possible,,,14\nAnn,101,A,{}\nBob,102,A,{}\nDi,104,A,\n"
)


def totals(grades):
    return {student: grade.total for student, grade in grades.items()}


def files_of(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files}


def test_from_a_canvas_download_to_the_upload(room, tmp_path, capsys):
    download = write_zip(tmp_path / "submissions.zip", CANVAS)
    sheet = write_folder(tmp_path, {"canvas.csv": GRADEBOOK.format("", "")}) / "canvas.csv"
    room.grade(download, gradebook=sheet)
    rows = room.rows()
    assert ",".join(rows["101"]) == (
        "student,name,status,spread,choice_sign,written_outliers,total,max_total,notes"
    )
    assert [",".join(list(row.values())[:-1]) for row in rows.values()] == [
        "101,ann,needs_review,4,1,,5,7",
        "102,bob,graded,1,1,0,2,7",
        "103,cy,unreadable,,,,,7",
    ]
    assert "lab.pdf" in rows["103"]["notes"]
    assert f"{ABSENT} (1): Di (104)." in capsys.readouterr().out
    [plot] = room.out.glob("results/plots/*.png")
    assert plot.name in (room.out / "marking/written_outliers.html").read_text()
    assert PLOT not in (room.out / "results/101.json").read_text()

    stored = room.stored()
    room.type_in("101,,written_outliers,,1.5,Say why.")
    room.grade(download, gradebook=sheet)
    assert room.stored() == stored
    assert (room.out / "canvas-grades.csv").read_text() == GRADEBOOK.format("13", "4")
    page = zipfile.Path(room.out / "canvas-feedback.zip", "ann_101_9001_feedback.ipynb")
    assert "Say why." in page.read_text(encoding="utf-8")
    assert re.search("101: 5 -> 6.5, .*marks", capsys.readouterr().out)


def test_a_rerun_writes_nothing_and_loads_no_scientific_library(room):
    room.hand_in(CANVAS)
    room.grade()
    before = files_of(room.out)
    rerun = room.start(python=["-X", "importtime"])
    output = rerun.communicate()[0]
    assert rerun.returncode == 0
    assert "0 graded now, 3 unchanged" in output
    imported = {line.rpartition("|")[2].strip() for line in output.splitlines()}
    assert "foldlab.batch.run" in imported
    assert not imported & {"numpy", "sklearn", "nbformat", "distributed", "foldlab.grader"}
    assert files_of(room.out) == before


def test_only_what_changed_is_graded_and_each_move_has_its_reason(room):
    def move():
        [row] = read_rows(room.out / "changes.csv")
        return ",".join(row.values())

    room.hand_in({"ann.ipynb": notebook(), "bob.ipynb": notebook(SORTED_ONLY)})
    room.grade()
    ann = room.stored()["ann.json"]
    room.hand_in({"bob.ipynb": notebook()})
    room.grade()
    assert room.stored()["ann.json"] == ann
    assert re.fullmatch("bob,,2,5,[^;]*submission[^;]*,spread 1 -> 4", move())

    room.course.append("course.toml", "[labs.spread.points]\nspread = 8\n")
    assert totals(room.grade(room.inbox / "bob.ipynb")) == {"ann": 5, "bob": 9}
    assert re.fullmatch("bob,,5,9,[^;]*checks[^;]*,spread 4 -> 8", move())
    assert "earlier checks" in room.rows()["ann"]["notes"]
    assert room.rows()["ann"]["status"] == "needs_review"
    assert totals(room.grade()) == {"ann": 9, "bob": 9}

    ann = room.stored()["ann.json"]
    room.grade(run_all=True)
    assert room.stored()["ann.json"] != ann


def test_moving_the_deadline_undoes_the_penalty_without_regrading(room):
    room.hand_in({"Lab_ann_attempt_2027-02-06-10-00-00_lab.ipynb": notebook()})
    policy = "deadline = 2027-02-05 23:59:00-08:00\nlate_penalty_per_day = 0.1\n"
    room.course.append("course.toml", f"[labs.spread]\n{policy}")
    assert totals(room.grade()) == {"ann": 4.3}
    assert room.rows()["ann"]["late_penalty"] == "-0.7"
    stored, page = room.stored(), room.out / "feedback/ann.html"
    assert "Late penalty" in page.read_text()
    room.course.edit("course.toml", "02-05", "02-06")
    assert totals(room.grade()) == {"ann": 5}
    assert room.stored() == stored
    assert "Late penalty" not in page.read_text()


def test_later_files_join_the_folder_and_the_old_download_does_not_undo_them(room, tmp_path):
    room.hand_in(CANVAS)
    room.grade()
    late = {"103.ipynb": notebook(), "bob_LATE_102_9500_lab-1.ipynb": notebook()}
    expected = {"101": 5, "102": 5, "103": 5}
    assert totals(room.grade(write_folder(tmp_path / "late", late))) == expected
    stored = room.stored()
    assert totals(room.grade()) == expected
    assert totals(room.grade(room.inbox, tmp_path / "late")) == expected
    assert room.stored() == stored
    assert room.rows()["103"]["name"] == "cy"


def test_the_output_folder_may_lie_among_the_submissions(room):
    room.hand_in({"ann.ipynb": notebook()})
    room.out = room.inbox / "graded" / "first"
    room.grade()
    room.out = room.inbox / "second"
    assert list(room.grade()) == list(room.grade()) == ["ann"]


def test_the_lab_is_told_by_content_and_a_folder_holds_one(room, tmp_path):
    room.course.add_lab("width")
    for file in ("lesson.py", "public.py", "hidden.py"):
        text = room.course.read(f"width/{file}")
        room.course.write(f"width/{file}", text.replace("spread", "width").replace("_sign", "_w"))
    other = notebook().replace("spread", "width").replace("_sign", "_w")
    room.hand_in({"ann.ipynb": notebook(), "bob.ipynb": other})
    with pytest.raises(UsageError, match=r"evenly.*--lab"):
        room.grade()
    room.hand_in({"cy.ipynb": notebook()})
    assert totals(room.grade()) == {"ann": 5, "bob": None, "cy": 5}
    assert "lab width" in room.rows()["bob"]["notes"]

    next_week = write_folder(tmp_path / "next", {"ann.ipynb": other, "cy.ipynb": other})
    stored = room.stored()
    for options in ({}, {"lab": "width"}):
        with pytest.raises(UsageError, match=r"holds .* spread"):
            room.grade(next_week, **options)
    assert room.stored() == stored


def test_a_mistake_in_a_sheet_stops_the_run_before_any_grading(room, tmp_path):
    room.hand_in(CANVAS)
    with pytest.raises(UsageError, match="no header row"):
        room.grade(gradebook=write_folder(tmp_path, {"x.csv": "a,b"}) / "x.csv")
    room.out.mkdir()
    room.type_in("student,question,mark", "101,spread,40")
    with pytest.raises(UsageError, match="row 2"):
        room.grade()
    assert not room.stored()


def test_a_mark_that_is_saved_during_the_run_counts(room, monkeypatch):
    room.hand_in({"ann.ipynb": notebook(prose="It grows.")})
    room.grade()
    room.hand_in({"bob.ipynb": notebook(prose="It shrinks.")})
    load_files = run.load_files
    saving = lambda each: room.type_in("ann,,written_outliers,,2") or load_files(each)  # noqa: E731
    monkeypatch.setattr(run, "load_files", saving)
    assert totals(room.grade()) == {"ann": 7, "bob": 5}
    assert [row["student"] for row in read_rows(room.out / "marks.csv")] == ["ann", "ann", "bob"]


def test_a_fault_of_ours_withholds_the_points_until_the_next_run(room, monkeypatch):
    room.hand_in({"ann.ipynb": notebook()})
    with monkeypatch.context() as patch:
        patch.setattr(Grader, "grade", lambda *_: 1 / 0)
        room.grade()
    row = room.rows()["ann"]
    assert (row["status"], row["spread"], row["total"]) == ("needs_review", "", "")
    assert totals(room.grade()) == {"ann": 5}


def test_reports_get_the_key_for_pseudonyms_and_the_folder_does_not(room, monkeypatch):
    keys = []
    monkeypatch.setattr(updating, "write_class_pages", lambda out, lab, *_: keys.append(lab.key))
    room.hand_in(CANVAS)
    room.grade()
    room.type_in("101,,written_outliers,,1")
    room.grade()
    assert keys == [KEY, KEY]
    assert not any(KEY.encode() in path.read_bytes() for path in files_of(room.out))


def test_deleted_and_damaged_files_come_back(room):
    room.hand_in(CANVAS)
    room.grade()
    grades = (room.out / "grades.csv").read_bytes()
    shutil.rmtree(room.out / "feedback")
    (room.out / "results/101.json").write_text("{")
    room.grade()
    assert (room.out / "grades.csv").read_bytes() == grades
    assert len(list(room.out.glob("feedback/*.html"))) == 3
    (room.out / "class.html").unlink()
    room.grade()
    assert (room.out / "class.html").exists()


def test_student_text_stays_text(room, capsys):
    names = ["=HYPERLINK(1)", "<img src=x>", "[red]\x1b[2J", "Ann", "ann"]
    room.hand_in({f"{name}.pdf": "%PDF" for name in names})
    room.hand_in({"bob.ipynb": notebook(prose="=cmd|' /C calc'!A0")})
    room.grade()
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    assert "[red]\\x1b[2J" in printed
    assert len({path.name.casefold() for path in room.out.glob("feedback/*")}) == 6
    assert "<img src=x>" not in (room.out / "class.html").read_text()
    rows = read_rows(room.out / "grades.csv") + read_rows(room.out / "marks.csv")
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.parametrize(
    ("path", "cause"),
    [("nowhere", "no such file"), ("inbox", "found no submissions"), ("out", "folder of its own")],
)
def test_a_wrong_call_is_refused(room, tmp_path, path, cause):
    room.hand_in({".DS_Store": ""})
    with pytest.raises(UsageError, match=cause):
        room.grade(tmp_path / path)
    assert not room.out.exists()


def test_a_folder_is_not_regraded_under_another_courses_key(room):
    room.hand_in({"ann.ipynb": notebook()})
    room.grade()
    stored = room.stored()
    room.course.write("key.txt", "public-demo-key")
    with pytest.raises(UsageError, match=r"key.*--course"):
        room.grade()
    assert room.stored() == stored
    (room.out / "results/run/course.json").unlink()
    room.grade()
    room.course.write("key.txt", "a real course may take over from the demo")
    assert room.grade()["ann"].total == 5
