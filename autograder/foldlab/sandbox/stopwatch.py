"""Decides when a child has had its time. A child that waits for a busy machine is not charged."""

import contextlib
import os
import signal
import sys
import time
from pathlib import Path

import psutil

from foldlab.sandbox import limits


class Overdue(Exception):
    """The child did not stop when its time was up."""


def cpu_seconds(pid: int) -> float:
    try:
        if sys.platform == "linux":
            return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) would give
        return sum(psutil.Process(pid).cpu_times()[:2])
    except (OSError, psutil.Error):  # it has ended, and its socket is about to say so
        return 0.0


class Stopwatch:
    def __init__(self, pid: int, seconds: float) -> None:
        self._pid, self._seconds = pid, seconds
        self._start = self._cpu = cpu_seconds(pid)
        self._looked = time.monotonic()
        self._blocked = self._wall = 0.0

    @property
    def spent(self) -> float:
        return max(cpu_seconds(self._pid) - self._start, self._blocked)

    def check(self) -> None:
        """Call this at least once a tick. Counting ticks leaves out a laptop's sleep."""
        now = time.monotonic()
        if now - self._looked < limits.TICK:
            return
        self._looked = now
        self._wall += limits.TICK
        before, self._cpu = self._cpu, cpu_seconds(self._pid)
        if self._cpu - before < limits.TICK / 10 and not _is_waiting_its_turn(self._pid):
            self._blocked += limits.TICK
            if self._blocked > self._seconds:  # its own timer counts only CPU time
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._pid, signal.SIGPROF)
        most = self._seconds + limits.GRACE_SECONDS
        if self.spent > most or self._wall > most * limits.WALL_FACTOR:
            raise Overdue


def _is_waiting_its_turn(pid: int) -> bool:
    """Some thread is waiting for a core or for the disk. Only Linux can tell."""
    try:
        return any(
            (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D")
            for thread in Path(f"/proc/{pid}/task").iterdir()
        )
    except OSError:
        return False
