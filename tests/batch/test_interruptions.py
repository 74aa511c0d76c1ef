"""Ctrl-C, kill -9, a worker's death and a full disk, with real processes."""

import os
import signal
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from foldlab.errors import UsageError
from foldlab.grader import Grader
from support.classroom import SORTED_ONLY, TRAPPED, notebook, wait_for
from support.downloads import write_folder

pytestmark = pytest.mark.slow

CLASS = {"a.ipynb": notebook(), "b.ipynb": notebook(SORTED_ONLY), "c.ipynb": notebook(TRAPPED)}
TOTALS = {"a": 5, "b": 2, "c": 1}


@pytest.fixture
def room(room):
    room.hand_in(CLASS)
    return room


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_resumes(room, finished):
    assert {student: grade.total for student, grade in room.grade().items()} == TOTALS
    assert finished.items() <= room.stored().items()
    assert not list(room.out.rglob("*.partial"))


@pytest.mark.parametrize("how", ["ctrl-c", "kill -9"])
def test_a_stopped_run_resumes_and_leaves_no_process(room, how):
    held = room.hold_at_trap()
    with room.start("--jobs", "2") as run:
        try:
            wait_for(lambda: run.poll() is not None or (held.exists() and len(room.stored()) == 2))
            with pytest.raises(UsageError, match="another `foldlab grade`"):
                room.grade()
            family = psutil.Process(run.pid).children(recursive=True)
            if how == "ctrl-c":
                os.killpg(run.pid, signal.SIGINT)
            else:
                run.kill()
            run.wait(300)
            assert_resumes(room, room.stored())  # while a killed run's worker is still held
        finally:
            held.unlink(missing_ok=True)
        output = run.communicate()[0]
    assert "Traceback" not in output
    if how == "ctrl-c":
        assert (run.returncode, "is kept" in output) == (130, True)
    wait_for(lambda: all(map(has_ended, family)))


def test_ctrl_c_while_workers_start_prints_no_traceback(room):
    with room.start("--jobs", "2") as run:
        wait_for(lambda: run.poll() is not None or len(psutil.Process(run.pid).children()) > 1)
        time.sleep(0.15)  # into their imports
        os.killpg(run.pid, signal.SIGINT)
        output = run.communicate()[0]
    assert (run.returncode, "Traceback" in output) == (130, False)


def test_a_full_temporary_folder_is_named_and_blames_nobody(room, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "TemporaryFile", lambda: Path("/dev/full").open("wb"))  # noqa: SIM115
        patch.setattr(Grader, "grade", lambda *_, **__: Path("/dev/full").write_text("x"))
        with pytest.raises(UsageError, match=r"temporary folder .*No space left.*TMPDIR"):
            room.grade()
    assert not room.stored()
    assert_resumes(room, {})


def test_a_notebook_that_kills_two_workers_gets_a_row_and_the_rest_go_on(
    room, tmp_path, monkeypatch
):
    monkeypatch.chdir(
        write_folder(tmp_path / "here", {"random.py": "raise SystemExit('imported')"})
    )
    deaths = tmp_path / "deaths"
    room.set_trap(f"with open({str(deaths)!r}, 'a') as log: log.write('x')", "os._exit(9)")
    room.hand_in({"d.pdf": "%PDF"})
    room.grade(jobs=2)
    assert deaths.read_text() == "xx"
    rows = room.rows()
    assert [row["total"] for row in rows.values()] == ["5", "2", "", ""]
    assert (rows["c"]["status"], rows["c"]["spread"]) == ("needs_review", "")
    assert "died 2 times" in rows["c"]["notes"]


@pytest.mark.parametrize("file", ["results/.b.json", "feedback/.b.html", ".grades.csv"])
def test_a_full_disk_loses_nothing_that_was_finished(room, file):
    partial = room.out / f"{file}.partial"
    partial.parent.mkdir(parents=True)
    partial.symlink_to("/dev/full")
    with pytest.raises(UsageError, match=r"No space .* is kept"):
        room.grade()
    assert "a.json" in room.stored()
    assert_resumes(room, room.stored())
    assert len(list(room.out.glob("feedback/*.html"))) == len(CLASS)
