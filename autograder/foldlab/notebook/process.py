"""Runs a saved notebook's statements in a fresh Python, on any system.

This guards against accidents only: it is the student's own code, on their own computer.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

import psutil

from foldlab.extract.program import Program, Statement
from foldlab.notebook.watchdog import answer_in_time, time_limit
from foldlab.sandbox.evidence import OutOfTime, Problem, Reply, Request, SandboxError
from foldlab.sandbox.interpreter import Interpreter

GRACE_SECONDS = 2.0  # for code that does not stop when it is told to
WAITING_SECONDS = 60.0  # of the clock, in which code may use no CPU at all
MEMORY_BYTES = 2 << 30  # the grader's limit, with room for the libraries

# The lab's folder is on the path just long enough to load ours: the grader will not have it.
_START = (
    "import sys; sys.path[0] = sys.argv[1]; import simulator; "
    "from foldlab.notebook.process import serve; del sys.path[0]; serve()"
)


class _Stopped(Exception):
    def __init__(self, problem: Problem, reason: str) -> None:
        self.problem, self.reason = problem, reason


class FreshPython:
    @contextmanager
    def session(
        self, program: Program, data: Iterable[Path], statement_seconds: float
    ) -> Iterator["_Session"]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            Path(folder, "data").mkdir()
            for path in filter(Path.exists, data):
                shutil.copy(path, Path(folder, "data"))
            session = _Session(program, folder, statement_seconds)
            try:
                session.start()
                yield session
            finally:
                session.stop()


class _Session:
    def __init__(self, program: Program, folder: str, statement_seconds: float) -> None:
        self._statement_seconds = statement_seconds
        self._statements, self._folder = list(program.statements), folder
        self._worker: _Worker | None = None
        self.notes: list[str] = []

    def start(self) -> "_Worker":
        """Load the statements. After one that stops Python, begin again without it."""
        while self._worker is None:
            self._worker = worker = _Worker(self._folder)
            for statement in self._statements:
                try:
                    note = worker.send(statement, self._statement_seconds)
                except _Stopped as stopped:
                    self.notes.append(statement.skipped(stopped.reason))
                    self._statements.remove(statement)
                    self.stop()
                    break
                if note and note not in self.notes:
                    self.notes.append(note)
        return self._worker

    def ask(self, request: Request) -> Reply:
        try:
            return cast(Reply, self.start().send(request, request.cpu_seconds))
        except _Stopped as stopped:
            self.stop()
            return Reply(problem=stopped.problem)

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = None


class _Worker:
    def __init__(self, folder: str) -> None:
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).resolve().parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=os.environ | one_thread | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
        )
        self._requests = cast(IO[bytes], self._child.stdin)
        self._replies = cast(IO[bytes], self._child.stdout)
        self._reader = ThreadPoolExecutor(1)
        try:
            # On Windows the child may be only a launcher, so the worker says who it is.
            self._process = psutil.Process(pickle.load(self._replies))
        except (EOFError, pickle.UnpicklingError, psutil.Error) as error:
            self._child.kill()
            self._child.communicate()
            raise SandboxError("a new Python process could not be started") from error

    def send(self, message: Statement | Request, cpu_seconds: float) -> Any:
        try:
            began = used = self._cpu_time()
            last_active = time.monotonic()
            _write((message, cpu_seconds), self._requests)
            reply = self._reader.submit(pickle.load, self._replies)
            while not wait([reply], timeout=0.1).done:
                if self._process.memory_info().rss > MEMORY_BYTES:
                    raise _Stopped(Problem("memory"), "it ran out of memory")
                if (now := self._cpu_time()) > used + 0.5:
                    used, last_active = now, time.monotonic()
                is_idle = time.monotonic() - last_active > WAITING_SECONDS
                if is_idle or now - began > cpu_seconds + GRACE_SECONDS:
                    raise _Stopped(Problem("timeout"), "it ran out of time")
            return reply.result()
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            raise _Stopped(Problem("crash"), "it stopped Python") from None

    def _cpu_time(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    def stop(self) -> None:
        with suppress(psutil.Error):
            for process in [*self._process.children(recursive=True), self._process]:
                process.kill()
        self._child.kill()
        self._child.wait()
        self._reader.shutdown()
        with suppress(OSError):
            self._replies.close()
            self._requests.close()


def _write(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """The worker's side. It takes the pipes away from the notebook's `print` and `input`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    interpreter = Interpreter()
    _write(os.getpid(), replies)
    while True:
        message, cpu_seconds = pickle.load(requests)
        if isinstance(message, Request):
            _write(answer_in_time(message, interpreter.namespace), replies)
            continue
        try:
            with time_limit(cpu_seconds):
                note = interpreter.run(message)
        except OutOfTime:
            note = message.skipped("it ran out of time")
        _write(note, replies)
