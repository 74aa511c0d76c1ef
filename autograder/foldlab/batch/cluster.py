"""The same jobs on a Dask cluster: the client's side."""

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

from foldlab.batch import remote
from foldlab.batch.job import Batch, Job, Outcome, failed
from foldlab.errors import UsageError
from foldlab.store import Record

SECONDS_WITHOUT_WORKERS = 60
_JOBS_PER_WORKER = 3  # enough to keep it busy, and few enough to keep the class out of memory
_SECONDS_BETWEEN_LOOKS = 2


def examine_on_cluster(
    batch: Batch, jobs: Iterable[Job], address: str
) -> Generator[Outcome, None, None]:
    with _connect(address) as client:
        run = uuid.uuid4().hex
        try:
            _worker_count(client, address)
            _refuse_other_versions(client)
            yield from _outcomes(client, address, run, remote.pack(batch), jobs)
        except (distributed.CancelledError, OSError, TimeoutError) as error:
            raise UsageError(f"{address}: lost the scheduler; what is finished is kept") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(remote.leave, run, on_error="ignore")


def _connect(address: str) -> Any:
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
        if isinstance(theirs, Exception):
            cause = f"{type(theirs).__name__}: {theirs}"
            raise UsageError(f"worker {worker} cannot run foldlab ({cause}); install it there")
        remote.refuse_mismatch(worker, theirs, ours)


def _outcomes(
    client: Any, address: str, run: str, parcel: remote.Parcel, jobs: Iterable[Job]
) -> Generator[Outcome, None, None]:
    # A task's result, unlike scattered data, is made again if the worker that held it dies.
    shared = client.submit(pickle.loads, pickle.dumps(parcel), key=f"foldlab-lab-{run}")
    waiting = enumerate(jobs)
    running: dict[Any, Record] = {}
    while True:
        room = _JOBS_PER_WORKER * _worker_count(client, address) - len(running)
        for number, job in islice(waiting, max(room, 0)):
            key = f"foldlab-grade-{run}-{number}"
            running[client.submit(remote.examine, run, shared, pickle.dumps(job), key=key)] = (
                job.record
            )
        if not running:
            return
        with suppress(TimeoutError):
            distributed.wait(list(running), _SECONDS_BETWEEN_LOOKS, "FIRST_COMPLETED")
        for future in [each for each in running if each.done()]:
            try:
                outcome = future.result(timeout=_SECONDS_BETWEEN_LOOKS * 15)
            except TimeoutError:
                continue  # its worker died with the result, and the scheduler runs it again
            except KilledWorker:
                outcome = failed(running[future], "every worker that took it died")
            del running[future]
            yield outcome
