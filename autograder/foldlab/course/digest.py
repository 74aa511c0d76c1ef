"""Fingerprints that tell whether work must be done again."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from foldlab import extensions
from foldlab.course.text import files_under

ENGINE_ROOT = Path(__file__).resolve().parents[1]
# The parts of foldlab that lie between a notebook and its result.
ENGINE = "extract sandbox checks charging course grader.py lab.py options.py results.py".split()  # noqa: SIM905
ENGINE += ["intake", "leaks", "packages.py", "referral", "text.py", *extensions.NAMES]
LIBRARIES = (
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "imbalanced-learn",
    "lightgbm",
    "joblib",
    "matplotlib",
    "ipython",
    "jupytext",
    "nbformat",
)


def fingerprint(facts: object, files: Iterable[Path] = ()) -> str:
    """Of plain data and of files' names and contents, wherever the files lie."""
    contents = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    text = json.dumps([facts, contents], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def simulator_root() -> Path:
    spec = find_spec("simulator")  # without importing it, and numpy with it
    assert spec and spec.origin, "the simulator is installed with foldlab"
    return Path(spec.origin).resolve().parent


@cache
def code_digest(*packages: str) -> str:
    """Of these packages of foldlab."""
    return fingerprint([], [path for name in packages for path in files_under(ENGINE_ROOT / name)])


@cache
def engine_digest() -> str:
    code = [p for p in files_under(ENGINE_ROOT) if p.relative_to(ENGINE_ROOT).parts[0] in ENGINE]
    versions = [sys.version_info[:2], *map(version, LIBRARIES)]
    return fingerprint(versions, code + files_under(simulator_root()))
