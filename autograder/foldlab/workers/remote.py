"""The same jobs on a Dask cluster: the worker's side, which shares no disk with the client."""

import pickle
import platform
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from distributed import get_worker

from foldlab.course.digest import LIBRARIES, code_digest, engine_digest, fingerprint
from foldlab.course.grading_files import CHECKS, DATA, PRIVATE, grading_files
from foldlab.errors import UsageError
from foldlab.store import Record, write_file
from foldlab.workers.job import Batch

IDLE_SECONDS = 120  # after which a worker drops the secrets of a client that has vanished

_CODE = "foldlab's code"


@dataclass(frozen=True)
class PackedBatch:
    batch: Batch
    files: Mapping[str, bytes]  # by their path in the worker's temporary folder
    versions: Mapping[str, str]


def versions() -> dict[str, str]:
    """Of everything that could make a worker grade differently."""
    libraries = {name: version(name) for name in (*LIBRARIES, "distributed")}
    python = ".".join(platform.python_version_tuple()[:2])
    return {
        "Python": python,
        **libraries,
        _CODE: fingerprint([engine_digest(), code_digest("store", "workers")])[:8],
    }


def refuse_mismatch(worker: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    for name in ours:
        if theirs.get(name) != ours[name]:
            found = f"{name} {theirs.get(name)}, but this machine has {ours[name]}"
            raise UsageError(f"worker {worker} has {found}; install the same on both")


def pack(batch: Batch) -> PackedBatch:
    return PackedBatch(batch, grading_files(batch.lab), versions())


def _unpack(packed: PackedBatch, root: Path) -> Batch:
    for name, content in packed.files.items():
        write_file(root / name, content)
    lab = packed.batch.lab
    moved = replace(
        lab,
        folder=root / CHECKS,
        data=tuple(root / DATA / path.name for path in lab.data),
        modules=tuple(root / path.name for path in lab.modules),
        private_modules=tuple(root / path.name for path in lab.private_modules),
        private_data=lab.private_data and root / PRIVATE,
    )
    return replace(packed.batch, lab=moved, private=(root,))


class _ClientRun:
    """One client's run on this worker: its files, and a warm grader."""

    def __init__(self, run: str, packed: PackedBatch) -> None:
        # A worker may have joined after the client compared versions.
        refuse_mismatch(get_worker().address, versions(), packed.versions)
        from foldlab.workers.worker import Worker  # the scheduler imports this module too

        with ExitStack() as exits:
            root = exits.enter_context(tempfile.TemporaryDirectory(prefix="foldlab-lab-"))
            self.worker = exits.enter_context(closing(Worker(_unpack(packed, Path(root)))))
            self.exits = exits.pop_all()
        self._run = run
        self.timer = threading.Timer(IDLE_SECONDS, end_run, [run])

    def restart_timer(self) -> None:
        self.timer.cancel()
        self.timer = threading.Timer(IDLE_SECONDS, end_run, [self._run])
        self.timer.daemon = True
        self.timer.start()


_runs: dict[str, _ClientRun] = {}
_one_at_a_time = threading.Lock()  # a grader serves one thread, however many the worker has


def grade_job(run: str, packed: PackedBatch, job: bytes) -> Record:
    with _one_at_a_time:
        if run not in _runs:
            _runs[run] = _ClientRun(run, packed)
        try:
            return _runs[run].worker.grade_job(pickle.loads(job))
        finally:
            _runs[run].restart_timer()


def end_run(run: str) -> None:
    """Stop the run's sandbox and delete its files."""
    with _one_at_a_time:
        if ended := _runs.pop(run, None):
            ended.timer.cancel()
            ended.exits.close()
