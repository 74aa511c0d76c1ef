"""Lets all the sandboxes of a test process fork from one warm parent, which takes seconds to start.

Each session is still a new, confined process. A test of the parent itself, or of what one sandbox
keeps private, is marked `own_sandbox`.
"""

from contextlib import closing
from dataclasses import replace

import pytest

from foldlab.sandbox import host
from foldlab.sandbox.launcher import Launcher


class SharedLauncher(Launcher):
    def close(self):
        """It outlives the sandbox that asked for it."""


class WarmParents:
    """Stands in for the class `Launcher`. `private` is a folder that holds all that tests write."""

    def __init__(self, private):
        self._private = private
        self._launchers = {}

    def __call__(self, settings):
        settings = replace(settings, private=(self._private,))
        if settings in self._launchers and not self._launchers[settings].is_running:
            Launcher.close(self._launchers.pop(settings))
        if settings not in self._launchers:
            self._launchers[settings] = SharedLauncher(settings)
        return self._launchers[settings]

    def close(self):
        for launcher in self._launchers.values():
            Launcher.close(launcher)


@pytest.fixture(scope="session", autouse=True)
def warm_parents(tmp_path_factory):
    with closing(WarmParents(tmp_path_factory.getbasetemp())) as parents:
        host.Launcher = parents
        yield


@pytest.fixture(autouse=True)
def own_sandbox(request, monkeypatch):
    if request.node.get_closest_marker("own_sandbox"):
        monkeypatch.setattr(host, "Launcher", Launcher)
