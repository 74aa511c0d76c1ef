"""`foldlab demo` on one lab, as a person runs it."""

import multiprocessing
import re
import shlex
import subprocess
import sys
from multiprocessing.pool import ThreadPool

import pytest

from foldlab.course import demo_root
from support.classroom import read_rows
from support.command import foldlab

pytestmark = pytest.mark.slow

DEMO = ["demo", "--students", "6", "--lab", "estimators"]
GRADED = "foldlab-demo/class-of-6/estimators"


def course_files():
    parts = ("source", "release", "solutions", "challenge_data")
    found = (path for part in parts for path in (demo_root() / part).rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in found if path.suffix != ".pyc"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("demo"), course_files()
    command = [sys.executable, "-m", "foldlab", *DEMO]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stderr
    assert course_files() == before
    return folder, done


def test_it_says_that_the_key_is_public_how_the_class_did_and_where_the_reports_are(demo):
    folder, done = demo
    assert "key is public" in done.stderr
    assert f"{GRADED}/class.html" in done.stdout and len(done.stdout.splitlines()) < 20
    assert re.search(r"estimators +6 +[\d.]+ of ", done.stdout)
    assert (folder / "foldlab-demo/release/estimators.zip").is_file()
    assert len(list((folder / GRADED).glob("feedback/*.html"))) == 6


def test_the_class_shows_a_tas_whole_job(demo):
    graded = demo[0] / GRADED
    grades = {row["name"] or row["student"]: row for row in read_rows(graded / "grades.csv")}
    statuses = [row["status"] for row in grades.values()]
    assert statuses == ["graded", "needs_review", "graded", *["needs_review"] * 2, "unreadable"]
    assert len({row["total"] for row in grades.values()}) >= 4
    assert "late" in list(grades.values())[2]["notes"]
    page = (graded / "class.html").read_text(encoding="utf-8")
    assert "Student 07" in page and ".pdf" in page and "Ask the class" in page
    assert not read_rows(graded / "similar.csv")
    assert "How this was marked" in (graded / "feedback/1001.html").read_text(encoding="utf-8")
    assert any("<img" in path.read_text(encoding="utf-8") for path in graded.glob("marking/*"))


def test_running_it_again_regrades_nothing_and_keeps_what_was_typed(demo, monkeypatch):
    monkeypatch.setattr(multiprocessing.get_context("spawn"), "Pool", lambda *_: ThreadPool(1))
    folder, _ = demo
    with (folder / GRADED / "marks.csv").open("a", encoding="utf-8", newline="") as sheet:
        sheet.write("1001,,cv_error,,0.25,Typed by a person,,\r\n")
    results = {path: path.stat().st_mtime_ns for path in (folder / GRADED).glob("results/*.json")}
    foldlab(*DEMO, cwd=folder)
    assert [path.stat().st_mtime_ns for path in results] == list(results.values())
    assert read_rows(folder / GRADED / "grades.csv")[0]["cv_error"] == "0.25"


def test_the_commands_that_it_suggests_work(demo):
    folder, done = demo
    mark, review = (shlex.split(line) for line in done.stdout.splitlines()[-3::2])
    with subprocess.Popen(mark, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        said = server.stdout.readline()
        server.terminate()
    assert "http://127.0.0.1" in said
    assert review[0] == mark[0]
    foldlab(*review[1:], "--jobs", 1, cwd=folder)
    found = {
        row["student"]: row["kinds"] for row in read_rows(folder / "foldlab-demo/review/review.csv")
    }
    assert found == {"careful": "", "hasty": "step", "hopeful": "choice"}


def test_it_does_not_replace_a_courses_release(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/course.toml").touch()
    done = foldlab("demo", "--out", ".", cwd=tmp_path, check=False)
    assert done.returncode == 2 and "is a course" in done.stderr
    assert not (tmp_path / "release").exists()
