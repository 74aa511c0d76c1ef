"""The real `nbgrader` and `otter` commands, called in the test's own process.

As a new process, each spends five seconds on imports and on warming a sandbox. One test of each
tool still pays that, with `handins.run`.
"""

import os
import sys
from contextlib import chdir, contextmanager, suppress
from unittest.mock import patch


@contextmanager
def _undoing_changes(cwd, **environment):
    """Both tools take the process for their own."""
    with (
        chdir(cwd),
        patch.dict(os.environ, environment),
        patch.object(sys, "path", sys.path.copy()),
        patch.object(sys, "excepthook", sys.excepthook),
    ):
        yield


def nbgrader(*words, cwd):
    from jupyter_core.application import NoStart
    from nbgrader.apps import NbGraderApp

    app = NbGraderApp.instance()
    with _undoing_changes(cwd, HOME=str(cwd)), suppress(NoStart):  # how a subcommand ends well
        try:
            app.initialize(list(words))
            app.start()
        finally:
            app.reset()


def otter(*words, cwd):
    """Returns what it printed."""
    from click.testing import CliRunner
    from otter.cli import cli

    with _undoing_changes(cwd):
        done = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output
