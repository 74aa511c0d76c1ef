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

from foldlab.batch.job import Batch, Outcome
from foldlab.batch.pages import batch_digest
from foldlab.course.digest import LIBRARIES, engine_digest, fingerprint
from foldlab.course.travelling import CHECKS, DATA, PRIVATE, grading_files
from foldlab.errors import UsageError

IDLE_SECONDS = 120  # after which a worker drops the secrets of a client that has vanished

_CODE = "foldlab's code"


@dataclass(frozen=True)
class Parcel:
    batch: Batch
    files: Mapping[str, bytes]  # by their path in the worker's temporary folder
    versions: Mapping[str, str]


def versions() -> dict[str, str]:
    """Of everything that could make a worker grade differently."""
    libraries = {name: version(name) for name in (*LIBRARIES, "scipy", "pandas", "distributed")}
    python = ".".join(platform.python_version_tuple()[:2])
    return {
        "Python": python,
        **libraries,
        _CODE: fingerprint([engine_digest(), batch_digest()])[:8],
    }


def refuse_mismatch(worker: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    for name in ours:
        if theirs.get(name) != ours[name]:
            found = f"{name} {theirs.get(name)}, but this machine has {ours[name]}"
            raise UsageError(f"worker {worker} has {found}; install the same on both")


def pack(batch: Batch) -> Parcel:
    return Parcel(batch, grading_files(batch.desk.lab), versions())


def _unpack(parcel: Parcel, root: Path) -> Batch:
    for name, content in parcel.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    desk = parcel.batch.desk
    lab = replace(
        desk.lab,
        folder=root / CHECKS,
        data=tuple(root / DATA / path.name for path in desk.lab.data),
        private_data=desk.lab.private_data and root / PRIVATE,
    )
    return replace(parcel.batch, desk=replace(desk, lab=lab), private=(root,))


class _Visit:
    """One client's run on this worker: its files, and a warm grader."""

    def __init__(self, run: str, parcel: Parcel) -> None:
        # A worker may have joined after the client compared versions.
        refuse_mismatch(get_worker().address, versions(), parcel.versions)
        from foldlab.batch.examiner import Examiner  # the scheduler imports this module too

        with ExitStack() as exits:
            root = exits.enter_context(tempfile.TemporaryDirectory(prefix="foldlab-lab-"))
            self.examiner = exits.enter_context(closing(Examiner(_unpack(parcel, Path(root)))))
            self.exits = exits.pop_all()
        self._run = run
        self.timer = threading.Timer(IDLE_SECONDS, leave, [run])

    def restart_timer(self) -> None:
        self.timer.cancel()
        self.timer = threading.Timer(IDLE_SECONDS, leave, [self._run])
        self.timer.daemon = True
        self.timer.start()


_visits: dict[str, _Visit] = {}
_one_at_a_time = threading.Lock()  # a grader serves one thread, however many the worker has


def examine(run: str, parcel: Parcel, job: bytes) -> Outcome:
    with _one_at_a_time:
        if run not in _visits:
            _visits[run] = _Visit(run, parcel)
        try:
            return _visits[run].examiner.examine(pickle.loads(job))
        finally:
            _visits[run].restart_timer()


def leave(run: str) -> None:
    """Stop the run's sandbox and delete its files."""
    with _one_at_a_time:
        if visit := _visits.pop(run, None):
            visit.timer.cancel()
            visit.exits.close()
