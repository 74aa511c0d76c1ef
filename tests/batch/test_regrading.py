"""A change to a lab runs only the questions that it touches, and grades as a fresh run would."""

import json
import shutil

import pytest

from foldlab.checks import marking
from foldlab.course import Course, demo_root
from support.classroom import SORTED_ONLY, notebook
from support.tiny_course import TinyCourse

DOUBLE = """
# %% question="double"
def double(values):
    # BEGIN SOLUTION
    return 2 * spread(values)
    # END SOLUTION
"""
DOUBLE_CHECK = '''
FACTOR = 2


@check("double", points=2)
def doubles(student, rng):
    """It is twice the spread."""
    require(student.call(values=np.array([5.0, 1.0])).number() == 4 * FACTOR, ORDER_MATTERS, "no")
'''


def with_double(body):
    cells = json.loads(notebook(body, prose="It grows."))
    cells["cells"].append({"cell_type": "code", "source": "def double(v): return spread(v) * 2"})
    return json.dumps(cells)


@pytest.fixture
def marked(room, monkeypatch):
    """The questions that have been run since the class was first graded."""
    room.course.append("spread/lesson.py", DOUBLE)
    room.course.append("spread/hidden.py", DOUBLE_CHECK)
    room.hand_in({"ada.ipynb": with_double("max(values) - min(values)")})
    room.hand_in({"bob.ipynb": with_double(SORTED_ONLY)})
    room.grade()
    names, mark = [], marking._mark_question
    monkeypatch.setattr(
        marking,
        "_mark_question",
        lambda asked, *rest: names.append(asked.name) or mark(asked, *rest),
    )
    return names


def assert_as_if_fresh(room, grades):
    shutil.rmtree(room.out)
    fresh = room.grade()
    assert {s: g.record.result for s, g in grades.items()} == {
        s: g.record.result for s, g in fresh.items()
    }


def test_rewording_runs_nothing(room, marked, capsys):
    room.course.edit("spread/lesson.py", "How far apart", "How scattered")
    room.course.edit("spread/lesson.py", "from foldlab", "# Run this first.\nfrom foldlab")
    room.course.edit("spread/hidden.py", "ORDER_MATTERS =", "# Common.\nORDER_MATTERS =")
    capsys.readouterr()
    grades = room.grade()
    assert not marked
    assert "Grading" not in capsys.readouterr().out
    assert not any("checks" in task.reason for grade in grades.values() for task in grade.tasks)


def test_fixing_a_key_runs_that_question_alone(room, marked):
    room.course.edit("spread/hidden.py", 'answer="b"', 'answer="a"')
    grades = room.grade()
    assert marked == ["choice_sign"] * 2
    assert room.rows()["ada"]["choice_sign"] == "0"
    assert_as_if_fresh(room, grades)


def test_an_answer_that_kept_its_points_by_follow_through_is_marked_with_the_one_it_calls(
    room, marked
):
    assert room.rows()["bob"]["double"] == "2"
    room.course.edit("spread/hidden.py", "[::-1].copy()", "")  # now bob's `spread` passes
    grades = room.grade()
    assert marked == ["spread", "spread", "double"]
    assert room.rows()["bob"]["double"] == "0"
    assert_as_if_fresh(room, grades)


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("spread/hidden.py", "FACTOR = 2", "FACTOR = 3", "double"),
        ("spread/hidden.py", "FACTOR = 2", "FACTOR = 2\nFACTOR += 1", "all"),
        ("spread/hidden.py", "Is the first value", "Is your first value", "double spread"),
        ("spread/public.py", "size=7", "size=8", "spread"),
        ("spread/lesson.py", "2 * spread", "3 * spread", "double"),
        ("spread/lesson.py", "sorted(values)", "sorted(values)[:]", "double spread"),
        ("spread/lesson.py", "points=2", "points=3", "written_outliers"),
        ("spread/lesson.py", "from foldlab", "LIMIT = 3\nfrom foldlab", "all"),
        ("course.toml", '"Tiny"', '"Tiny"\n[labs.spread]\npoints = { double = 5 }', "double"),
        ("key.txt", "5f0c", "6f0c", "all"),
    ],
)
def test_a_change_reaches_the_questions_that_depend_on_it(tmp_path, file, old, new, changed):
    files = TinyCourse(tmp_path)
    files.append("spread/lesson.py", DOUBLE)
    files.append("spread/hidden.py", DOUBLE_CHECK)
    before = files.open().question_digests("spread")
    files.edit(file, old, new)
    after = files.open().question_digests("spread")
    found = sorted(name for name in before if before[name] != after[name])
    assert found == (sorted(before) if changed == "all" else changed.split())


@pytest.mark.parametrize(
    ("file", "old", "new", "reached"),
    [
        (
            "splits/public/dependence.py",
            '"forward_cv_error",',
            '"forward_cv_error" + "",',
            "forward",
        ),
        ("splits/hidden/cases.py", "DRIFT = Truth(", "DRIFT = 0 or Truth(", "forward"),
        (
            "splits/hidden/cases.py",
            "K = 3",
            "K = 4",
            "grouped forward oversampled weighted column",
        ),
        ("estimators/public/estimates.py", "count == 1", "count < 2", "validation"),
        ("estimators/hidden/choices.py", 'answer="d"', 'answer="a"', "choice"),
    ],
)
def test_in_a_real_lab_a_change_reaches_the_questions_that_use_it(
    tmp_path, file, old, new, reached
):
    source, lab = shutil.copytree(demo_root() / "source", tmp_path / "source"), file.split("/")[0]
    before = Course(tmp_path).question_digests(lab)
    (source / file).write_text((source / file).read_text("utf-8").replace(old, new, 1), "utf-8")
    after = Course(tmp_path).question_digests(lab)
    assert [name.split("_")[0] for name in before if before[name] != after[name]] == reached.split()
