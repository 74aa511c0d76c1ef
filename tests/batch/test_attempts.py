"""Which attempt counts, and what becomes of the marks that were given for another."""

import os
import re
import shutil
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foldlab.errors import UsageError
from support.classroom import RIGHT, SORTED_ONLY, notebook, read_rows
from support.downloads import write_folder, write_zip

pytestmark = pytest.mark.slow

WRONG = "max(values)"
BODIES = {RIGHT: 5, SORTED_ONLY: 2, WRONG: 1}  # with the totals that they earn
DEADLINE = "[labs.spread]\ndeadline = 2027-02-05 23:59:00-08:00\nlate_penalty_per_day = 0.1\n"
NAMES = {
    "canvas": "ann_{student}_900{attempt}_lab.ipynb",
    "moodle": "Ann_{student}_assignsubmission_file/lab.ipynb",
    "blackboard": "Lab_{student}_attempt_2027-02-0{attempt}-10-00-00_lab.ipynb",
    "plain": "{student}.ipynb",
}


def with_helper(body):
    return notebook(f"measure(values)\n\ndef measure(values):\n    return {body}")


def other_lab(room):
    room.course.add_lab("width")
    for file in ("lesson.py", "public.py", "hidden.py"):
        text = room.course.read(f"width/{file}")
        room.course.write(f"width/{file}", text.replace("spread", "width").replace("_sign", "_w"))
    return notebook().replace("spread", "width").replace("_sign", "_w")


def canvas(folder, serial, content, late=""):
    return write_zip(
        folder / f"download-{serial}.zip", {f"ann_{late}101_{serial}_lab.ipynb": content}
    )


def standing(grades):
    return {student: (grade.status, grade.total) for student, grade in grades.items()}


def fill(room, question, mark):
    """Type a mark into the last row for this question."""
    lines = (room.out / "marks.csv").read_text(encoding="utf-8-sig").splitlines()
    at = max(at for at, line in enumerate(lines) if f",{question}," in line)
    cells = lines[at].split(",")
    lines[at] = ",".join([*cells[:4], mark, *cells[5:]])
    (room.out / "marks.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def test_any_order_of_paths_or_runs_gives_the_same_grades(room, tmp_path):
    wrong_lab, numbers = other_lab(room), count()
    work = st.sampled_from([*BODIES, None])
    downloads = st.lists(
        st.dictionaries(st.sampled_from(["101", "102"]), work, min_size=1), min_size=2, max_size=3
    )

    @settings(
        max_examples=14,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.sampled_from(list(NAMES)), downloads, st.data())
    def check(layout, downloads, data):
        root, paths, expected = tmp_path / str(next(numbers)), [], {}
        for attempt, handed_in in enumerate(downloads, 1):
            paths.append(root / f"day{attempt}")
            for student, body in handed_in.items():
                name = NAMES[layout].format(student=student, attempt=attempt)
                content = notebook(f"{body}  # {attempt}") if body else wrong_lab
                os.utime(
                    write_folder(paths[-1], {name: content}) / name, (10**9 + attempt * 99,) * 2
                )
                if body or student not in expected:
                    expected[student] = ("graded", BODIES[body]) if body else ("unreadable", None)
        for name, runs in [
            ("together", [data.draw(st.permutations(paths))]),
            ("apart", [[path] for path in data.draw(st.permutations(paths))]),
        ]:
            room.out = root / name
            for run in runs:
                grades = room.grade(*run, lab="spread", layout=layout)
            assert standing(grades) == expected
            for again in (data.draw(st.permutations(paths)), *([path] for path in paths)):
                assert standing(room.grade(*again, lab="spread", layout=layout)) == expected

    check()


def test_an_emailed_file_does_not_come_back_after_a_resubmission(room, tmp_path, capsys):
    first, second = canvas(tmp_path, 9001, notebook(WRONG)), canvas(tmp_path, 9002, notebook())
    email = write_folder(tmp_path / "mail", {"101.ipynb": notebook(SORTED_ONLY)}) / "101.ipynb"
    assert [room.grade(path)["101"].total for path in (first, email, first, second)] == [1, 2, 2, 5]
    for paths in ([first, email, second], [second, email], [email]):
        capsys.readouterr()
        assert standing(room.grade(*paths)) == {"101": ("graded", 5)}
        assert "101: kept" in capsys.readouterr().out

    room.out = tmp_path / "fresh"  # which knows nothing of the order in which they came
    for _ in range(2):
        assert standing(room.grade(email, second, first)) == {"101": ("needs_review", 5)}
    fill(room, "confirm", "yes")
    assert standing(room.grade(first, email, second)) == {"101": ("graded", 5)}
    email.write_text(notebook(f"{SORTED_ONLY} + 0"))
    assert standing(room.grade(first, email, second)) == {"101": ("graded", 2)}


def test_an_emailed_file_stands_in_even_if_the_download_comes_later(room, tmp_path):
    room.grade(write_folder(tmp_path / "mail", {"101.ipynb": notebook()}))
    ann = room.grade(canvas(tmp_path, 9001, notebook(WRONG), late="LATE_"))["101"]
    assert (ann.total, ann.record.lms, ann.record.flagged_late) == (5, "canvas", True)


def test_a_late_row_is_asked_again_for_a_new_attempt(room, tmp_path):
    room.course.append("course.toml", DEADLINE)
    first, second = (canvas(tmp_path, serial, notebook(), "LATE_") for serial in (9001, 9002))
    room.grade(first)
    fill(room, "late", "1")
    assert standing(room.grade(first)) == {"101": ("graded", 4.3)}
    assert standing(room.grade(second)) == {"101": ("needs_review", 5)}
    fill(room, "late", "2")
    assert standing(room.grade(first, second)) == {"101": ("graded", 3.6)}


def test_an_override_stays_with_its_code_whatever_happens_to_the_sheet(room, tmp_path):
    first, second = canvas(tmp_path, 9001, notebook(WRONG)), canvas(tmp_path, 9002, notebook())
    room.grade(first)
    room.type_in("101,spread,3,fair")
    still_open = (room.out / "marks.csv").read_text(encoding="utf-8")
    assert room.grade(first)["101"].total == 4
    withheld = {"101": ("needs_review", 1)}
    assert standing(room.grade(second)) == withheld
    backup = shutil.copy(room.out / "marks.csv", tmp_path)
    (room.out / "marks.csv").write_text(still_open.replace("fair", "reworded"), encoding="utf-8")
    assert standing(room.grade(second)) == withheld

    for name, paths, expected in [
        ("new", [second], withheld),
        ("old", [first], {"101": ("graded", 4)}),
    ]:
        room.out = tmp_path / name
        room.out.mkdir()
        shutil.copy(backup, room.out)
        assert standing(room.grade(*paths)) == expected


def test_a_typed_row_that_may_be_about_either_attempt_is_withheld(room, tmp_path):
    room.out.mkdir()
    room.type_in("student,question,mark", "101,spread,3")
    paths = canvas(tmp_path, 9001, notebook(WRONG)), canvas(tmp_path, 9002, notebook())
    for _ in range(2):
        assert standing(room.grade(*paths)) == {"101": ("needs_review", 1)}


def test_an_override_goes_stale_when_only_a_helper_changes(room, tmp_path):
    room.grade(canvas(tmp_path, 9001, with_helper(WRONG)))
    room.type_in("101,spread,3,fair")
    unrelated = with_helper(WRONG).replace("choice_sign = 'b'", "choice_sign = 'a'")
    assert standing(room.grade(canvas(tmp_path, 9002, unrelated))) == {"101": ("graded", 3)}
    ann = room.grade(canvas(tmp_path, 9003, with_helper("min(values)")))["101"]
    assert (ann.status, ann.questions[0].stale) == ("needs_review", True)


def test_marks_in_another_file_and_rows_that_change_nothing_are_named(room, capsys):
    room.hand_in({"ann.ipynb": notebook(prose="It grows.")})
    room.grade()
    (room.out / "marks (1).csv").write_text("student,question,mark\nann,written_outliers,2\n")
    room.type_in("ann,extension,2", "ann,,total,,,Well done")
    assert room.grade()["ann"].total == 5
    said = capsys.readouterr().out
    assert "marks (1).csv" in said and "lacks (1)" in said
    assert re.search("row 3 .*no deadline", said) and re.search("row 4 .*no mark", said)


def test_an_extension_to_before_the_deadline_is_refused(room):
    room.course.append("course.toml", DEADLINE)
    room.hand_in({"ann.ipynb": notebook()})
    room.grade()
    room.type_in("ann,extension,until 2027-01-05 12:00")
    with pytest.raises(UsageError, match=r"row 2: .* before .* deadline"):
        room.grade()


def test_every_change_to_a_mark_or_a_grade_is_kept(room):
    room.hand_in({"ann.ipynb": notebook(prose="It grows.")})
    room.grade()
    for mark in ("1", "2", ""):
        fill(room, "written_outliers", mark)
        room.grade()
    rows = read_rows(room.out / "history.csv")
    assert [row["after"] for row in rows if row["question"] == "(grade)"] == ["5", "6", "7", "5"]
    marks = [(row["before"], row["after"]) for row in rows if row["question"] != "(grade)"]
    assert marks == [("", "1"), ("1", "2"), ("2", "")]
