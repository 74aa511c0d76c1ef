"""The same jobs on a Dask cluster: the client's side."""

import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

import distributed
from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from foldlab.errors import UsageError
from foldlab.store import Record
from foldlab.workers import remote
from foldlab.workers.job import Batch, Job, failed

SECONDS_WITHOUT_WORKERS = 60
_JOBS_PER_WORKER = 3  # enough to keep it busy, and few enough to keep the class out of memory
_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_TO_FETCH = 30


def grade_on_cluster(
    batch: Batch, jobs: Iterable[Job], address: str
) -> Generator[Record, None, None]:
    with _connect(address) as client:
        run = uuid.uuid4().hex
        try:
            _worker_count(client, address)
            _refuse_other_versions(client)
            yield from _records(client, address, run, remote.pack(batch), jobs)
        except (distributed.CancelledError, OSError, TimeoutError) as error:
            raise UsageError(f"{address}: lost the scheduler; what is finished is kept") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(remote.end_run, run, on_error="ignore")


def _connect(address: str) -> Any:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we report in one line
    try:
        # Versions are compared below, in one line; Dask would print a table.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", VersionMismatchWarning)
            return Client(address)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise UsageError(f"{address}: cannot reach a Dask scheduler there ({cause})") from error


def _worker_count(client: Any, address: str) -> int:
    give_up = time.monotonic() + SECONDS_WITHOUT_WORKERS
    while not (workers := client.nthreads()):
        if time.monotonic() > give_up:
            raise UsageError(f"{address}: has had no worker for {SECONDS_WITHOUT_WORKERS} s")
        time.sleep(0.5)
    return len(workers)


def _refuse_other_versions(client: Any) -> None:
    ours = remote.versions()
    for worker, theirs in client.run(remote.versions, on_error="return").items():
        if isinstance(theirs, OSError):
            continue  # it has just died
        if isinstance(theirs, Exception):
            raise _cannot_run(f"worker {worker}", theirs)
        remote.refuse_mismatch(worker, theirs, ours)


def _cannot_run(who: str, error: Exception) -> UsageError:
    cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    return UsageError(f"{who} cannot run foldlab ({cause}); is the same version installed there?")


def _records(
    client: Any, address: str, run: str, packed: remote.PackedBatch, jobs: Iterable[Job]
) -> Generator[Record, None, None]:
    # A task's result, unlike scattered data, is made again if the worker that held it dies.
    shared = client.submit(pickle.loads, pickle.dumps(packed), key=f"foldlab-lab-{run}")
    waiting = enumerate(jobs)
    running: dict[Any, Record] = {}
    while True:
        room = _JOBS_PER_WORKER * _worker_count(client, address) - len(running)
        for number, job in islice(waiting, max(room, 0)):
            key = f"foldlab-grade-{run}-{number}"
            running[client.submit(remote.grade_job, run, shared, pickle.dumps(job), key=key)] = (
                job.record
            )
        if not running:
            return
        with suppress(TimeoutError):
            distributed.wait(list(running), _SECONDS_BETWEEN_LOOKS, "FIRST_COMPLETED")
        for future in [each for each in running if each.done()]:
            if graded := _fetch(future, running[future], address):
                del running[future]
                yield graded


def _fetch(future: Any, record: Record, address: str) -> Record | None:
    try:
        error = future.exception(timeout=_SECONDS_TO_FETCH)
        if error is None:
            graded: Record = future.result(timeout=_SECONDS_TO_FETCH)
            return graded
    except TimeoutError:
        return None  # its worker died with the result, and the scheduler runs it again
    if isinstance(error, KilledWorker):
        return failed(record, "every worker that took it died")
    raise error if isinstance(error, UsageError) else _cannot_run(f"a machine of {address}", error)
