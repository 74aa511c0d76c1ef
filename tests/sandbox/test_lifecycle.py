import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from foldlab.errors import UsageError
from foldlab.sandbox import limits
from foldlab.sandbox.confinement import NO_LANDLOCK_VARIABLE, available
from foldlab.sandbox.host import Sandbox
from foldlab.sandbox.readable import Readable
from support.sandbox_programs import call, function, program

JUDGE = """
from foldlab.sandbox.confinement import available
from foldlab.sandbox.host import Sandbox
from support.sandbox_programs import call, function, program

with Sandbox(unconfined=available() is None) as sandbox:
    with sandbox.session(program("import time", function("time.sleep(600)"))) as session:
        print(flush=True)
        session.ask(call(seconds=600))
"""


pytestmark = pytest.mark.own_sandbox


def lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_killed_judge_leaves_no_process_and_no_folder(tmp_path):
    environment = os.environ | {
        "TMPDIR": str(tmp_path),
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    command = [sys.executable, "-c", JUDGE]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as judge:
        judge.stdout.readline()
        family = psutil.Process(judge.pid).children(recursive=True)
        folders = list(tmp_path.iterdir())
        judge.kill()
    assert len(family) == 2 and len(folders) == 1
    deadline = time.monotonic() + 120
    while any(map(lives, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(lives, family))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_unconfined_code_is_limited_without_linux_calls(monkeypatch):
    monkeypatch.setattr("foldlab.sandbox.stopwatch.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("foldlab.sandbox.stopwatch._is_waiting_its_turn", lambda pid: False)
    monkeypatch.setenv(limits.MEMORY_VARIABLE, "64")
    hoard = function("kept = b'x' * 2**28; time.sleep(60)", "hoard")
    notebook = program("import time", function("time.sleep(10**6)"), hoard)
    with Sandbox(unconfined=True) as sandbox, sandbox.session(notebook) as session:
        assert session.ask(call(seconds=0.2)).problem.kind == "timeout"
        assert "64 MB" in session.ask(call("hoard", 60)).problem.message


def test_leaving_before_the_parent_is_warm_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = set(psutil.Process().children())
    with Sandbox(unconfined=True):
        assert len(set(psutil.Process().children()) - before) == 1
    assert set(psutil.Process().children()) <= before
    assert list(tmp_path.iterdir()) == []


def test_where_nothing_confines_the_error_names_the_flag(monkeypatch):
    monkeypatch.setenv(NO_LANDLOCK_VARIABLE, "1")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert available() is None
    with pytest.raises(UsageError, match="--unconfined"):
        Sandbox()


@pytest.mark.parametrize("text", ["lots", "-5", "1", ""])
def test_a_bad_memory_limit_is_refused(monkeypatch, text):
    monkeypatch.setenv(limits.MEMORY_VARIABLE, text)
    with pytest.raises(UsageError, match=limits.MEMORY_VARIABLE):
        Sandbox(unconfined=True)


def test_libraries_inside_a_private_folder_inside_a_root_stay_readable(tmp_path):
    for name in ("other", "checkout/source", "checkout/.venv/numpy", "checkout/.venv/ours"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to(tmp_path / "checkout")
    venv = tmp_path / "checkout/.venv"
    readable = Readable((tmp_path, venv), frozenset({tmp_path / "checkout", venv / "ours"}))
    assert set(readable.pieces()) == {tmp_path / "other", venv / "numpy"}
    assert readable.allows(venv / "numpy" / "x.py") and not readable.allows(venv / "ours" / "x.py")
