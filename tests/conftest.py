import compileall
import os
import signal
from pathlib import Path

pytest_plugins = ["support.warm"]

ROOT = Path(__file__).parents[1]

# Before numpy loads: tests run side by side, and thread pools would only fight over the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["PYTHONPATH"] = str(ROOT / "tests/support/path")


def pytest_sessionstart():
    """Under PYTHONDONTWRITEBYTECODE, each Python that a test starts would compile foldlab anew."""
    for package in ("autograder", "simulator"):
        compileall.compile_dir(ROOT / package, quiet=1)
