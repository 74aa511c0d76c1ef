from dataclasses import replace

import pytest

from foldlab.course.digest import simulator_root
from foldlab.errors import UsageError
from foldlab.release import bundle_files
from foldlab.release.privacy import require_nothing_private
from support.tiny_course import HIDDEN, KEY, TinyCourse

SOLUTION = (
    "def reference(values):\n  in_order = sorted(values)\n  return in_order[-1]-in_order[0]\n"
)
GUIDE = "Give one point for saying that it grows, and one for saying that a single value is enough."


@pytest.fixture
def tiny(tmp_path):
    return TinyCourse(tmp_path)


def scan(course):
    require_nothing_private(course, "spread", bundle_files(course, "spread"))


def test_only_listed_files_get_in(tiny):
    for name in "notes.txt", "data/values.csv", "data/.DS_Store", "public.py~":
        tiny.write(f"spread/{name}", "1\n")
    names = bundle_files(tiny.open(), "spread").keys()
    assert {name for name in names if not name.startswith(("foldlab/", "simulator/"))} == {
        "README.md",
        "checks/lab.json",
        "checks/public.py",
        "data/values.csv",
        "requirements.txt",
        "spread.ipynb",
    }
    assert "simulator/practice.py" in names
    assert not [name for name in names if "secret" in name or name.startswith("foldlab/course")]
    scan(tiny.open())


@pytest.mark.parametrize(
    ("file", "added", "what"),
    [
        ("public.py", f"SEED = {KEY!r}\n", "checks/public.py would give away the course key"),
        ("public.py", SOLUTION, r"the solution of spread \(lesson.py, line 10\)"),
        ("lesson.py", f"# %%\n{SOLUTION}", "spread.ipynb would give away the solution of spread"),
        ("lesson.py", "# %%\n# choice_sign='b'\n", "the key of choice_sign"),
        ("lesson.py", f"# %% [markdown]\n# {GUIDE}\n", "the marking guide of written_outliers"),
        ("data/old.txt", HIDDEN, "data/old.txt would give away the private code of hidden.py"),
        ("data/old.txt", HIDDEN.partition("sign =")[0], "the private code of ignores_the_order"),
        ("data/world.txt", (simulator_root() / "secret_world.py").read_text(), "secret_world"),
    ],
    ids=range(8),
)
def test_private_content_in_an_allowed_file_is_found(tiny, file, added, what):
    (tiny.write if file.startswith("data") else tiny.append)(f"spread/{file}", added)
    with pytest.raises(UsageError, match=what):
        scan(tiny.open())


def test_one_questions_solution_may_be_the_function_that_another_repairs(tiny):
    regions = f"# BEGIN STARTER\n{SOLUTION}# END STARTER\n# BEGIN SOLUTION\n# END SOLUTION\n"
    tiny.append("spread/lesson.py", f'# %% question="reference"\n{regions}')
    tiny.edit("spread/public.py", '@check("spread"', '@check("spread", "reference"')
    scan(tiny.open())


def test_a_left_out_solution_is_handed_out_only_if_later_code_calls_it(tiny):
    tiny.append("course.toml", "[labs.spread]\nleave_out = ['spread']\n")
    tiny.append("spread/lesson.py", "# %%\nprint('spread')  # spread\n")
    assert "in_order" not in str(tiny.open().lab("spread").starter)
    tiny.append("spread/lesson.py", "spread([1, 2])\n")
    lab = tiny.open().lab("spread")
    assert "in_order" in str(lab.starter) and lab.points == 3
    scan(tiny.open())


def test_a_choice_key_among_the_public_checks_is_found(tiny):
    kept, _, key = HIDDEN.partition("sign = ")
    tiny.write("spread/hidden.py", kept)
    tiny.append("spread/public.py", f"from foldlab.checks import choice\nsign = {key}")
    with pytest.raises(UsageError, match="gives away the key of choice_sign"):
        scan(tiny.open())


def test_a_single_held_out_row_is_found(tiny, monkeypatch):
    tiny.write("private/heldout.csv", "first,second,y\n0.125,0.5625,1\n0.375,0.0625,0\n")
    tiny.write("spread/data/sample.csv", "first,second,y\r\n0.375,0.0625,0\r\n")
    course = tiny.open()
    lab = replace(course.lab("spread"), private_data=course.source / "private")
    monkeypatch.setattr(course, "lab", lambda name: lab)
    with pytest.raises(UsageError, match=r"sample\.csv would give away rows of heldout\.csv"):
        scan(course)


def test_a_key_that_can_be_guessed_is_refused(tiny):
    tiny.write("key.txt", "fall")
    with pytest.raises(UsageError, match=r"key\.txt: .*can be guessed"):
        scan(tiny.open())
