import subprocess
import sys
from functools import partial

import pytest

from foldlab.course import Course, demo_root
from support import command
from support.tiny_course import TinyCourse


@pytest.fixture
def foldlab(tmp_path):
    return partial(command.foldlab, cwd=tmp_path, check=False)


def test_help_lists_the_commands_and_loads_no_library():
    asking = [sys.executable, "-X", "importtime", "-m", "foldlab", "--help"]
    done = subprocess.run(asking, capture_output=True, text=True, check=True)
    for name in "demo", "init", "release", "audit", "grade", "mark", "review", "export":
        assert f" {name} " in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("relase", "No such command"),
        ("release --labs x", "--labs"),
        ("release --course nowhere", "nowhere: not a course folder"),
        ("release --course no\x1b[2Jwhere", "no\\x1b[2Jwhere"),
        ("release --lab spred", "did you mean 'spread'"),
        ("audit --bank nowhere", "nowhere"),
        ("grade x.zip", "--out"),
        ("grade x.zip --out graded --jobs 0", "--jobs"),
        ("grade x.zip --out source/key.txt", "--out"),
        ("export moodle --out x", "nbgrader"),
        ("export --out x", "Missing argument"),
        ("demo --students many", "--students"),
        ("init source", "not an empty folder"),
        ("init source/key.txt", "not an empty folder"),
        ("init source/key.txt/course", "Not a directory"),
    ],
)
def test_a_wrong_call_gets_one_line_and_exit_2(foldlab, tmp_path, arguments, cause):
    TinyCourse(tmp_path)
    code, out, err = foldlab(*arguments.split(" "))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("name", ["release", "audit"])
def test_a_command_that_uses_the_demo_key_says_that_it_is_public(foldlab, name):
    assert "key is public" in foldlab(name, "--lab", "none")[2]


def test_another_course_with_the_public_key_is_told_which_file_to_change(foldlab, tmp_path):
    TinyCourse(tmp_path).write("key.txt", "public-demo-key")
    said = foldlab("audit", "--lab", "none")[2]
    assert "key.txt" in said and "key is public" in said and "demo course" not in said


def test_a_failed_audit_exits_1(foldlab, tmp_path):
    TinyCourse(tmp_path)
    misjudged = '# %% right="wrong, in truth"\ndef spread(values): return 0\n'
    (tmp_path / "source/spread/answers/spread.py").write_text(misjudged)
    assert foldlab("audit", "--jobs", 1)[0] == 1


def test_init_makes_a_course_with_its_own_key_and_no_demo_data(foldlab, tmp_path):
    (tmp_path / "b").mkdir()
    for name in "a", "b":
        code, out, _ = foldlab("init", name)
        assert code == 0 and "private" in out
    a, b = Course(tmp_path / "a"), Course(tmp_path / "b")
    assert a.key != b.key and len(a.key) == 64 and not a.is_demo and b.key not in out
    assert (a.source / "key.txt").stat().st_mode & 0o077 == 0
    assert a.lab_names == Course(demo_root()).lab_names
    assert {path.name for path in a.root.iterdir()} == {"source", "README.md", ".gitignore"}
