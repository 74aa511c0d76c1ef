"""foldlab as an instructor installs it: in an empty environment, away from the checkout.

Each environment gets only the dependencies that foldlab declares, from the package index. uv
installs them, in a tenth of pip's time.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest

from foldlab.course import Course, demo_root
from foldlab.course.text import files_under
from support.classroom import read_rows
from support.handins import answered, foldlab_points, full_marks, points_in

pytestmark = pytest.mark.long

ROOT = demo_root()
COURSE = Course(ROOT)
UV = [sys.executable, "-m", "uv", "--quiet"]
PACKAGED = "autograder simulator source pyproject.toml hatch_build.py README.md .gitignore"
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "dependencies"
]
OLDEST = [  # "scipy>=1.11" gives "scipy==1.11.*"
    f"{found[1]}=={found[2]}.*"
    for each in DEPENDENCIES
    if (found := re.fullmatch(r"(numpy|scipy|scikit-learn|lightgbm)>=([\d.]+)", each))
]
HAS_OLDEST = sys.version_info < (3, 13)  # those versions have no wheels for later Pythons
GRADE_EACH_LAB = """
import sys
from foldlab.cli import app
for lab in sys.argv[1:]:
    app(["grade", lab, "--out", f"{lab}-out", "--lab", lab, "--jobs", "1"], standalone_mode=False)
"""


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installed:
    """An activated environment, in a shell that knows nothing of the tests' own."""

    def __init__(self, home, *requirements):
        self.home = home
        run(*UV, "venv", "--no-project", "--python", sys.executable, "env", cwd=home)
        run(*UV, "pip", "install", "--python", "env", "--link-mode=copy", *requirements, cwd=home)
        self.shell = {"HOME": str(home), "PATH": f"{home / 'env/bin'}{os.pathsep}{os.defpath}"}

    def run(self, *command, cwd=None):
        return run(*command, cwd=cwd or self.home, env=self.shell)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, cwd=ROOT)
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    """With the oldest numerical libraries that foldlab allows."""
    installed = Installed(tmp_path_factory.mktemp("home"), wheel, *(OLDEST if HAS_OLDEST else []))
    yield installed
    shutil.rmtree(installed.home / "env")


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    """With the pinned libraries, from a repository in which nothing has been released yet."""
    repository = tmp_path_factory.mktemp("repository")
    for name in PACKAGED.split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]:
        run(*git, *arguments, cwd=repository)
    url = f"git+{repository.as_uri()}"
    installed = Installed(tmp_path_factory.mktemp("home"), url, "-c", ROOT / "constraints.txt")
    shutil.rmtree(repository)
    yield installed
    shutil.rmtree(installed.home / "env")


@pytest.fixture(params=["from_wheel", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_the_wheel_carries_the_course(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    for folder in "source", "solutions", "challenge_data":
        for path in files_under(ROOT / folder):
            assert f"foldlab_course/{path.relative_to(ROOT)}" in names
    assert not [name for name in names if "__pycache__" in name]


def test_init_copies_the_labs(installed):
    installed.run("foldlab", "init", "course")
    lesson = Path("source/estimators/lesson.py")
    assert (installed.home / "course" / lesson).read_bytes() == (ROOT / lesson).read_bytes()


def test_the_demo_runs_and_so_do_the_commands_that_it_suggests(installed):
    printed = installed.run("foldlab", "demo", "--lab", "estimators", "--students", "2")
    mark, review = map(shlex.split, re.findall(r"(?m)^ +(foldlab .*)", printed))
    out = installed.home / "foldlab-demo"
    row, _ = read_rows(out / "class-of-2/estimators/grades.csv")
    assert row["status"] == "graded" and float(row["total"]) > 0
    assert (out / "release/estimators.zip").is_file()

    installed.run(*review, "--jobs", "1")
    found = {row["student"]: row["kinds"] for row in read_rows(out / "review/review.csv")}
    assert found == {"careful": "", "hasty": "step", "hopeful": "choice"}

    options = {"cwd": installed.home, "env": installed.shell, "stdout": subprocess.PIPE}
    with subprocess.Popen(mark, text=True, **options) as server:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1\S+", server.stdout.readline())
            assert b"page.js" in build_opener(ProxyHandler({})).open(address).read()
        finally:
            server.terminate()


@pytest.mark.skipif(not HAS_OLDEST, reason="scikit-learn 1.5.1 has no wheel for this Python")
def test_the_oldest_libraries_give_the_same_points(from_wheel, tmp_path):
    asking = "from foldlab.sandbox.shortcuts import *; print(sklearn.__version__, replacements())"
    assert from_wheel.run("python", "-c", asking).split() == ["1.5.1", "[]"]

    expected = {}
    for lab in COURSE.lab_names:
        nbformat.write(COURSE.notebook(lab, solved=False), blank := tmp_path / "blank.ipynb")
        notebooks = {kind: answered(COURSE, lab, blank, kind) for kind in ("right", "partly")}
        (tmp_path / lab).mkdir()
        for kind, data in notebooks.items():
            (tmp_path / lab / f"{kind}.ipynb").write_bytes(data)
        expected[lab] = foldlab_points(COURSE, lab, {"partly": notebooks["partly"]}, tmp_path)
        expected[lab]["right"] = full_marks(COURSE, lab)
    from_wheel.run("python", "-c", GRADE_EACH_LAB, *expected, cwd=tmp_path)
    assert {lab: points_in(COURSE, lab, tmp_path / f"{lab}-out") for lab in expected} == expected
