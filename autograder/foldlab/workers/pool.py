"""Workers on this machine. Each has one job at a time, so a death is traced to its job."""

import os
import signal
import subprocess
import sys
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Pipe, wait

from foldlab.errors import UsageError
from foldlab.store import Record
from foldlab.workers import collect_garbage_less_often
from foldlab.workers.job import Batch, Job, failed

TRIES = 2
_WORTH_A_WORKER = 4  # submissions; starting one costs about as much as grading that many
_SECONDS_TO_STOP = 10
# Our import path comes first, because the current folder may hold a student's `random.py`.
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from foldlab.workers.pool import serve; serve(int(sys.argv[1]))"
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, size: int | None) -> None:
        """Without a `size`, it has a worker for each core, or fewer for a handful of jobs."""
        self._size = size
        self._workers: list[_Process] = []

    def prepare(self, jobs: int) -> None:
        """Start the workers for that many jobs. They load their libraries while we go on."""
        size = min(jobs, self._size or min(cores(), jobs // _WORTH_A_WORKER))
        if size > 1:  # one worker is this process itself
            self._workers += [_Process() for _ in range(size - len(self._workers))]

    def grade(self, batch: Batch, jobs: Iterable[Job]) -> Generator[Record, None, None]:
        """Records as they come. Jobs are drawn one at a time, so few are in memory."""
        if not self._workers:
            from foldlab.workers.worker import Worker  # a rerun needs none of its libraries

            with closing(Worker(batch)) as here:
                yield from map(here.grade_job, jobs)
            return
        waiting = iter(jobs)
        for worker in self._workers:
            worker.give(batch, next(waiting, None))
        while busy := [each for each in self._workers if not each.pipe.closed]:
            ready = wait([each.pipe for each in busy])
            worker = next(each for each in busy if each.pipe in ready)
            job, tries, record = worker.job, worker.tries, worker.take()
            if record is None:
                code, worker = worker.join(), _Process()
                self._workers.append(worker)
                if tries < TRIES:
                    worker.give(batch, job, tries + 1)
                    continue
                cause = f"its process died {TRIES} times, with exit code {code}"
                record = failed(job.record, cause)
            worker.give(batch, next(waiting, None))
            yield record

    def close(self) -> None:
        for worker in self._workers:
            if not worker.pipe.closed:
                worker.process.terminate()
        for worker in self._workers:
            worker.join()


class _Process:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        self._has_batch = False
        # Not a fork, which would hold the folder's lock and the download open after a kill -9.
        # It has a session of its own, so Ctrl-C reaches only us, and `close` stops it.
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def give(self, batch: Batch, job: Job | None, tries: int = 1) -> None:
        """Without a job, it tidies up and ends while we go on."""
        if job is None:
            self.pipe.close()
            return
        self.job, self.tries = job, tries
        with suppress(ConnectionError):  # it has died, which `take` will report
            if not self._has_batch:
                self.pipe.send(batch)
            self.pipe.send(job)
        self._has_batch = True

    def take(self) -> Record | None:
        try:
            reply: Record | UsageError = self.pipe.recv()
        except (EOFError, OSError):
            return None
        if isinstance(reply, UsageError):
            raise reply
        return reply

    def join(self) -> int:
        self.pipe.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_STOP)
        self.process.kill()
        return self.process.wait()


def serve(descriptor: int) -> None:
    """A worker's process. It ends when the pipe closes, as it does if the main one is killed."""
    collect_garbage_less_often()
    from foldlab.workers.worker import Worker

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that its sandbox is closed
    pipe = Connection(descriptor)
    with suppress(EOFError, ConnectionError), closing(Worker(pipe.recv())) as worker:
        while True:
            job = pipe.recv()
            try:
                pipe.send(worker.grade_job(job))
            except UsageError as error:
                pipe.send(error)
