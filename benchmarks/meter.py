"""The time and memory of a command, with every process that it starts."""

import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    peak_mb: float  # of all processes together, with pages that they share counted once


def measure(
    *command: object,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    poll_seconds: float = 1.0,
) -> Cost:
    """Raises if the command fails. The meter is a process of its own, so it has no other child."""
    meter = [sys.executable, __file__, poll_seconds, *command]
    done = subprocess.run(list(map(str, meter)), cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-4000:]}")
    return Cost(**json.loads(done.stdout))


def _run(poll_seconds: float, command: list[str]) -> int:
    # A kernel that outlives its parent then becomes our child, and its time is still counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    began, peak = time.monotonic(), 0
    process = subprocess.Popen(command, stdout=sys.stderr)
    while process.poll() is None:
        peak = max(peak, _memory())
        with suppress(subprocess.TimeoutExpired):
            process.wait(poll_seconds)
    wall = time.monotonic() - began
    with suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps(asdict(Cost(used.ru_utime + used.ru_stime, wall, peak / 2**20))))
    return process.returncode


def _memory() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


if __name__ == "__main__":
    sys.exit(_run(float(sys.argv[1]), sys.argv[2:]))
