import compileall
import gc
import os
import signal
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

pytest_plugins = ["support.warm"]

ROOT = Path(__file__).parents[1]

# Before numpy loads: tests run side by side, and thread pools would only fight over the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in an activated environment: nbgrader starts `alembic`, and tests start nbgrader.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["PYTHONPATH"] = str(ROOT / "tests/support/path")
# Or each Python that a test starts would compile the older libraries and the earlier release anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A full collection walks through every library and every test, and there would be hundreds.
gc.set_threshold(20_000)


def pytest_sessionstart():
    """Once for all workers, even if Python was told to write no bytecode."""
    for package in ("autograder", "simulator"):
        compileall.compile_dir(ROOT / package, quiet=1)


def pytest_collection_modifyitems(items):
    """Files of slow tests come first, so that no worker is left with one at the end."""
    is_slow = defaultdict(list)
    for item in items:
        is_slow[item.path].append(bool(item.get_closest_marker("slow")))
    shares = {path: mean(each) for path, each in is_slow.items()}
    items.sort(key=lambda item: (-shares[item.path], item.path))


def pytest_collection_finish():
    gc.freeze()
