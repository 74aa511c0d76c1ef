"""The `foldlab` command in the test's own process, which spares the imports and the warm-up."""

import io
import os
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from foldlab.cli import main


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


def foldlab(*words, cwd=".", check=True):
    """Pass `--jobs 1` where the command takes it: each further job is a new Python."""
    with (
        chdir(cwd),
        patch.dict(os.environ),
        patch.object(sys, "argv", ["foldlab", *map(str, words)]),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as stop,
    ):
        main()
    done = Done(stop.value.code or 0, out.getvalue(), err.getvalue())
    assert not (check and done.returncode), done.stdout + done.stderr
    return done
