"""Whether, and by which means, this machine can confine student code."""

import ctypes
import importlib
import os
import sys
from typing import Literal

Means = Literal["landlock", "uid"]
NO_LANDLOCK_VARIABLE = "FOLDLAB_NO_LANDLOCK"


def available() -> Means | None:
    if sys.platform != "linux" or not _has_seccomp():
        return None
    if not os.environ.get(NO_LANDLOCK_VARIABLE) and _has_landlock():
        return "landlock"
    return "uid" if os.geteuid() == 0 else None


def _has_seccomp() -> bool:
    try:
        importlib.import_module("pyseccomp")
    except (ImportError, RuntimeError, OSError):  # the package, or libseccomp, is missing
        return False
    return True


def _has_landlock() -> bool:
    ctypes.set_errno(0)  # the package takes an earlier call's errno for its own
    try:
        from landlock import landlock_abi_version

        return bool(landlock_abi_version() >= 1)
    except (ImportError, OSError, ValueError):
        return False
