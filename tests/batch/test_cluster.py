"""A real `dask scheduler` and two `dask worker` processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import dask.config
import pytest
from distributed import Client

from foldlab.errors import UsageError
from foldlab.workers import cluster, remote
from support.classroom import RIGHT, SORTED_ONLY, TRAPPED, notebook, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def address(scratch):
    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *local],
            cwd=scratch,
            env=os.environ | {"TMPDIR": str(scratch), "OMP_NUM_THREADS": "1"},
            stderr=exits.enter_context((scratch / "log").open("a")),
        )
        exits.callback(process.wait)
        exits.callback(process.kill)

    with ExitStack() as exits:
        file = scratch / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--no-nanny", "--nthreads", "1")
        with Client(address, timeout=300) as client:
            client.wait_for_workers(2, timeout=300)
        yield address


@pytest.fixture
def room(room):
    room.hand_in({"z.ipynb": notebook()})
    return room


def test_a_worker_with_other_versions_is_refused(room, address, monkeypatch):
    monkeypatch.setattr(remote, "version", lambda name: "0.1")
    with pytest.raises(UsageError, match=r"worker tcp.* numpy .* 0\.1"):
        room.grade(scheduler=address)
    assert not room.stored()


def test_a_worker_that_joins_after_the_comparison_is_refused_too(room, address, monkeypatch):
    monkeypatch.setattr(remote, "version", lambda name: "0.1")
    monkeypatch.setattr(cluster, "_refuse_other_versions", lambda client: None)
    with pytest.raises(UsageError, match=r"^worker tcp.* has numpy"):
        room.grade(scheduler=address)


def test_an_unreachable_scheduler_is_one_line(room):
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}):
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match="cannot reach"):
            room.grade(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_grades_equal_the_local_ones_though_a_worker_is_killed(room, address, scratch, tmp_path):
    room.course.write("spread/data/zero.txt", "0")
    reads_data = f"{RIGHT} + int(open('data/zero.txt').read())"
    reads_checks = f"{RIGHT} if open(__import__('glob').glob('{scratch}/*/*/hidden.py')[0]) else 0"
    bodies = [TRAPPED, SORTED_ONLY, reads_data, reads_checks, *[RIGHT, SORTED_ONLY] * 3]
    room.hand_in({f"{number}.ipynb": notebook(body) for number, body in enumerate(bodies)})
    held = room.hold_at_trap()
    with ThreadPoolExecutor() as thread:
        run = thread.submit(room.grade, scheduler=address)
        wait_for(lambda: run.done() or (held.exists() and room.stored()))
        assert not run.done(), run.result()
        # From here on the course is gone, as it would be on another machine.
        moved = room.course.root.rename(tmp_path / "elsewhere")
        copies = {path.name for path in scratch.glob("foldlab-lab-*/checks/*")}
        os.kill(int(held.read_text()), signal.SIGKILL)
        grades = run.result()
    moved.rename(room.course.root)
    assert {"public.py", "hidden.py"} <= copies and not {"lesson.py", "answers"} & copies
    assert [grades[student].total for student in "0123"] == [1, 2, 5, 1]
    assert len(list(scratch.glob("foldlab-lab-*"))) == 1  # only the killed worker's

    on_cluster = room.rows()
    room.out = tmp_path / "local"
    room.grade()
    assert room.rows() == on_cluster
